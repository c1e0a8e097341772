"""A frame's labels, with their names, and its lens."""

import numpy as np
import pytest

import raysplit


def test_ids_have_names_and_mattes(scene: raysplit.Scene, renderer: raysplit.Renderer) -> None:
    scene.set("object ball", shape="sphere", material="brass", scale=1.5)
    frame = renderer.render(scene, samples=16, passes=["part_id", "material_id", "flow", "cryptomatte"],
                            overrides={"film.transparent": True})
    assert frame.part_names[int(frame["part_id"][8, 12])] == "ball"
    assert frame.material_names[int(frame["material_id"][8, 12])] == "brass"
    assert frame["flow"].shape == (16, 24, 2) and not frame["flow"].any()
    ball = frame.matte("ball")
    assert ((ball > 0) & (ball < 1)).any() and np.array_equal(ball, frame.matte("brass", "material"))
    assert ball + frame.matte("floor") == pytest.approx(frame["color"][..., 3], abs=1e-6)
    with pytest.raises(KeyError, match="no object 'brass'"):
        frame.matte("brass")


def test_the_lens_is_in_opencvs_order(scene: raysplit.Scene, renderer: raysplit.Renderer) -> None:
    scene.set("camera", k1=0.1, k2=0.2, k3=0.3)
    for keys, expected in (({"p1": 0.01}, [0.1, 0.2, 0.01, 0, 0.3, 0, 0, 0]),
                           ({"p1": None, "type": "fisheye"}, [0.1, 0.2, 0.3, 0])):
        scene.set("camera", **keys)
        camera = renderer.render(scene).camera
        assert camera.distortion_opencv == pytest.approx(expected) and camera.is_fisheye == (len(expected) == 4)
