"""Gaussian splats: each format against a rasterizer, and their light against closed forms."""

import dataclasses
import json
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import splat_files as files
from splat_files import Array, Splats
from splat_rasterizer import View, rasterize, to_linear

import raysplit

VIEW = View((1.0, 2.0, 3.5), (0.0, 0.0, 0.0), (0.0, 1.0, 0.0), 32, 24)
FROM_ABOVE = "[camera]\ntype = orthographic\nposition = 0 9 0\nlook_at = 0 0 0\nup = 0 0 -1\nview_height = 0.01\n"
GREY = float(to_linear(np.array(0.5)))


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["cpu", "opencl"])
def on_device(request: pytest.FixtureRequest) -> Iterator[raysplit.Renderer]:
    if request.param != "cpu" and f"{request.param}:0" not in command("devices").stdout:
        pytest.skip(f"there is no device for {request.param}")
    with raysplit.Renderer(request.param, threads=1) as opened:
        yield opened


def command(*arguments: str, status: int = 0) -> "subprocess.CompletedProcess[str]":
    done = subprocess.run([os.environ["RENDER_PROGRAM"], *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def load(text: str, **sets: Splats) -> raysplit.Scene:
    """Each set becomes NAME.ply, and `[object NAME]` with Y up."""
    for name, splats in sets.items():
        Path(f"{name}.ply").write_bytes(files.usual_ply(splats))
    Path("scene.ini").write_text(text)
    Path("splats.ini").write_text("".join(f"[object {name}]\nfile = {name}.ply\nup = y\n" for name in sets))
    return raysplit.load("splats.ini", "scene.ini")


def sheets(heights: list[float], opacity: float, colors: Any = 0.5, width: float = 1e3) -> Splats:
    """Level splats, by default so wide that they are even."""
    ones = np.ones((len(heights), 1))
    centres = np.outer(heights, (0, 1, 0))
    return Splats(
        centres,
        ones * (width, 0.01, width),
        ones * (1, 0, 0, 0),
        opacity * ones[:, 0],
        ones * np.ones(3) * colors,
        np.zeros((len(heights), 0, 3)),
    )


def mean(renderer: raysplit.Renderer, scene: raysplit.Scene, **options: Any) -> Array:
    return renderer.render(scene, size=(4, 4), samples=512, **options)["color"].mean((0, 1))


def assert_rasterized(pixels: Array, splats: Splats) -> None:
    """The noise of 1,024 samples is about 0.005, and one harmonic with the wrong sign gives 0.01 or more."""
    assert np.sqrt(np.mean((pixels - rasterize(splats, VIEW, 8)[..., : pixels.shape[2]]) ** 2)) < 0.008


WRITERS: dict[str, Callable[[Splats], bytes]] = {
    "usual.ply": files.usual_ply,
    "compressed.ply": files.compressed_ply,
    "plain.splat": files.plain_splat,
    "2.spz": lambda splats: files.spz(splats, 2),
    "3.spz": lambda splats: files.spz(splats, 3),
    "4.spz": lambda splats: files.spz(splats, 4),
}


@pytest.mark.parametrize(("name", "degree"), [*zip(WRITERS, (3, 2, 0, 1, 0, 3)), ("usual.ply", 1)])
def test_each_format_looks_as_in_a_rasterizer(renderer: raysplit.Renderer, name: str, degree: int) -> None:
    splats = files.scatter(300, degree)
    Path(name).write_bytes(WRITERS[name](splats))
    facts = json.loads(command("info", "--json", "--strict", name).stdout)
    assert (facts["kind"], facts["points"], facts["degree"]) == ("splats", 300, degree)
    assert np.allclose(facts["bounds_max"], splats.centres.max(0), atol=2e-3)
    scene = load(VIEW.as_scene() + f"transparent = true\n[object ball]\nfile = {name}\nup = y\n")
    assert_rasterized(renderer.render(scene, samples=1024)["color"], splats)


def test_splats_blend_in_the_order_of_the_ray(on_device: raysplit.Renderer) -> None:
    scene = load(FROM_ABOVE + "[film]\ntransparent = true\n", layers=sheets([0, 2, 1], 0.4, np.eye(3)))
    assert np.allclose(mean(on_device, scene), [0.4 * 0.6**2, 0.4, 0.4 * 0.6, 1 - 0.6**3], atol=0.01)


def test_depth_is_where_half_of_the_light_is_gone(on_device: raysplit.Renderer) -> None:
    scene = load(FROM_ABOVE, layers=sheets([0, 1, 2, 3, 4, 5], 0.25))
    frame = on_device.render(scene, size=(2, 2), samples=1, passes=["depth", "object_id"])
    assert np.allclose(frame["depth"], 9 - 3) and (frame["object_id"] == frame.objects["layers"].id).all()


FLOOR = "[material white]\nbase_color = 1\n{}\n[object floor]\nshape = quad\nmaterial = white\nscale = 0.1\n"
UNDER_A_ROOF = FROM_ABOVE.replace("0 9 0", "0 0.5 0")
SUN = "[light sun]\ntype = sun\ndirection = {} -1 0\nirradiance = {}\n"


@pytest.mark.parametrize("accelerator", ["own", "portable"])
@pytest.mark.parametrize("material", ["specular = 0", "metallic = 1\nroughness = 0"])
def test_splats_light_a_mesh(renderer: raysplit.Renderer, accelerator: str, material: str) -> None:
    scene = load(UNDER_A_ROOF + FLOOR.format(material), roof=sheets([1], 0.6))
    scene.set("device", accelerator=accelerator)
    assert mean(renderer, scene)[0] == pytest.approx(0.6 * GREY, rel=0.03)


@pytest.mark.parametrize(("visible", "passed"), [("all", 0.7**2), ("camera bounces", 1)])
def test_splats_block_light(on_device: raysplit.Renderer, visible: str, passed: float) -> None:
    scene = load(UNDER_A_ROOF + FLOOR.format("specular = 0") + SUN.format(0, np.pi), roof=sheets([1, 2], 0.3, 0))
    scene.set("object roof", visible=visible)
    assert mean(on_device, scene)[0] == pytest.approx(passed, rel=0.03)


BALL = "[material black]\nbase_color = 0\nspecular = 0\n[object ball]\nshape = sphere\nmaterial = black\n"


def test_a_capture_catches_the_shadow_of_a_sun_and_not_its_own(on_device: raysplit.Renderer) -> None:
    scene = load(FROM_ABOVE + SUN.format(1, 3) + BALL, ground=sheets([0, -0.1], 0.9999))
    scene.set("object ground", shadow_catcher=True)
    scene.set("object ball", translate=(-1, 1, 0))
    assert mean(on_device, scene)[0] < 0.01 * GREY
    scene.set("object ball", translate=(1, 1, 0))
    assert mean(on_device, scene)[0] == pytest.approx(GREY, rel=0.01)


def test_a_capture_catches_the_shadow_of_its_own_glow(on_device: raysplit.Renderer) -> None:
    """Under an even dome, a ball that hides the share sin^2 of the light takes that much of the floor's colour."""
    dome = files.ball(3000, 0)
    dome = dataclasses.replace(
        dome, centres=20 * dome.centres, deviations=60 * dome.deviations, colors=0 * dome.colors + 1
    )
    scene = load(UNDER_A_ROOF.replace("0.5", "0.1") + BALL, dome=dome, ground=sheets([0], 0.9999, width=1))
    for name in "dome", "ground":
        scene.set(f"object {name}", shadow_catcher=True)
    scene.set("object ball", translate=(0, 0.8, 0))
    assert mean(on_device, scene)[0] == pytest.approx(GREY * (1 - (0.5 / 0.8) ** 2), rel=0.03)


def test_instances_turn_with_their_harmonics_and_keep_their_bits(renderer: raysplit.Renderer) -> None:
    splats = files.scatter(300, 3)
    scene = load(VIEW.as_scene() + "[object far]\nfile = ball.ply\ntranslate = 0 0 50\n", ball=splats)
    renderer.render(scene, samples=1)
    scene.set("object ball", rotate=(0, 90, 0), scale=2)
    moved = renderer.render(scene, samples=1024, overrides={"camera.position": (7, 4, -2)})["color"]
    assert_rasterized(moved[..., :3], splats)
    with raysplit.Renderer(threads=2) as fresh:
        assert np.array_equal(
            fresh.render(scene, samples=1024, overrides={"camera.position": (7, 4, -2)})["color"], moved
        )


def write_two_colors(name: str, stray: float) -> None:
    """A ball that is red above and green below, by the custom of the format, and one stray splat."""
    splats = files.ball(2000, 0)
    splats.colors = np.where((splats.centres[:, 1:2] > 0) == name.endswith(".spz"), (0.8, 0, 0), (0, 0.8, 0))
    splats.centres[0] = stray
    Path(name).write_bytes(WRITERS[name](splats))


@pytest.mark.parametrize("name", ["usual.ply", "4.spz"])
def test_a_bare_file_is_stood_up_framed_and_shown_in_its_colours(renderer: raysplit.Renderer, name: str) -> None:
    write_two_colors(name, 500)
    color = renderer.render(raysplit.load(name), size=(16, 16), samples=16)["color"]
    level = float(to_linear(np.array(0.8)))
    assert np.allclose(color[5, 8, :3], (level, 0, 0), atol=0.1) and np.allclose(
        color[12, 8, :3], (0, level, 0), atol=0.1
    )
    assert not color[0, 0, :3].any()
    command("info", "--strict", name, "--write-scene", "a.ini")
    written = Path("a.ini").read_text()
    assert "view_transform = standard" in written
    assert not any(word in written for word in ("exposure", "studio", "ground"))


@pytest.mark.parametrize("name", ["compressed.ply", "4.spz"])
def test_voxels_keep_the_colours_and_stand_up(renderer: raysplit.Renderer, name: str) -> None:
    write_two_colors(name, 0)
    command("voxelize", name, "-o", "a.svo", "--resolution", "12")
    color = renderer.render(raysplit.load("a.svo", ground=False), size=(16, 16), samples=8)["color"]
    assert color[5, 8, 0] > 4 * color[5, 8, 1] and color[12, 8, 1] > 4 * color[12, 8, 0]


@pytest.mark.parametrize("name", WRITERS)
def test_a_cut_file_is_refused(name: str) -> None:
    Path(name).write_bytes(WRITERS[name](files.ball(300, 1))[:-3])
    assert "cut off" in command("info", name, status=2).stderr


def test_what_is_left_out_warns_and_what_cannot_apply_is_refused() -> None:
    splats = files.ball(10, 4)
    splats.centres[3, 1] = np.nan
    Path("a.ply").write_bytes(files.usual_ply(splats))
    done = command("info", "--json", "a.ply")
    assert json.loads(done.stdout)["points"] == 9 and "above degree 3" in done.stderr and "NaN" in done.stderr
    assert "take no 'material'" in command("a.ply", "--set", "object model.material=none", status=2).stderr
