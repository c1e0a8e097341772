import math
from pathlib import Path
from typing import Any

import numpy as np
import pyopenvdb as vdb
from kit import ReaderTest


def block(name: str, value: float, low: tuple[int, ...] = (-3, 5, 100), side: int = 20) -> Any:
    """A cube of voxels whose edge is 0.1. Where it covers whole nodes, OpenVDB stores tiles."""
    grid = vdb.FloatGrid()
    grid.name, grid.transform = name, vdb.createLinearTransform(0.1)
    grid.fill(low, tuple(corner + side - 1 for corner in low), value)
    return grid


def put_scene(text: str, x: float = 0.6, y: float = 1.4, world: float = 1) -> str:
    """A narrow, parallel view along -Z."""
    camera = f"[camera]\ntype = orthographic\nview_height = 0.5\nposition = {x} {y} 100\nlook_at = {x} {y} 0\n"
    Path("a.ini").write_text(f"{camera}[film]\nprecision = float\n[world]\ncolor = {world}\n{text}")
    return "a.ini"


INK = "[volume ink]\nabsorption = 1\n"
FILLED = INK + "[object a]\nfile = a.vdb\ninterior = ink\n"


class OpenVdb(ReaderTest):
    def assert_passes(self, scene: str, depth: float) -> None:
        self.assert_near(self.mean_color(scene, samples=256), [math.exp(-depth)] * 3, 0.012)

    def test_smoke_has_its_own_size_and_place(self) -> None:
        grid = block("density", 0.25)
        # Another cube lies behind the first, across many empty regions.
        grid.fill((-3, 5, -900), (16, 24, -881), 0.125)
        vdb.write("a.vdb", [block("other", 1), grid])
        found = self.info("a.vdb")
        self.assertEqual((found["grid"], found["grids"], found["size"]), ("density", "other, density", [20, 20, 1020]))
        self.assert_near([found["mean"], *found["bounds_min"]], [7.5 / 1020, -0.35, 0.45, -90.05], 1e-6)
        self.assert_passes(put_scene(FILLED), 0.75)
        self.assert_passes(put_scene(FILLED, x=-0.8), 0)
        self.assert_passes(put_scene(FILLED + "grid_name = other\ntranslate = 5 0 0\n", x=5.6), 2)
        self.assert_passes(put_scene(f"volume = ink\n{INK}grid = a.vdb\ngrid_name = other\n"), 2)
        self.assertEqual(self.info("a.vdb", "--grid", "other")["mean"], 1)
        self.assert_refused(["a.vdb", "--grid", "fog"], "a.vdb", "no grid named 'fog'", "other, density")

    def test_a_sparse_grid_renders_and_voxelizes_as_a_dense_one(self) -> None:
        values = np.random.default_rng(1).random((12, 11, 10), np.float32).round(1) + 0.25
        values *= np.indices(values.shape)[0] / 10 + 0.01
        grid = vdb.FloatGrid()
        grid.copyFromArray(values, (3, -7, 8))
        vdb.write("a.vdb", grid)
        header = "NRRD0004\ntype: float\ndimension: 3\nsizes: 12 11 10\nencoding: raw\nendian: little\n\n"
        Path("a.nrrd").write_bytes(header.encode() + values.T.tobytes())
        colors, counts = [], []
        for name in "a.vdb", "a.nrrd":
            scene = f"{INK}grid = {name}\n[object a]\nshape = cube\nmaterial = none\ninterior = ink\n"
            colors.append(self.mean_color(put_scene(scene, 0.1, -0.1), samples=512))
            self.render("voxelize", name, "-o", "a.svo", "--threshold", "0.5123")
            counts.append(self.info("a.svo")["voxels"])
        self.assert_near(colors[0], colors[1], 0.015)
        self.assertEqual(counts, [(values > 0.5123).sum()] * 2)

    def test_temperature_glows_by_its_fourth_power_and_reddens(self) -> None:
        vdb.write("a.vdb", [block("density", 1, (500, 0, 0)), block("temperature", 7)])
        self.assertGreater(self.mean_color(put_scene("[object a]\nfile = a.vdb\n", world=0))[0], 1)
        fire = "[object a]\nfile = a.vdb\ninterior = fire\n[volume fire]\n"
        half = self.mean_color(put_scene(fire + "emission = 8\nhottest = 14\n", world=0), samples=256)
        # The edges fade over a voxel each, where the fourth power has the mean 1/5.
        self.assert_near(half, [8 / 16 * 0.1 * (19 + 2 / 5)] * 3, 0.03)
        cooled = self.mean_color(put_scene(fire + "temperature = 4000\nhottest = 10\n", world=0))
        hot = self.mean_color(put_scene(fire + "temperature = 2800\n", world=0))
        self.assert_near([value / cooled[0] for value in cooled], [value / hot[0] for value in hot], 0.02)

    def test_a_level_set_gives_its_surface(self) -> None:
        vdb.write("a.vdb", vdb.createLevelSetSphere(1.0, (0.6, 1.4, 0), 0.1))
        self.assertEqual(self.info("a.vdb")["class"], "level set")
        # The camera would see through faces that look inward.
        ball = "[material m]\nunlit = true\nbase_color = 0.5\nsingle_sided = true\n[object a]\nfile = a.vdb\nmaterial = m\n"
        self.assert_near(self.mean_color(put_scene(ball), "--set", "camera.far=100"), [0.5] * 3, 1e-3)
        found = self.info("a.ini")
        self.assert_near([found["area"] / (4 * math.pi), *found["bounds_max"]], [1, 1.6, 2.4, 1], 0.01)
        self.render("voxelize", "a.vdb", "-o", "a.svo")
        self.assert_near([self.info("a.svo")["voxel_size"]], [0.1], 1e-7)

    def test_refusals(self) -> None:
        vdb.write("a.vdb", block("density", 1))
        self.assert_damage_is_refused("a.vdb", 3)
        self.assert_absence_is_refused("a.vdb", "./dev readers")
        grid = block("density", 1)
        grid.fill((70000, 0, 0), (70000, 0, 0), 1)
        vdb.write("a.vdb", grid)
        self.assert_refused(["a.vdb"], "a.vdb", "limit")
