import math
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pye57
from kit import ReaderTest
from pye57 import libe57


def add_scan(file: Any, columns: dict[str, Any], highest_color: int = 255) -> None:
    """With fields that pye57's own writer cannot give."""
    image = file.image_file
    prototype, buffers = libe57.StructureNode(image), libe57.VectorSourceDestBuffer()
    arrays = {name: np.array(values, float) for name, values in columns.items()}
    for name, array in arrays.items():
        is_whole = name.startswith("color") or name.endswith("State")
        prototype.set(
            name, libe57.IntegerNode(image, 0, 0, highest_color) if is_whole else libe57.FloatNode(image, 0.0)
        )
        buffers.append(libe57.SourceDestBuffer(image, name, array, len(array), True, True))
    scan = libe57.StructureNode(image)
    points = libe57.CompressedVectorNode(image, prototype, libe57.VectorNode(image, True))
    scan.set("points", points)
    file.data3d.append(scan)
    writer = points.writer(buffers)
    writer.write(len(array))
    writer.close()


class E57(ReaderTest):
    def test_scans_are_posed_and_invalid_points_left_out(self) -> None:
        count = 70001  # More than a batch.
        line = {"cartesianX": np.linspace(0, 7, count), "cartesianY": np.zeros(count), "cartesianZ": np.zeros(count)}
        line["cartesianInvalidState"] = (np.arange(count) > 60000).astype(np.int8)
        with pye57.E57("a.e57", "w") as file:
            for east in 500000, 500000.001:
                file.write_scan_raw(
                    line, rotation=np.array([1, 0, 0, 1]) / 2**0.5, translation=np.array([east, 4e6, 3])
                )
        found = self.info("a.e57")
        self.assert_near(
            [found["points"], *found["bounds_min"], *found["bounds_max"]],
            [120002, 500000, 4e6, 3, 500000.001, 4e6 + 6, 3],
            1e-5,
        )
        self.render("voxelize", "a.e57", "-o", "a.svo", "--voxel-size", "0.8")
        self.assertEqual(self.info("a.svo")["size"], [1, 8, 1])

    def test_angles_deep_colours_and_a_scan_with_only_intensity(self) -> None:
        angles = {
            "sphericalRange": [2, 4],
            "sphericalAzimuth": [math.pi / 2, 0],
            "sphericalElevation": [0, -math.pi / 6],
        }
        with pye57.E57("a.e57", "w") as file:
            add_scan(file, angles | {"colorRed": [4095] * 2, "colorGreen": [0] * 2, "colorBlue": [819] * 2}, 4095)
            add_scan(file, angles | {"intensity": [-2047, 2048]})
        found = self.info("a.e57")
        self.assert_near([*found["bounds_min"], *found["bounds_max"]], [0, 0, -2, 12**0.5, 2, 0], 1e-7)
        self.assert_near(found["mean_rgb"], [0.75, 0.25, 0.35], 1e-4)

    def test_refusals(self) -> None:
        with pye57.E57("a.e57", "w") as file:
            add_scan(file, {f"cartesian{axis}": np.arange(500) for axis in "XYZ"})
        self.assert_damage_is_refused("a.e57", 1)
        self.assert_absence_is_refused("a.e57", "/add' e57")
        # This interpreter finds a pye57 that cannot be imported before its own.
        Path("pye57.py").write_text("raise ImportError('no pye57')")
        environment = os.environ | {"RAYSPLIT_PYTHON": sys.executable, "PYTHONPATH": os.getcwd()}
        self.assert_refused(["info", "a.e57"], "a.e57", "-m pip install 'raysplit[e57]'", env=environment)
