"""Runs raysplit and its peers, each in a process of its own, and takes their times and peak memory."""

import json
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from peer import RESULT_PREFIX
from scene_file import Scene

HERE = Path(__file__).resolve().parent
OURS = "raysplit"
OTHER_RENDERERS = "blender", "bpy", "mitsuba", "mitsuba-llvm", "mitsuba-scalar"
# These peers are our own build with one setting changed.
OWN_SETTINGS = {"learn-off": "render.learn=false", "learn-on": "render.learn=true"}
PEERS = *OTHER_RENDERERS, *OWN_SETTINGS

Size = tuple[int, int] | None  # None is the scene's own.
Seconds = dict[str, float]  # by clock: wall and cpu


@dataclass
class Process:
    output: str
    seconds: Seconds
    peak_bytes: int


@dataclass
class Image:
    samples: int
    seed: int
    path: Path


def run(*command: object) -> Process:
    """GNU time takes the peak memory, as that of a child of this process would start from this process's own."""
    words = [str(word) for word in command]
    start = time.perf_counter()
    done = subprocess.run(["time", "-f", r"\n%U %S %M", *words], capture_output=True, text=True, check=False)
    wall = time.perf_counter() - start
    said, _, usage = done.stderr.rstrip().rpartition("\n")
    if done.returncode:
        sys.exit(f"{' '.join(words)}\nfailed: {said.strip()[-1000:]}")
    user, system, kibibytes = usage.split()
    return Process(done.stdout, {"wall": wall, "cpu": float(user) + float(system)}, int(kibibytes) * 1024)


def size_options(size: Size) -> list[str]:
    return ["--size", "{}x{}".format(*size)] if size else []


class Renderer(ABC):
    version = ""

    def __init__(self, name: str, *command: object) -> None:
        self.name, self.command = name, command

    def reads(self, scene: Path) -> bool:
        return True

    def approximations(self, scene: Path) -> list[str]:
        """What it renders with its nearest material, for want of an equal."""
        return []

    @abstractmethod
    def whole_process(self, scene: Path, size: Size, image: Image) -> Process: ...

    @abstractmethod
    def timed(self, scene: Path, size: Size, images: list[Image]) -> list[Seconds]: ...


class Raysplit(Renderer):
    def whole_process(self, scene: Path, size: Size, image: Image) -> Process:
        if not self.version:
            number = run(self.command[0], "--version").output.split()[1]
            self.version = f"{OURS} {number}" + f" ({self.name})" * (self.name != OURS)
        options = *size_options(size), "--samples", image.samples, "--seed", image.seed
        return run(*self.command, scene, *options, "-o", image.path)

    def timed(self, scene: Path, size: Size, images: list[Image]) -> list[Seconds]:
        """Nothing is left out."""
        return [self.whole_process(scene, size, image).seconds for image in images]


class Peer(Renderer):
    def reads(self, scene: Path) -> bool:
        return not (Scene(scene).has_gltf and self.name.startswith("mitsuba"))

    def approximations(self, scene: Path) -> list[str]:
        return Scene(scene).approximations

    def launch(self, scene: Path, size: Size, images: list[Image], *options: str) -> tuple[Process, list[Seconds]]:
        """Corrects each image's sample count, which a peer may round up."""
        wanted = [word for image in images for word in ("--image", image.samples, image.seed, image.path)]
        done = run(*self.command, scene, *size_options(size), *wanted, *options)
        lines = [line for line in done.output.splitlines() if line.startswith(RESULT_PREFIX)]
        results = [json.loads(line.removeprefix(RESULT_PREFIX)) for line in lines]
        for image, result in zip(images, results, strict=True):
            image.samples = result["samples"]
        self.version = " ".join([results[0]["version"], *self.name.split("-")[1:]])
        return done, [result["seconds"] for result in results]

    def whole_process(self, scene: Path, size: Size, image: Image) -> Process:
        quick_start = ["--variant", "scalar"] if self.name == "mitsuba" else []
        return self.launch(scene, size, [image], *quick_start)[0]

    def timed(self, scene: Path, size: Size, images: list[Image]) -> list[Seconds]:
        """What the peer's script reports, which leaves start-up out."""
        return self.launch(scene, size, images)[1]


def raysplit(render: Path, threads: int, device: str, overrides: list[str], name: str = OURS) -> Raysplit:
    keys = [word for override in overrides for word in ("--set", override)]
    return Raysplit(name, render, "--quiet", "--threads", threads, "--device", device, *keys)


def peer(name: str, blender: str, python: str, threads: int) -> Peer:
    cycles, mitsuba = HERE / "cycles_render.py", HERE / "mitsuba_render.py"
    commands: dict[str, tuple[object, ...]] = {
        "blender": (blender, "-b", "--factory-startup", "--python-exit-code", 1, "-P", cycles, "--"),
        "bpy": (python, cycles, "--"),
        "mitsuba": (python, mitsuba),
        "mitsuba-llvm": (python, mitsuba, "--variant", "llvm"),
        "mitsuba-scalar": (python, mitsuba, "--variant", "scalar"),
    }
    return Peer(name, *commands[name], "--threads", threads)
