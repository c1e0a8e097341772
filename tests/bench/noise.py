"""Measures the noise in images, and whether two renderers' images agree."""

import sys
from collections.abc import Sequence
from pathlib import Path

import drjit as dr
import mitsuba as mi
import numpy as np
from scene_file import FOLDER_SCENE

# A few fireflies would otherwise decide the figure, and differently for each seed.
KEPT_PIXELS = 0.999
BLOCKS = 6, 8
MEAN_TOLERANCE, BLOCK_TOLERANCE, STANDARD_ERRORS = 0.01, 0.02, 4
# For the mean of a peer that has only its nearest materials.
APPROXIMATE_TOLERANCE = 0.15
# With one thread, Mitsuba's EXR reader and writer wait for ever.
EXR_THREADS = max(dr.thread_count(), 2)

mi.set_variant("scalar_rgb")
dr.set_thread_count(EXR_THREADS)


def read_image(path: Path) -> np.ndarray:
    pixels = np.array(mi.Bitmap(str(path)), np.float64)[..., :3]
    if not np.isfinite(pixels).all():
        sys.exit(f"{path} holds NaN or infinity")
    return pixels


def block_means(image: np.ndarray, rows: int, columns: int) -> np.ndarray:
    for axis, count in enumerate((rows, columns)):
        image = np.stack([part.mean(axis) for part in np.array_split(image, count, axis)], axis)
    return image


def resized(image: np.ndarray, height: int, width: int) -> np.ndarray:
    rows, columns = np.arange(height) * image.shape[0] // height, np.arange(width) * image.shape[1] // width
    return image[rows][:, columns]


def brightness(scene: Path, images: list[np.ndarray]) -> np.ndarray:
    """What noise is relative to: a converged EXR beside the scene, or else the mean of the images over 3x3 pixels."""
    height, width, _ = images[0].shape
    converged = scene.with_name("reference.exr") if scene.name == FOLDER_SCENE else scene.with_suffix(".exr")
    if converged.exists():
        level = read_image(converged)
        return resized(block_means(level, min(height, len(level)), min(width, level.shape[1])), height, width)
    return resized(block_means(np.mean(images, 0), height // 3, width // 3), height, width)


def noise(first: np.ndarray, second: np.ndarray, level: np.ndarray) -> float:
    """The relative variance of one image, from two of different seeds."""
    errors = np.sort(((first - second) ** 2 / (level**2 + 0.01)).mean(2), axis=None)
    return float(errors[: int(errors.size * KEPT_PIXELS)].mean() / 2)


def disagreement(ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray], approximate: bool) -> float:
    """The worst difference, in any channel of the whole image or of a block, as a share of its allowance.

    Each side has one image for each seed. The allowance is a tolerance plus what the pixels' scatter explains.
    If their materials are `approximate`, only the mean of the whole image counts, with a wider tolerance.
    """
    if approximate:
        return float(abs(np.mean(theirs) - np.mean(ours)) / max(APPROXIMATE_TOLERANCE * float(np.mean(ours)), 1e-12))
    other = np.mean(theirs, 0)
    difference, worst = np.mean(ours, 0) - other, 0.0
    for grid, tolerance in ((1, 1), MEAN_TOLERANCE), (BLOCKS, BLOCK_TOLERANCE):
        mean = block_means(difference, *grid)
        variance = np.maximum(block_means(difference**2, *grid) - mean**2, 0)
        standard_error = np.sqrt(variance * mean.size / difference.size)
        allowance = tolerance * (block_means(other, *grid) + 0.02 * other.mean()) + STANDARD_ERRORS * standard_error
        worst = max(worst, (np.abs(mean) / np.maximum(allowance, 1e-12)).max())
    return float(worst)
