#!/usr/bin/env python3
"""Times a data set's loop, in which five glTF models move in every frame, beside bpy with persistent data.

Run it with a Python that has bpy and raysplit. Each renderer loads the models, renders one frame that is not timed,
and then moves them, renders and saves a PNG for each frame. A second loop of ours takes one sample for each pixel,
and the line through the two times gives what a frame would cost with no tracing at all.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector
from peer import clocks

import raysplit

SIZE, SAMPLES, MODELS = (256, 192), 16, 5
Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
FIELD_OF_VIEW, SKY, SUN, SUN_DIRECTION, FLOOR = 35, 0.5, 2, (-1, -2, -1), 0.4


def poses_in(frame: int, models: list[raysplit.Object]) -> list[np.ndarray]:
    """Each tumbles in a sphere of radius 1, and they circle the middle."""
    poses = []
    for number, model in enumerate(models):
        angle = 2 * np.pi * (number / MODELS + frame / 100)
        pose = (Matrix.Translation((1.7 * np.cos(angle), 1, 1.7 * np.sin(angle)))
                @ Matrix.Rotation(0.7 * frame + number, 4, (1, 2 + number, 0.5))
                @ Matrix.Scale(2 / np.linalg.norm(model.bounds[1] - model.bounds[0]), 4)
                @ Matrix.Translation(-model.bounds.mean(axis=0)))
        poses.append(np.array(pose))
    return poses


def our_scene(files: list[Path]) -> raysplit.Scene:
    scene = raysplit.Scene()
    for number, file in enumerate(files):
        scene.set(f"object {number}", file=file)
    scene.set("object floor", shape="quad", scale=30, material="floor")
    scene.set("material floor", base_color=FLOOR, specular=0)
    scene.set("world", color=SKY)
    scene.set("light sun", type="sun", direction=SUN_DIRECTION, irradiance=SUN)
    scene.set("camera", position=(0, 5, 6), look_at=(0, 0.8, 0), fov=FIELD_OF_VIEW)
    scene.set("render", width=SIZE[0], height=SIZE[1])
    return scene


def cycles_scene(files: list[Path], camera: raysplit.Camera, threads: int) -> list["bpy.types.Object"]:
    """Gives a parent for each model."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, parents = bpy.context.scene, []
    for file in files:
        bpy.ops.import_scene.gltf(filepath=str(file))
        parents.append(bpy.data.objects.new("model", None))
        scene.collection.objects.link(parents[-1])
        for part in bpy.context.selected_objects:
            part.parent = part.parent or parents[-1]
            part.hide_render = part.type == "LIGHT"
    bpy.ops.mesh.primitive_plane_add(size=30)
    floor = bpy.data.materials.new("floor")
    floor.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (FLOOR, FLOOR, FLOOR, 1)
    floor.node_tree.nodes["Principled BSDF"].inputs["Specular IOR Level"].default_value = 0
    bpy.context.object.data.materials.append(floor)
    scene.world = bpy.data.worlds.new("world")
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (SKY, SKY, SKY, 1)
    bpy.ops.object.light_add(type="SUN")
    sun = bpy.context.object
    sun.data.energy = SUN
    sun.rotation_euler = Vector(Z_UP[:3, :3] @ SUN_DIRECTION).to_track_quat("-Z").to_euler()
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    scene.camera.matrix_world = Matrix(Z_UP @ camera.to_world)
    scene.camera.data.lens = scene.camera.data.sensor_width * camera.fx / SIZE[0]
    render, cycles = scene.render, scene.cycles
    render.engine, render.use_persistent_data, render.threads_mode, render.threads = "CYCLES", True, "FIXED", threads
    render.resolution_x, render.resolution_y = SIZE
    cycles.samples, cycles.use_adaptive_sampling, cycles.use_denoising = SAMPLES, False, False
    return parents


def last_cycles_image(folder: Path) -> np.ndarray:
    bpy.context.scene.render.image_settings.file_format = "OPEN_EXR"
    bpy.data.images["Render Result"].save_render(str(folder / "cycles.exr"))
    return np.reshape(bpy.data.images.load(str(folder / "cycles.exr")).pixels[:], (SIZE[1], SIZE[0], 4))[::-1]


def seconds_a_frame(render: Callable[[int], object], frames: int) -> np.ndarray:
    render(0)
    start = clocks()
    for frame in range(1, frames + 1):
        render(frame)
    return (clocks() - start) / frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs=MODELS, type=Path)
    parser.add_argument("--frames", type=int, default=50)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    scene = our_scene(options.models)
    with raysplit.Renderer(threads=options.threads) as renderer, tempfile.TemporaryDirectory() as name:
        folder, first = Path(name), renderer.render(scene, samples=1)
        models = list(first.objects.values())[:MODELS]

        def ours(frame: int, samples: int = SAMPLES) -> np.ndarray:
            for model, pose in zip(models, poses_in(frame, models)):
                scene.set(f"object {model.name}", matrix=pose)
            image = renderer.render(scene, samples=samples, progress=False)
            image.save(folder / "ours.png")
            return image["color"]

        def theirs(frame: int) -> None:
            for parent, pose in zip(parents, poses_in(frame, models)):
                parent.matrix_world = Matrix(Z_UP @ pose @ Z_UP.T)
            bpy.context.scene.render.filepath = str(folder / "cycles.png")
            bpy.ops.render.render(write_still=True)

        whole = seconds_a_frame(ours, options.frames)
        one_sample = seconds_a_frame(lambda frame: ours(frame, 1), options.frames)
        parents = cycles_scene(options.models, first.camera, options.threads)
        peer = seconds_a_frame(theirs, options.frames)
        blocks = [image[..., :3].reshape(12, 16, 16, 16, 3).mean(axis=(1, 3))
                  for image in (ours(options.frames), last_cycles_image(folder))]
    difference = abs(blocks[0] - blocks[1]).mean() / blocks[1].mean()
    print(f"The last images differ by {difference:.1%}, on average over blocks of 16x16 pixels")
    if difference > 0.03:
        sys.exit("That is too much for the times to be compared")
    outside = (SAMPLES * one_sample - whole) / (SAMPLES - 1)
    for i, clock in enumerate(("Wall", "CPU")):
        print(f"{clock} time: {1 / whole[i]:.2f} frames a second, {peer[i] / whole[i]:.1f} times the {1 / peer[i]:.2f} "
              f"of bpy {bpy.app.version_string}; {outside[i] / whole[i]:.1%} of ours is outside tracing")


if __name__ == "__main__":
    main()
