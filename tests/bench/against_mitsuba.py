#!/usr/bin/env python3
"""Compare raysplit with Mitsuba 3 on white metal, glass, a spot light and a density grid.

    python3 -m venv ~/mitsuba && ~/mitsuba/bin/pip install mitsuba numpy
    ~/mitsuba/bin/python tests/bench/against_mitsuba.py [--render build/render] [CASE...]

Each case is one object that fills most of a small image. The figures are the difference of the images' means,
and the mean absolute difference over 4x4 blocks, as shares of Mitsuba's mean. Both must be within 2%.

Mitsuba's rough lobes scatter once and drop the rest of the light, which ours keep. So a rough case is also
rendered by Mitsuba in a white furnace, and is judged after dividing Mitsuba's blocks by what they keep there.
"""

import argparse
import math
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

mi.set_variant("scalar_rgb")
Transform = mi.ScalarTransform4f

SIZE, BLOCKS, TOLERANCE = 32, 4, 0.02
EYE, FOV, BOUNCES = (1.0, 1.5, 4.0), 14, 64


@dataclass
class Case:
    """One scene, in both renderers' words."""

    ours: str
    theirs: dict[str, Any]
    rough: bool = False


def grey(value: float) -> dict[str, Any]:
    return {"type": "rgb", "value": value}


def words(numbers: tuple[float, ...]) -> str:
    return " ".join(map(str, numbers))


def lit(ours: str, theirs: dict[str, Any], rough: bool = False) -> Case:
    """Adds a dim world and two glowing balls, whose reflections show the shape of a lobe."""
    ours += "[world]\ncolor=0.2\n[material glow]\nbase_color=0\nspecular=0\nemission=3\n"
    theirs["world"] = {"type": "constant", "radiance": grey(0.2)}
    for name, centre in ("key", (-2.0, 2.0, 1.5)), ("rim", (1.5, 0.5, -3.0)):
        ours += f"[object {name}]\nshape=sphere\nmaterial=glow\nscale=2.4\ntranslate={words(centre)}\n"
        theirs[name] = {
            "type": "sphere",
            "center": centre,
            "radius": 1.2,
            "bsdf": {"type": "diffuse", "reflectance": grey(0)},
            "emitter": {"type": "area", "radiance": grey(3)},
        }
    return Case(ours, theirs, rough)


def ball(key: str, smooth: dict[str, Any], roughness: float) -> Case:
    rough = {**smooth, "type": "rough" + smooth["type"], "distribution": "ggx", "alpha": roughness**2}
    return lit(
        f"[material it]\nbase_color=1\n{key}=1\nroughness={roughness}\n"
        "[object it]\nshape=sphere\nmaterial=it\n",
        {"it": {"type": "sphere", "radius": 0.5, "bsdf": rough if roughness else smooth}},
        roughness > 0,
    )


def spot(folder: Path) -> Case:
    """Mitsuba's spot fades linearly in the angle, so glTF's fade is given to it as a projected texture."""
    inner, outer, wide, position = 6.0, 16.0, 20.0, (0.5, 1.5, 0.3)
    slopes = ((np.arange(256) + 0.5) / 128 - 1) * math.tan(math.radians(wide))
    cosines = 1 / np.sqrt(1 + slopes[:, None] ** 2 + slopes[None, :] ** 2)
    cos_inner, cos_outer = math.cos(math.radians(inner)), math.cos(math.radians(outer))
    fade = np.clip((cosines - cos_outer) / (cos_inner - cos_outer), 0, 1) ** 2
    mi.Bitmap(fade.astype(np.float32)).write(str(folder / "fade.exr"))
    return Case(
        "[material it]\nbase_color=0.8\nspecular=0\n[object floor]\nshape=quad\nmaterial=it\nscale=8\n"
        "[object block]\nshape=cube\nmaterial=it\nscale=0.2\ntranslate=0 0.11 0\n"
        f"[light spot]\ntype=spot\nposition={words(position)}\nlook_at=0 0 0\nintensity=10\n"
        f"inner_angle={inner}\nouter_angle={outer}\n",
        {
            "it": {"type": "diffuse", "reflectance": grey(0.8)},
            "floor": {
                "type": "rectangle",
                "to_world": Transform().rotate((1, 0, 0), -90).scale(4),
                "bsdf": {"type": "ref", "id": "it"},
            },
            "block": {
                "type": "cube",
                "to_world": Transform().translate((0, 0.11, 0)).scale(0.1),
                "bsdf": {"type": "ref", "id": "it"},
            },
            "spot": {
                "type": "spot",
                "to_world": Transform().look_at(position, (0, 0, 0), (0, 0, 1)),
                "intensity": grey(10),
                "cutoff_angle": wide,
                "beam_width": wide - 1,
                "texture": {"type": "bitmap", "filename": str(folder / "fade.exr"), "raw": True},
            },
        },
    )


