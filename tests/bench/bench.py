#!/usr/bin/env python3
"""Times raysplit beside Cycles and Mitsuba 3, one after another on the same cores. `./dev bench` sets it up.

noise  Time to equal noise, from two seeds at each sample count.
first  Time to a first image of 16 samples, and peak memory, of the whole process.
sort   Shader sort on and off, for each device, on the scene of many materials.

The peers are Cycles in the `blender` program, Cycles in the `bpy` module, and Mitsuba. `mitsuba` is its LLVM
variant, but the scalar one where that is faster: among instances, and for a first image, as it compiles nothing.
An image that differs from ours by more than 1% in its mean or 2% in a block, beyond noise, gets no time, and the
exit status is 1. The output folder gets results.md, results.json, error_against_time.png and every image.
"""

import argparse
import json
import os
import platform
import re
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import measures
import renderers
from make_scenes import SCENES, write_scene
from peer import parse_size
from report import Results, markdown, write_report
from scene_file import Scene

MEASURES = "noise", "first", "sort"
SORT_SCENE = "materials"
SORT_SETTINGS = {"default": [], "off": ["device.sort=false"], "on": ["device.sort=true"]}


def words(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in text.split(",") if word))


def counts(text: str) -> list[int]:
    return sorted({int(word) for word in words(text)})


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)

    def option(name: str, default: object, about: str, **how: Any) -> None:
        parser.add_argument(name, default=default, help=about + " (%(default)s)" * bool(default), **how)

    parser.add_argument("scenes", nargs="*", help=f"scene files, or names (all of {' '.join(SCENES)})")
    option("--measures", ",".join(MEASURES), "which to take", type=words)
    option("--peers", "blender,bpy,mitsuba", f"any of {', '.join(renderers.PEERS)}", type=words)
    option("--size", "240x180", "for noise and sort", type=parse_size, metavar="WxH")
    option("--samples", "4,32", "the points of each curve; sort takes the highest", type=counts, metavar="N,N...")
    option("--threads", len(os.sched_getaffinity(0)), "for every renderer", type=int)
    option("--clock", "wall", "cpu is steadier on a busy machine, but hides idle cores", choices=("wall", "cpu"))
    option("--device", "cpu", "ours, for noise and first")
    option("--sort-devices", None, "for sort (every usable one)", type=words, metavar="NAME,...")
    option("--set", [], "is passed on to raysplit", action="append", metavar="SECTION.KEY=VALUE")
    option("--render", "build/render", "our program", type=Path)
    option("--blender", "blender", "the program")
    option("--python", sys.executable, "one that has bpy and mitsuba")
    option("--output", "build/bench", "the folder", type=Path)
    options = parser.parse_intermixed_args()

    names = [scene for scene in options.scenes if not Path(scene).is_file()]
    for given, known in (options.measures, MEASURES), (options.peers, renderers.PEERS), (names, tuple(SCENES)):
        if unknown := [word for word in given if word not in known]:
            parser.error(f"cannot find '{unknown[0]}'; there are {', '.join(known)}")
    if len({Path(scene).stem for scene in options.scenes}) < len(options.scenes):
        parser.error("two scenes have one name")
    if len(options.samples) < 1 + ("noise" in options.measures) or options.samples[0] < 1:
        parser.error("--samples needs positive counts, and for a curve at least two, such as 4,32")
    if min(options.size) < 24:
        parser.error("--size must be at least 24x24")
    for program in "time", options.render, options.python, *[options.blender] * ("blender" in options.peers):
        if not shutil.which(program):
            parser.error(f"cannot find the program '{program}'")
    return options


def describe_conditions(options: argparse.Namespace) -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return {
        "Processor": f"{model[1] if model else platform.machine()}, {options.threads} threads",
        "Our settings": " ".join([f"device {options.device}", *options.set]),
        "Images": "{}x{}".format(*options.size) + f" at {', '.join(map(str, options.samples))} samples",
        "Clock": f"{options.clock}, with a load of {os.getloadavg()[0]:.1f} at the start",
    }


def usable_devices(render: Path) -> list[str]:
    plugins = json.loads(renderers.run(render, "devices", "--json").output)["plugins"]
    return [device["id"] for plugin in plugins for device in plugin["devices"] if not device["unusable"]]


def progress(start: float, doing: str) -> None:
    print(f"{time.monotonic() - start:4.0f} s  {doing}", file=sys.stderr, flush=True)


def faults(results: Results) -> list[str]:
    return [
        f"{scene}: the image of {name} differs from ours by {share:.2f} times the allowance"
        for measure in (results.equal_noise, results.first_image)
        for scene, each in measure.items()
        for name, share in each.disagreement.items()
        if share > 1
    ] + [
        f"{device}: the schedule changes the image" for device, each in results.shader_sort.items() if not each.seconds
    ]


def main() -> None:
    options, start = parse_options(), time.monotonic()
    results = Results(describe_conditions(options))
    conditions = measures.Conditions(options.size, options.samples, options.clock, options.output / "images")
    conditions.folder.mkdir(parents=True, exist_ok=True)
    everyone: list[renderers.Renderer] = [
        renderers.raysplit(options.render, options.threads, options.device, options.set),
        *(renderers.peer(name, options.blender, options.python, options.threads) for name in options.peers),
    ]

    progress(start, "writing the scenes")
    names = (options.scenes or SCENES) if {"noise", "first"} & set(options.measures) else []
    scenes = [write_scene(name, options.output / "scenes") if name in SCENES else Path(name) for name in names]
    for scene in scenes:
        Scene(scene)  # Refuses now, not minutes from now, what the peers cannot render.
    for scene in scenes:
        if "noise" in options.measures:
            progress(start, f"{scene.stem}: time to equal noise")
            results.equal_noise[scene.stem] = measures.equal_noise(scene, everyone, conditions)
        if "first" in options.measures:
            progress(start, f"{scene.stem}: first image")
            results.first_image[scene.stem] = measures.first_image(scene, everyone, conditions)
        results.versions = {renderer.name: renderer.version for renderer in everyone}
        write_report(results, options.output)
    if "sort" in options.measures:
        scene = write_scene(SORT_SCENE, options.output / "scenes")
        for device in options.sort_devices or usable_devices(options.render):
            progress(start, f"{device}: shader sort")
            settings = {
                name: renderers.raysplit(options.render, options.threads, device, options.set + keys)
                for name, keys in SORT_SETTINGS.items()
            }
            results.shader_sort[device] = measures.shader_sort(scene, settings, conditions)
            write_report(results, options.output)

    progress(start, f"the results are in {options.output}")
    print(markdown(results))
    sys.exit("\n".join(faults(results)) or None)


if __name__ == "__main__":
    main()
