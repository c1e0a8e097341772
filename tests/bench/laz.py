#!/usr/bin/env python3
"""Times `render voxelize` on a generated LAZ terrain, against decoding that file plus voxelizing its LAS."""

import argparse
import filecmp
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "readers"))
from las_file import RECORD_BYTES, las_header


def write_terrain(path: Path, point_format: int, side: int) -> None:
    """Lines of a scan, 0.1 apart, with noise in every field."""
    numbers, size = np.random.default_rng(1), RECORD_BYTES[point_format]
    fields = {"place": ("3<i4", 0), "intensity": ("<u2", 12), "returns": ("u1", 14)}
    fields |= {"time": ("<f8", size - 14), "color": ("3<u2", size - 6)}
    formats, offsets = zip(*fields.values())
    layout = np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size})
    with open(path, "wb") as out:
        out.write(las_header(point_format, side * side))
        for row in range(side):
            line, x = np.zeros(side, layout), np.arange(side)
            ground = np.stack([10 * x, np.full(side, 10 * row), 800 * np.sin(x / 150) * np.cos(row / 110)], 1)
            line["place"] = ground + numbers.integers(-3, 4, (side, 3))
            line["intensity"] = numbers.integers(500, 900, side)
            line["returns"] = 0x11 if point_format >= 6 else 9
            line["time"] = (row * side + x) * 1e-5
            line["color"] = 257 * (numbers.integers(0, 30, (side, 3)) + (90, 120, 60))
            out.write(line.tobytes())


def seconds(runs: int, *command: str | Path) -> float:
    """The least processor time of a command and its children."""
    times = []
    for _ in range(runs):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--side", type=int, default=1500, help="points along each side")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    coder = options.build / "readers/compress_las"
    voxelize = [options.build / "render", "voxelize", "--voxel-size", "0.1", "--memory", "64M"]
    for point_format in 3, 7:
        with tempfile.TemporaryDirectory() as folder:
            las, laz = Path(folder, "a.las"), Path(folder, "a.laz")
            write_terrain(las, point_format, options.side)
            subprocess.run([coder, las, laz], check=True)
            decoding = seconds(options.runs, coder, laz)
            plain, packed = (seconds(options.runs, *voxelize, file, "-o", f"{file}.svo") for file in (las, laz))
            if not filecmp.cmp(f"{las}.svo", f"{laz}.svo", shallow=False):
                sys.exit("The two octrees differ")
        print(
            f"Point format {point_format}: decoding {decoding:.2f} s, LAS {plain:.2f} s, LAZ {packed:.2f} s,"
            f" ratio {packed / (decoding + plain):.2f}"
        )


if __name__ == "__main__":
    main()