def grid(folder: Path) -> Case:
    """A lopsided cloud, on a grid whose three sides differ."""
    z, y, x = np.meshgrid(*((np.arange(count) + 0.5) / count - 0.5 for count in (10, 12, 16)), indexing="ij")
    lumps = 1.1 + np.sin(9 * x + 5 * y + 1) * np.cos(7 * z + 2)
    cloud = lumps * np.clip(1 - 5 * (x**2 + y**2 + z**2), 0, 1)
    mi.VolumeGrid(cloud[..., None].astype(np.float32)).write(str(folder / "cloud.vol"))
    density = {
        "type": "gridvolume",
        "filename": str(folder / "cloud.vol"),
        "to_world": Transform().translate((-0.5, -0.5, -0.5)),
    }
    medium = {
        "type": "heterogeneous",
        "sigma_t": density,
        "scale": 8.0,
        "albedo": 0.75,
        "phase": {"type": "hg", "g": 0.4},
    }
    box = {"type": "cube", "to_world": Transform().scale(0.5)}
    return lit(
        "[volume cloud]\nabsorption=2\nscattering=6\nanisotropy=0.4\ngrid=cloud.vol\n"
        "[object it]\nshape=cube\nmaterial=none\ninterior=cloud\n",
        {"it": {**box, "bsdf": {"type": "null"}, "interior": medium}},
    )


def all_cases(folder: Path) -> dict[str, Case]:
    metal = {"type": "conductor", "material": "none"}
    glass = {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1.0}
    steps = 0, 0.1, 0.2, 0.3
    return {
        **{f"metal-{roughness}": ball("metallic", metal, roughness) for roughness in steps},
        **{f"glass-{roughness}": ball("transmission", glass, roughness) for roughness in steps},
        "spot": spot(folder),
        "grid": grid(folder),
    }


def render_ours(case: Case, options: argparse.Namespace, folder: Path) -> np.ndarray:
    scene, image = folder / "scene.ini", folder / "ours.exr"
    scene.write_text(
        f"[render]\nwidth={SIZE}\nheight={SIZE}\nsamples={options.samples}\nmax_bounces={BOUNCES}\n"
        "[film]\nfilter=box\nprecision=float\n"
        f"[camera]\nposition={words(EYE)}\nlook_at=0 0 0\nfov={FOV}\n{case.ours}"
    )
    done = subprocess.run([options.render, scene, "-o", image], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return np.array(mi.Bitmap(str(image)))[..., :3]


def render_theirs(case: Case, options: argparse.Namespace) -> np.ndarray:
    sensor = {
        "type": "perspective",
        "fov": FOV,
        "to_world": Transform().look_at(EYE, (0, 0, 0), (0, 1, 0)),
        "film": {"type": "hdrfilm", "width": SIZE, "height": SIZE, "rfilter": {"type": "box"}},
    }
    integrator = {"type": "volpath" if "[volume" in case.ours else "path", "max_depth": BOUNCES + 2}
    scene = mi.load_dict({"type": "scene", "sensor": sensor, "integrator": integrator, **case.theirs})
    return np.array(mi.render(scene, spp=options.samples))


def block_means(image: np.ndarray) -> np.ndarray:
    return image.reshape(BLOCKS, SIZE // BLOCKS, BLOCKS, SIZE // BLOCKS, 3).mean((1, 3, 4))


def difference(ours: np.ndarray, theirs: np.ndarray) -> float:
    """It is never below the difference of the means."""
    return float(np.abs(ours - theirs).mean() / theirs.mean())


def figures(ours: np.ndarray, theirs: np.ndarray) -> str:
    return f"mean {ours.mean() / theirs.mean() - 1:+.2%}, blocks {difference(ours, theirs):.2%}"


def compare(name: str, case: Case, options: argparse.Namespace, folder: Path) -> float:
    """Prints the figures, and returns the one that is judged."""
    ours = block_means(render_ours(case, options, folder))
    theirs = block_means(render_theirs(case, options))
    line = f"{name:10} {figures(ours, theirs)}"
    if case.rough:
        furnace = Case("", {"it": case.theirs["it"], "world": {"type": "constant"}})
        kept = block_means(render_theirs(furnace, options))
        theirs /= kept
        line += f"; Mitsuba loses {1 - kept.mean():.2%} in a furnace; without that: {figures(ours, theirs)}"
    print(line, flush=True)
    return float(np.nan_to_num(difference(ours, theirs), nan=math.inf))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", help="such as metal-0.2, spot or grid; default: all")
    parser.add_argument("--render", default="build/render")
    parser.add_argument("--samples", type=int, default=1024)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases = all_cases(Path(scratch))
        if unknown := set(options.cases) - set(cases):
            parser.error(f"no such case: {', '.join(unknown)}; there are {', '.join(cases)}")
        worst = max(compare(name, cases[name], options, Path(scratch)) for name in options.cases or cases)
    print(f"against Mitsuba {mi.__version__}: at worst {worst:.2%}")
    sys.exit(0 if worst <= TOLERANCE else 1)


if __name__ == "__main__":
    main()
