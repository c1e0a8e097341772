#!/usr/bin/env python3
"""Measures the memory and the time that Gaussian splats take, or compares captures with a sorted rasterizer."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "python"), str(ROOT / "tests/python")]
from splat_files import ball, read_capture, usual_ply
from splat_rasterizer import View, psnr, rasterize


def measure(build: Path, folder: Path, count: int) -> tuple[int, float, float]:
    """Of a ball of that many splats: the peak bytes of the process, the processor's seconds for 32 further samples,
    and the share of the picture that the ball covers."""
    with open(folder / "ball.ply", "wb") as out:  # A child, since the render would inherit this process's peak.
        subprocess.run([sys.executable, __file__, "--write", str(count)], stdout=out, check=True)
    view = View((1, 2, 3.5), (0, 0, 0), (0, 1, 0), 32, 256)
    (folder / "ball.ini").write_text(view.as_scene() + "[object ball]\nfile = ball.ply\n[world]\ncolor = 0\n")
    usages = []
    for samples in "1", "33":
        options = ["--samples", samples, "--threads", "1", "-q", "-o", str(folder / "ball.exr")]
        _, status, usage = os.wait4(subprocess.Popen([build / "render", folder / "ball.ini", *options]).pid, 0)
        if status:
            sys.exit("The render failed")
        usages.append(usage)
    facts = json.loads(subprocess.check_output([build / "render", "info", "--json", folder / "ball.exr"]))
    return 1024 * usages[1].ru_maxrss, usages[1].ru_utime - usages[0].ru_utime, facts["mean_rgb"][0]


def compare(path: Path, folder: Path, size: int, samples: int) -> float:
    """From the front, with the capture filling the picture's height."""
    import raysplit

    splats = read_capture(path)
    low, high = np.quantile(splats.centres, (0.001, 0.999), axis=0)
    middle = (low + high) / 2
    up = 1 if path.suffix == ".spz" else -1
    view = View(middle + max(high - low) * np.array([1.8, 0.3 * up, 0.8]), middle, (0, up, 0), 30, size)
    (folder / "view.ini").write_text(view.as_scene() + f"[object capture]\nfile = {path.resolve()}\nup = y\n")
    with raysplit.Renderer() as renderer:
        traced = renderer.render(raysplit.load(folder / "view.ini"), samples=samples)["color"]
    drawn = rasterize(splats, view, 4)
    covered = drawn[..., 3] > 0.5
    print(f"{path.name}: {psnr(traced[covered, :3], drawn[covered, :3]):.1f} dB on the pixels that it covers")
    return psnr(traced[..., :3], drawn[..., :3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("captures", nargs="*", type=Path, help="files in SPZ 4, or compressed PLY without harmonics")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--size", type=int, default=96)
    parser.add_argument("--samples", type=int, default=256)
    parser.add_argument("--write", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    os.environ["RAYSPLIT_LIBRARY"] = str(options.build.resolve() / "libraysplit.so")
    if options.write:
        sys.stdout.buffer.write(usual_ply(ball(options.write, 3)))
        return
    with tempfile.TemporaryDirectory() as folder:
        for path in options.captures:
            print(f"{path.name}: {compare(path, Path(folder), options.size, options.samples):.1f} dB on the picture")
        if options.captures:
            return
        few, many = (measure(options.build, Path(folder), count) for count in (100_000, 1_000_000))
    if not 0.95 < many[2] / few[2] < 1.05:
        sys.exit("The two balls do not look alike")
    print(f"A million splats of degree 3: {many[0] / 1e6:.0f} bytes each, at the peak of the whole process")
    print(f"Tracing takes {few[1]:.2f} s for a tenth of them and {many[1]:.2f} s for all: ratio {many[1] / few[1]:.2f}")


if __name__ == "__main__":
    main()
