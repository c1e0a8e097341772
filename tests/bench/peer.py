"""What the peers' scripts share: their options, and how they report a time."""

import argparse
import json
import time
from pathlib import Path

import numpy as np

RESULT_PREFIX = "result: "


def parse_size(text: str) -> tuple[int, int]:
    width, height = map(int, text.split("x"))
    if min(width, height) < 1:
        raise ValueError(text)
    return width, height


def peer_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--size", type=parse_size, metavar="WxH")
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--image", nargs=3, action="append", required=True, metavar=("SAMPLES", "SEED", "OUT.exr"))
    return parser


def images_wanted(options: argparse.Namespace) -> list[tuple[int, int, str]]:
    return [(int(samples), int(seed), str(Path(path).resolve())) for samples, seed, path in options.image]


def clocks() -> np.ndarray:
    """Wall and CPU seconds."""
    return np.array([time.perf_counter(), time.process_time()])


def report(version: str, samples: int, seconds: np.ndarray) -> None:
    result = {"version": version, "samples": samples, "seconds": {"wall": seconds[0], "cpu": seconds[1]}}
    print("\n" + RESULT_PREFIX + json.dumps(result), flush=True)
