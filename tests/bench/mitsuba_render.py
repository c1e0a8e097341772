"""Renders a scene file with Mitsuba 3.

    python mitsuba_render.py SCENE.ini --image 32 1 out.exr

The time reported is that of building the BVH and rendering. Start-up, reading the scene, and tracing and compiling
the JIT's kernels are left out. The sampler and the integrators are those that gave the least time x noise.
"""

from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np
from mitsuba_scene import describe, is_instanced, sensor
from noise import EXR_THREADS
from peer import clocks, images_wanted, peer_parser, report
from scene_file import Scene

VARIANTS = {"llvm": "llvm_ad_rgb", "scalar": "scalar_rgb"}


def fastest_variant(scene: Scene) -> str:
    """LLVM is up to three times as fast as scalar code, but that much slower among instances."""
    return "scalar" if any(is_instanced(*placed) for placed in scene.placements.items()) else "llvm"


def render(integrator: Any, scene: Any, camera: Any, seed: int) -> tuple[Any, np.ndarray]:
    """The JIT times its kernels by the wall clock alone, so their share of the CPU time is an estimate."""
    dr.kernel_history_clear()
    start = clocks()
    image = mi.Bitmap(integrator.render(scene, camera, seed))
    seconds = clocks() - start
    if kernels := dr.kernel_history():
        running = sum(kernel["execution_time"] for kernel in kernels) / 1000
        # Outside the kernels, one thread works.
        outside = seconds[0] - running
        seconds = np.array([running, seconds[1] * (1 - outside / (outside + running * dr.thread_count()))])
    return image, seconds


def main() -> None:
    parser = peer_parser(__doc__)
    parser.add_argument("--variant", choices=VARIANTS, help="without it, the faster one for the scene")
    options = parser.parse_args()
    source = Scene(options.scene)
    mi.set_variant(VARIANTS[options.variant or fastest_variant(source)])
    mi.set_log_level(mi.LogLevel.Error)
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    threads = options.threads or dr.thread_count()
    dr.set_thread_count(EXR_THREADS)
    kind = "volpathmis" if any(model.interior for model in source.placements) else "path"
    integrator = mi.load_dict({"type": kind, "max_depth": source.max_bounces + 2})
    description = describe(source)
    dr.set_thread_count(threads)
    start = clocks()
    scene = mi.load_dict(description)
    building = clocks() - start
    images = {}
    for samples, seed, path in images_wanted(options):
        camera = mi.load_dict(sensor(source.camera, options.size or source.size, samples))
        images[path], seconds = render(integrator, scene, camera, seed)
        report(f"Mitsuba {mi.__version__}", camera.sampler().sample_count(), building + seconds)
    dr.set_thread_count(EXR_THREADS)
    for path, image in images.items():
        image.write(path)


if __name__ == "__main__":
    main()
