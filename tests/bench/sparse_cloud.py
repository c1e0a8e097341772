#!/usr/bin/python3
"""Gives the peak memory of rendering a generated OpenVDB cloud, whose box is 2048 voxels a side and 1% active."""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyopenvdb as vdb

SIDE, RADIUS = 2048, 64


def write_cloud(path: str) -> None:
    """Noisy balls on a jittered lattice, two of which touch opposite corners of the box."""
    numbers = np.random.default_rng(1)
    distance = np.linalg.norm(np.indices((2 * RADIUS,) * 3) - RADIUS + 0.5, axis=0) / RADIUS
    ball = (np.maximum(1 - distance, 0) * numbers.uniform(0.5, 1, distance.shape)).astype(np.float32)
    grid = vdb.FloatGrid()
    grid.name, grid.transform = "density", vdb.createLinearTransform(0.05)
    corners = [np.zeros(3, int), np.full(3, SIDE - 2 * RADIUS)]
    for cell in numbers.permutation(10**3):
        if np.count_nonzero(ball) * len(corners) >= SIDE**3 / 100:
            break
        corners.append(140 + 176 * np.array(np.unravel_index(cell, (10,) * 3)) + numbers.integers(0, 40, 3))
    for corner in corners:
        grid.copyFromArray(ball, tuple(corner.tolist()))
    vdb.write(path, grid)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--render", default="build/render")
    parser.add_argument("--output", help="keep the picture under this name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cloud, picture = str(Path(folder, "cloud.vdb")), options.output or str(Path(folder, "cloud.png"))
        # A child starts with its parent's peak, so the cloud is made in a process of its own.
        writer = multiprocessing.Process(target=write_cloud, args=(cloud,))
        writer.start()
        writer.join()
        found = json.loads(subprocess.check_output([options.render, "info", "--json", cloud]))
        child = subprocess.Popen([options.render, cloud, "--size", "320x180", "--samples", "4", "-q", "-o", picture])
        _, status, usage = os.wait4(child.pid, 0)
    if status or found["size"] != [SIDE] * 3:
        sys.exit("The cloud was not rendered")
    print(
        f"{found['active_voxels'] / SIDE**3:.2%} active: {usage.ru_maxrss * 1024 / 1e6:.0f} MB at the peak,"
        f" {usage.ru_utime + usage.ru_stime:.1f} s of processor time"
    )


if __name__ == "__main__":
    main()
