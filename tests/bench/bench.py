#!/usr/bin/env python3
"""Times raysplit beside Cycles and Mitsuba 3, one after another on the same cores. `./dev bench` sets it up.

noise  Time to equal noise, from two seeds at each sample count.
first  Time to a first image of 16 samples, and peak memory, of the whole process.
sort   Shader sort on and off, for each device, on the scene of many materials.

The peers are Cycles in the `blender` program, Cycles in the `bpy` module, and Mitsuba. `mitsuba` is its LLVM
variant, but the scalar one where that is faster: among instances, and for a first image, as it compiles nothing.
A peer may also be the path of another build of `render`, which does not get --set, or our own build with learned
sampling off (`learn-off`) or on (`learn-on`).

A scene is a name, a scene file, or a folder that holds scene.ini, and perhaps a converged reference.exr for noise to
be relative to. Only Cycles reads scenes with glTF files.

An image that differs from ours by more than 1% in its mean or 2% in a block, beyond noise, gets no time, and the
exit status is 1. Where a peer has only its nearest materials, its mean alone is compared, and may differ by 15%.
The output folder gets results.md, results.json, error_against_time.png and every image.
"""

import argparse
import json
import os
import platform
import re
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import measures
import renderers
from make_scenes import SCENES, write_scene
from peer import parse_size
from report import Results, markdown, write_report
from scene_file import FOLDER_SCENE, scene_name

MEASURES = "noise", "first", "sort"
DEFAULT_SIZE = 240, 180
SORT_SCENE = "materials"
SORT_SETTINGS = {"default": [], "off": ["device.sort=false"], "on": ["device.sort=true"]}


def words(text: str) -> list[str]:
    return list(dict.fromkeys(word for word in text.split(",") if word))


def counts(text: str) -> list[int]:
    return sorted({int(word) for word in words(text)})


def scene_path(word: str) -> Path:
    return Path(word, FOLDER_SCENE) if Path(word).is_dir() else Path(word)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)

    def option(name: str, default: object, about: str, **how: Any) -> None:
        parser.add_argument(name, default=default, help=about + " (%(default)s)" * bool(default), **how)

    parser.add_argument("scenes", nargs="*", help=f"scene files, folders, or names (all of {' '.join(SCENES)})")
    option("--measures", ",".join(MEASURES), "which to take", type=words)
    option("--peers", "blender,bpy,mitsuba", f"paths, or any of {', '.join(renderers.PEERS)}", type=words)
    option("--size", None, "for noise and sort (a folder's own, or else 240x180)", type=parse_size, metavar="WxH")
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

    for word in options.scenes:
        if word not in SCENES and Path(word).is_dir() and not scene_path(word).is_file():
            parser.error(f"the folder '{word}' has no {FOLDER_SCENE}")
    names = [scene for scene in options.scenes if not scene_path(scene).is_file()]
    builds = [peer for peer in options.peers if "/" in peer]
    peers = [peer for peer in options.peers if peer not in builds]
    for given, known in (options.measures, MEASURES), (peers, renderers.PEERS), (names, tuple(SCENES)):
        if unknown := [word for word in given if word not in known]:
            parser.error(f"cannot find '{unknown[0]}'; there are {', '.join(known)}")
    if len({scene_name(scene_path(scene)) for scene in options.scenes}) < len(options.scenes):
        parser.error("two scenes have one name")
    if len(options.samples) < 1 + ("noise" in options.measures) or options.samples[0] < 1:
        parser.error("--samples needs positive counts, and for a curve at least two, such as 4,32")
    if options.size and min(options.size) < 24:
        parser.error("--size must be at least 24x24")
    for program in "time", options.render, options.python, *builds, *[options.blender] * ("blender" in options.peers):
        if not shutil.which(program):
            parser.error(f"cannot find the program '{program}'")
    return options


def describe_conditions(options: argparse.Namespace) -> dict[str, str]:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    size = "{}x{}".format(*options.size or DEFAULT_SIZE)
    if not options.size and any(scene_path(scene).name == FOLDER_SCENE for scene in options.scenes):
        size = f"a folder's own size, or else {size},"
    return {
        "Processor": f"{model[1] if model else platform.machine()}, {options.threads} threads",
        "Our settings": " ".join([f"device {options.device}", *options.set]),
        "Images": f"{size} at {', '.join(map(str, options.samples))} samples",
        "Clock": f"{options.clock}, with a load of {os.getloadavg()[0]:.1f} at the start",
    }


def usable_devices(render: Path) -> list[str]:
    plugins = json.loads(renderers.run(render, "devices", "--json").output)["plugins"]
    return [device["id"] for plugin in plugins for device in plugin["devices"] if not device["unusable"]]


def make_peer(name: str, options: argparse.Namespace) -> renderers.Renderer:
    if name in renderers.OTHER_RENDERERS:
        return renderers.peer(name, options.blender, options.python, options.threads)
    if name in renderers.OWN_SETTINGS:
        settings = [*options.set, renderers.OWN_SETTINGS[name]]
        return renderers.raysplit(options.render, options.threads, options.device, settings, name)
    return renderers.raysplit(Path(name).absolute(), options.threads, options.device, [], name)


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
    conditions = measures.Conditions(
        options.size or DEFAULT_SIZE, options.samples, options.clock, options.output / "images"
    )
    conditions.folder.mkdir(parents=True, exist_ok=True)
    everyone: list[renderers.Renderer] = [
        renderers.raysplit(options.render, options.threads, options.device, options.set),
        *(make_peer(name, options) for name in options.peers),
    ]

    progress(start, "writing the scenes")
    names = (options.scenes or SCENES) if {"noise", "first"} & set(options.measures) else []
    scenes = [write_scene(name, options.output / "scenes") if name in SCENES else scene_path(name) for name in names]
    for scene in scenes:
        # This refuses now, not minutes from now, what the peers cannot render.
        results.left_out[scene_name(scene)] = [each.name for each in everyone if not each.reads(scene)]
    for scene in scenes:
        name = scene_name(scene)
        able = [each for each in everyone if each.name not in results.left_out[name]]
        if approximations := sorted({what for each in able for what in each.approximations(scene)}):
            results.approximations[name] = approximations
        if "noise" in options.measures:
            progress(start, f"{name}: time to equal noise")
            size = options.size if scene.name == FOLDER_SCENE else conditions.size
            results.equal_noise[name] = measures.equal_noise(scene, able, replace(conditions, size=size))
        if "first" in options.measures:
            progress(start, f"{name}: first image")
            results.first_image[name] = measures.first_image(scene, able, conditions)
        results.versions = {each.name: each.version or each.name for each in everyone}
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
