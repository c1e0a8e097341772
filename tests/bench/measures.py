"""Takes the benchmark's three measures on one scene. Each compares the images, and drops the times of wrong ones."""

import math
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from noise import brightness, disagreement, noise, read_image
from renderers import OURS, Image, Renderer, Size
from scene_file import scene_name

SEEDS = 1, 2
FIRST_SAMPLES = 16
SORT_REPEATS = 3


@dataclass
class Conditions:
    size: Size
    samples: list[int]
    clock: str
    folder: Path

    def image(self, scene: Path, label: str, samples: int, seed: int) -> Image:
        name = re.sub(r"[^\w.-]", "_", f"{scene_name(scene)}-{label}")
        return Image(samples, seed, self.folder / f"{name}-{samples}-{seed}.exr")


@dataclass
class Curve:
    """One renderer on one scene, at rising sample counts."""

    samples: list[int]
    seconds: list[float]
    noise: list[float]

    def samples_to(self, target: float) -> float:
        """Interpolates on logarithmic axes. Beyond its ends, noise falls at least as fast as 1 / samples."""
        samples, clean, wanted = np.log(self.samples), -np.log(self.noise), -math.log(target)
        if clean[0] <= wanted <= clean[-1]:
            return math.exp(np.interp(wanted, clean, samples))
        end = 0 if wanted < clean[0] else -1
        slope = max(np.diff(clean)[end] / np.diff(samples)[end], 1)
        return max(math.exp(samples[end] + (wanted - clean[end]) / slope), 1)

    def seconds_to(self, target: float) -> float:
        """Time is a fixed cost, which is not negative, plus a cost for each sample."""
        slope = (self.seconds[-1] - self.seconds[0]) / (self.samples[-1] - self.samples[0])
        slope = min(max(slope, 0), self.seconds[-1] / self.samples[-1])
        return self.seconds[-1] + slope * (self.samples_to(target) - self.samples[-1])


@dataclass
class EqualNoise:
    """`target` is the least noise that a peer reached. Only renderers that agree with ours have times."""

    target: float
    disagreement: dict[str, float]
    curves: dict[str, Curve]
    seconds: dict[str, float]


@dataclass
class FirstImage:
    disagreement: dict[str, float]
    seconds: dict[str, float]
    peak_bytes: dict[str, int]


@dataclass
class Sort:
    """`seconds` is by setting. It is empty unless all give the same bits."""

    seconds: dict[str, float]


def trusted(apart: dict[str, float]) -> list[str]:
    """Ours and then the peers that agree with it; but nobody if every peer disagrees."""
    agreeing = [name for name, share in apart.items() if share <= 1]
    return [OURS, *agreeing] if agreeing or not apart else []


def equal_noise(scene: Path, renderers: list[Renderer], conditions: Conditions) -> EqualNoise:
    samples, seconds, pairs = {}, {}, {}
    for renderer in renderers:
        name = renderer.name
        images = [conditions.image(scene, name, count, seed) for count in conditions.samples for seed in SEEDS]
        times = [each[conditions.clock] for each in renderer.timed(scene, conditions.size, images)]
        pixels = [read_image(image.path) for image in images]
        samples[name] = [image.samples for image in images[::2]]
        seconds[name] = np.reshape(times, (-1, len(SEEDS))).mean(1).tolist()
        pairs[name] = list(zip(pixels[::2], pixels[1::2]))
    ours = pairs[OURS][-1]
    approximate = {peer.name: bool(peer.approximations(scene)) for peer in renderers[1:]}
    apart = {name: disagreement(ours, pairs[name][-1], loosely) for name, loosely in approximate.items()}
    timed = trusted(apart)
    for name in filter(approximate.get, timed):
        # A darker picture would otherwise count as a cleaner one.
        gain = np.mean(ours) / np.mean(pairs[name][-1])
        pairs[name] = [(gain * first, gain * second) for first, second in pairs[name]]
    level = brightness(scene, [image for name in timed or [OURS] for image in pairs[name][-1]])
    curves = {
        name: Curve(samples[name], seconds[name], [noise(*pair, level) for pair in pairs[name]]) for name in timed
    }
    for name, curve in curves.items():
        if not all(curve.noise):
            sys.exit(f"{scene}: two seeds gave {name} the same image, so it has no noise to measure")
    target = min((curves[name].noise[-1] for name in timed[1:] or timed), default=0)
    return EqualNoise(target, apart, curves, {name: curve.seconds_to(target) for name, curve in curves.items()})


def first_image(scene: Path, renderers: list[Renderer], conditions: Conditions) -> FirstImage:
    """Whole processes, at the scene's own size, after its files have been read once."""
    other_seed = conditions.image(scene, "first-" + OURS, FIRST_SAMPLES, SEEDS[1])
    renderers[0].whole_process(scene, None, other_seed)
    processes, pixels = {}, {}
    for renderer in renderers:
        image = conditions.image(scene, "first-" + renderer.name, FIRST_SAMPLES, SEEDS[0])
        processes[renderer.name] = renderer.whole_process(scene, None, image)
        pixels[renderer.name] = read_image(image.path)
    ours = pixels.pop(OURS), read_image(other_seed.path)
    apart = {
        peer.name: disagreement(ours, [pixels[peer.name]], bool(peer.approximations(scene))) for peer in renderers[1:]
    }
    timed = trusted(apart)
    seconds = {name: processes[name].seconds[conditions.clock] for name in timed}
    return FirstImage(apart, seconds, {name: processes[name].peak_bytes for name in timed})


def shader_sort(scene: Path, settings: Mapping[str, Renderer], conditions: Conditions) -> Sort:
    """The least of several runs, taken in turn, so that compiling a device's kernels does not count."""
    seconds, pixels = dict.fromkeys(settings, math.inf), []
    for _ in range(SORT_REPEATS):
        for setting, renderer in settings.items():
            image = conditions.image(scene, "sort-" + setting, conditions.samples[-1], SEEDS[0])
            (taken,) = renderer.timed(scene, conditions.size, [image])
            seconds[setting] = min(seconds[setting], taken[conditions.clock])
            pixels.append(read_image(image.path))
    return Sort(seconds if all(np.array_equal(image, pixels[0]) for image in pixels) else {})
