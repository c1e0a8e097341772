"""The package as its users meet it."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import raysplit

POSITIONS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) / 2
TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]])
POSE = np.array([[0.8, -0.6, 0, 1 / 3], [0.6, 0.8, 0, 0.25], [0, 0, 1, 0], [0, 0, 0, 1]])
ENDLESS = 1 << 20


def run_command(*arguments: object) -> "subprocess.CompletedProcess[str]":
    return subprocess.run([os.environ["RENDER_PROGRAM"], *map(str, arguments)], capture_output=True, text=True,
                          check=False)


def test_a_frame_is_the_commands(studio: Path, scene: raysplit.Scene, renderer: raysplit.Renderer) -> None:
    folder = studio.parent
    scene.set("material brass", metallic=1, roughness=0.3)
    scene.add_mesh("card", POSITIONS, TRIANGLES, material="brass", matrix=POSE)
    frame = renderer.render(scene, size=(20, 12), samples=3, seed=7, passes=["depth", "object_id"])
    assert (frame["color"].shape, frame["depth"].shape) == ((12, 20, 4), (12, 20))
    assert frame["color"].dtype == np.float32 and list(frame) == ["color", "depth", "object_id"]
    frame.save(folder / "python.exr", precision="float")

    (folder / "card.obj").write_text("".join(f"v {x} {y} {z}\n" for x, y, z in POSITIONS) + "f 1 2 3\nf 1 3 4\n")
    (folder / "card.ini").write_text("[material brass]\nmetallic = 1\nroughness = 0.3\n[film]\nprecision = float\n"
                                     "passes = depth object_id\n[object card]\nfile = card.obj\nmaterial = brass\n"
                                     f"matrix = {' '.join(map(str, POSE.ravel().tolist()))}\n")
    run_command(studio, folder / "card.ini", "--size", "20x12", "--samples", 3, "--seed", 7, "-o", folder / "own.exr")
    assert (folder / "own.exr").read_bytes() == (folder / "python.exr").read_bytes()


def test_labels_agree_with_the_pixels(scene: raysplit.Scene, renderer: raysplit.Renderer) -> None:
    scene.add_mesh("card", POSITIONS, TRIANGLES, matrix=POSE, class_id=5)
    frame = renderer.render(scene, size=(60, 40), samples=1, passes=["depth", "object_id"])
    card, camera = frame.objects["card"], frame.camera
    assert frame.object_names == {1: "floor", 2: "card"} and card.class_id == 5
    assert card.bounds.tolist() == [[-0.5, -0.5, 0], [0.5, 0.5, 0]]
    assert np.array_equal(card.to_world, POSE) and camera.k_opencv is not None
    rows, columns = np.nonzero(frame["object_id"] == card.id)
    seen = np.linalg.inv(camera.k_opencv) @ [columns, rows, np.ones_like(rows)] * frame["depth"][rows, columns]
    on_card = np.linalg.inv(camera.world_to_camera_opencv @ card.to_world) @ [*seen, np.ones_like(rows)]
    assert len(rows) > 80 and abs(on_card[2]).max() < 1e-5 and abs(on_card[:2]).max() <= 0.5


def test_vertex_colours_in_bytes_are_srgb(scene: raysplit.Scene, renderer: raysplit.Renderer) -> None:
    scene.set("material matte", base_color=1, specular=0)
    scene.add_mesh("wall", POSITIONS, TRIANGLES, colors=np.full((4, 3), [255, 188, 0], np.uint8), scale=4,
                   material="matte")
    assert renderer.render(scene, passes=["albedo"])["albedo"][8, 12] == pytest.approx([1, 0.503, 0], abs=2e-3)


def test_none_resets_and_remove_removes(scene: raysplit.Scene, renderer: raysplit.Renderer) -> None:
    before = renderer.render(scene)["color"]
    scene.set("camera", fov=np.float32(20))
    scene.set("material plain")
    scene.set("object ball", shape="sphere", material="plain", translate=(0, 0.1, 0), holdout=False)
    assert not np.array_equal(renderer.render(scene)["color"], before)
    scene.set("camera", fov=None)
    scene.remove("object ball")
    assert np.array_equal(renderer.render(scene)["color"], before)


def test_an_error_has_the_commands_message(studio: Path, scene: raysplit.Scene) -> None:
    with pytest.raises(raysplit.Error, match="did you mean 'roughness'") as caught:
        scene.set("material brass", roughnes=1)
    assert str(caught.value) in run_command(studio, "--set", "material brass.roughnes=1").stderr
    with pytest.raises(raysplit.Error, match="row by row"):
        scene.set("object floor", matrix=POSE.T)
    with pytest.raises(raysplit.Error, match=r"absent\.ini"):
        raysplit.load("absent.ini")
    with pytest.raises(raysplit.Error, match="abacus"):
        raysplit.Renderer("abacus")


@pytest.mark.parametrize("arrays, message", [
    ({"positions": POSITIONS[:, :2]}, "shape"), ({"positions": [[0, 0, 0], [1]]}, "shape"),
    ({"positions": POSITIONS * np.nan}, "finite"), ({"triangles": TRIANGLES + 2**32}, "numbered from 0 to 3"),
    ({"triangles": TRIANGLES - 1}, "index -1"), ({"triangles": TRIANGLES / 2}, "index 0.5"),
    ({"normals": POSITIONS[:3]}, r"\(4, 3\)"), ({"uvs": "text"}, "numbers")])
def test_bad_arrays_are_refused(arrays: dict[str, Any], message: str) -> None:
    with pytest.raises(raysplit.Error, match=message):
        raysplit.Scene().add_mesh("bad", **{"positions": POSITIONS, "triangles": TRIANGLES, **arrays})


@pytest.mark.parametrize("options", [{"size": 64}, {"size": (0, 1)}, {"samples": -1}, {"passes": ["dept"]}, {"frame": 2},
                                     {"frame": -1}, {"time_limit": 0}, {"overrides": {"film": 1}}])
def test_bad_options_are_refused(scene: raysplit.Scene, renderer: raysplit.Renderer, options: dict[str, Any]) -> None:
    with pytest.raises(raysplit.Error):
        renderer.render(scene, **options)
    assert renderer.render(scene).samples == 4


def test_warnings_are_pythons(scene: raysplit.Scene, renderer: raysplit.Renderer) -> None:
    scene.remove("world")
    scene.remove("light key")
    with pytest.warns(raysplit.RenderWarning, match="no light") as caught:
        renderer.render(scene)
    assert caught[0].filename == __file__
    with raysplit.Renderer(strict=True) as strict, pytest.warns(raysplit.RenderWarning), pytest.raises(raysplit.Error):
        strict.render(scene)


def test_ctrl_c_stops_a_render_that_leaves_python_free(scene: raysplit.Scene, renderer: raysplit.Renderer) -> None:
    before = renderer.render(scene)["color"]
    under_way = threading.Event()

    def interrupt() -> None:
        under_way.wait()
        os.kill(os.getpid(), signal.SIGINT)

    def watch(share: float) -> None:
        if share > 0:
            under_way.set()

    threading.Thread(target=interrupt, daemon=True).start()
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background ignores it.
    with pytest.raises(KeyboardInterrupt):
        renderer.render(scene, size=(256, 256), samples=ENDLESS, progress=watch)
    signal.signal(signal.SIGINT, usual)
    assert np.array_equal(renderer.render(scene)["color"], before)


def test_a_frame_outlives_its_renderer(scene: raysplit.Scene, tmp_path: Path) -> None:
    shares: list[float] = []
    with raysplit.Renderer(threads=1) as renderer:
        frame = renderer.render(scene, progress=shares.append)
    assert shares[-1] == 1
    with pytest.raises(raysplit.Error, match="closed"):
        renderer.render(scene)
    frame.save(tmp_path / "a.png")
    assert frame._repr_png_().startswith(b"\x89PNG") and frame._repr_png_() == (tmp_path / "a.png").read_bytes()


def test_the_example_writes_a_data_set(tmp_path: Path) -> None:
    model = tmp_path / "pyramid.obj"
    model.write_text("v 100 0 0\nv 110 0 0\nv 100 10 0\nv 100 0 10\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    example, output = Path(__file__).parents[2] / "examples/dataset.py", tmp_path / "set"
    subprocess.run([sys.executable, example, model, model, "--images", "1", "--output", output], check=True)
    coco, ids = json.loads((output / "coco.json").read_text()), np.load(output / "00001.mask.npy")
    assert [entry["category_id"] for entry in coco["annotations"]] == [1, 2] and (output / "00001.png").exists()
    for entry in coco["annotations"]:
        runs = entry["segmentation"]["counts"]
        mask = np.repeat(np.arange(len(runs)) % 2, runs).reshape(ids.shape, order="F")
        x, y, width, height = entry["bbox"]
        box = mask[y:y + height, x:x + width]
        assert np.array_equal(mask, ids == entry["category_id"]) and box.sum() == mask.sum() == entry["area"] > 100
        assert box[0].any() and box[-1].any() and box[:, 0].any() and box[:, -1].any()
