"""Writes the benchmark's scenes: make_scenes.py FOLDER [NAME...]

The furnished rooms are in make_rooms.py. Each scene here tests one thing, and every peer can render it exactly.
"""

import sys
from pathlib import Path

import make_assets
import numpy as np
from make_rooms import ROOMS
from scene_writer import Writer


def alcove(scene: Writer, lamp_width: float, radiance: float) -> None:
    """A room 3 wide, open toward the camera, whose lamp has its back hidden."""
    scene.section("camera", position=(0, 1.1, 3.9), look_at=(0, 1, 0), fov=36)
    plaster = scene.matte(0.75)
    scene.put("quad", plaster, 3)
    scene.put("quad", plaster, 3, (0, 2, 0), (180, 0, 0))
    scene.put("quad", plaster, (3, 1, 2), (0, 1, -1.5), (90, 0, 0))
    scene.put("quad", scene.matte((0.7, 0.3, 0.08)), (2, 1, 3), (-1.5, 1, 0), (0, 0, -90))
    scene.put("quad", scene.matte((0.1, 0.25, 0.6)), (2, 1, 3), (1.5, 1, 0), (0, 0, 90))
    scene.put("quad", scene.matte(0, emission=radiance), lamp_width, (0, 1.996, -0.2), (180, 0, 0))
    scene.put("quad", scene.matte(0), lamp_width + 0.1, (0, 1.998, -0.2), (180, 0, 0))


def room(scene: Writer) -> None:
    """Diffuse interreflection under one small lamp."""
    alcove(scene, 0.5, 25)
    for step in range(4):
        height = 0.3 * (step + 1)
        at = 0.8 - 0.55 * step, height / 2 + 0.001, 0.5 - 0.45 * step
        scene.put("cube", scene.matte(0.7), (0.45, height, 0.45), at, (0, 20 * step + 15, 0))


def caustics(scene: Writer) -> None:
    """Glass and polished metal under a broad lamp."""
    alcove(scene, 1.2, 5)
    scene.put("sphere", scene.glass(1.5), 0.9, (-0.6, 0.47, 0.3))
    scene.put("sphere", scene.metal(0.12), 1, (0.65, 0.51, -0.5))
    scene.put("cube", scene.glass(1.4), 0.35, (0.45, 0.18, 0.8), (0, 35, 0))


def statue(scene: Writer) -> None:
    """A smooth mesh on a texture, lit by an image of the sky."""
    scene.section("camera", position=(1.2, 1.6, 3.4), look_at=(0, 0.75, 0), fov=38)
    scene.section("world", image=scene.asset("sky.hdr", make_assets.write_sky))
    scene.put("quad", scene.patterned(0), 6)
    scene.put(scene.asset("knot.ply", make_assets.write_knot), scene.matte((0.75, 0.7, 0.6)), 1.6, smooth="true")


def crowd(scene: Writer) -> None:
    """400 instances, 28 million triangles in all, with depth of field."""
    scene.section("camera", position=(1, 4.5, 5), look_at=(0, 0, -3), fov=40, aperture_radius=0.05)
    scene.daylight((1, -0.8, -0.6))
    scene.put("quad", scene.matte((0.3, 0.35, 0.2)), 120)
    knot = scene.asset("knot.ply", make_assets.write_knot)
    coats = [scene.matte(scene.random.uniform(0.15, 0.7, 3)) for _ in range(5)]
    for row, column in np.ndindex(20, 20):
        size, turn = scene.random.uniform((0.7, 0), (1.2, 360))
        at = 1.4 * column - 13.3, 0, 1 - 1.4 * row
        scene.put(knot, scene.random.choice(coats), size, at, (0, turn, 0), smooth="true")


def lanterns(scene: Writer) -> None:
    """256 small emitters among walls."""
    scene.section("camera", position=(-4, 8, 3), look_at=(0, 0, -7), fov=44)
    scene.put("quad", scene.matte(0.55), 120)
    stones = [scene.matte(scene.random.uniform(0.3, 0.8, 3)) for _ in range(12)]
    glows = [scene.matte(0, emission=scene.random.uniform(8, 70, 3)) for _ in range(12)]
    for row, column in np.ndindex(16, 16):
        x, z = 2 * column - 15, -2 * row
        scene.put(
            "cube", scene.random.choice(stones), (1, 1.2, 0.25), (x, 0.59, z), (0, scene.random.uniform(0, 180), 0)
        )
        at = scene.random.uniform((x + 0.7, 0.4, z + 0.7), (x + 1.3, 1.6, z + 1.3))
        scene.put("cube", scene.random.choice(glows), 0.09, at)


def mist(scene: Writer) -> None:
    """Shafts of light in a coloured medium, under a point lamp."""
    scene.section("camera", position=(1, 1.8, 6), look_at=(0, 1.1, 0), fov=35)
    scene.section("world", color=0.02)
    scene.named("light", type="point", position=(-0.4, 3.2, -0.3), intensity=30)
    scene.put("quad", scene.matte(0.45), 40)
    haze = scene.named("volume", absorption=(0.02, 0.05, 0.1), scattering=(0.7, 0.55, 0.4), anisotropy=0.3)
    scene.put("cube", "none", (3.6, 2.4, 2.4), (0, 1.22, 0), interior=haze)
    timber = scene.matte((0.3, 0.5, 0.7))
    for slat in range(4):
        scene.put("cube", timber, (0.3, 0.08, 2), (0.6 * slat - 0.9, 1.9, 0))


def town(scene: Writer) -> None:
    """A voxel model under sun and sky."""
    scene.section("camera", position=(11, 10, 13), look_at=(0, 1.8, 0), fov=36)
    scene.daylight((-0.9, -1, 0.2))
    scene.put("quad", scene.matte(0.35), 200, (0, -0.01, 0))
    scene.put(scene.asset("town.vox", make_assets.write_town), scene.matte(1), 0.1, (0, 3.2, 0))


def window(scene: Writer) -> None:
    """A closed room, lit by sun and sky through one window."""
    scene.section("camera", position=(1.6, 1.4, 2.3), look_at=(-0.8, 1, -0.8), fov=55)
    scene.daylight((1, -0.75, 0.25), gain=6)
    plaster, wood = scene.matte((0.75, 0.73, 0.68)), scene.matte((0.45, 0.28, 0.14))
    scene.block(scene.patterned(1), (-2.3, -0.2, -2.8), (2.3, 0, 2.8))
    scene.block(plaster, (-2.3, 2.6, -2.8), (2.3, 2.8, 2.8))
    scene.block(plaster, (2, -0.1, -2.75), (2.2, 2.7, 2.75))
    for z in -2.7, 2.5:
        scene.block(plaster, (-2.25, -0.11, z), (2.25, 2.71, z + 0.2))
    for near, far in (-2.6, -1.4), (0.2, 2.6):
        scene.block(plaster, (-2.2, -0.1, near), (-2, 2.7, far))
    for low, high in (-0.12, 0.9), (2.1, 2.72):
        scene.block(plaster, (-2.21, low, -1.45), (-1.99, high, 0.25))
    scene.block(wood, (-2.13, 0.85, -0.63), (-2.07, 2.15, -0.57))
    scene.block(wood, (-2.12, 1.6, -1.45), (-2.08, 1.65, 0.25))
    scene.block(wood, (-0.7, 0.7, -1.9), (0.9, 0.76, -1))
    for x, z in np.ndindex(2, 2):
        scene.put("cube", wood, (0.07, 0.72, 0.07), (1.4 * x - 0.6, 0.35, 0.7 * z - 1.8))
    knot = scene.asset("knot.ply", make_assets.write_knot)
    scene.put(knot, scene.matte((0.2, 0.45, 0.6)), 0.6, (0, 0.76, -1.4), smooth="true")


def materials(scene: Writer) -> None:
    """400 materials: 320 with a texture each, 40 metals and 40 glasses."""
    scene.section("camera", position=(0, 11, 13), look_at=(0, 0, 1.5), fov=42)
    scene.daylight((0.7, -1, -0.4))
    scene.put("quad", scene.matte(0.5), 100)
    for place, number in enumerate(scene.random.permutation(400)):
        at, turn = (place % 20 - 9.5, 0.41, place // 20 - 11), (0, scene.random.uniform(0, 90), 0)
        if number < 320:
            scene.put("cube", scene.patterned(number), (0.65, 0.8, 0.65), at, turn)
        elif number < 360:
            scene.put("sphere", scene.metal(scene.random.uniform(0.1, 0.2)), 0.8, at)
        else:
            scene.put("sphere", scene.glass(scene.random.uniform(1.3, 1.7)), 0.8, at)


def terrain(scene: Writer) -> None:
    """One mesh of 10 million triangles."""
    scene.section("camera", position=(0, 3.4, 4.6), look_at=(0, 0, 0.6), fov=40)
    scene.daylight((1, -0.5, 0.3))
    scene.put(scene.asset("terrain.ply", make_assets.write_terrain), scene.matte((0.55, 0.45, 0.35)), 1)


SCENES = {
    make.__name__: make
    for make in (*ROOMS, room, caustics, statue, crowd, lanterns, mist, town, window, materials, terrain)
}


def write_scene(name: str, folder: Path) -> Path:
    scene, path = Writer(folder), folder / f"{name}.ini"
    folder.mkdir(parents=True, exist_ok=True)
    SCENES[name](scene)
    path.write_text(f"# {SCENES[name].__doc__}\n\n" + "\n".join(scene.sections.values()))
    return path


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-") or not set(sys.argv[2:]) <= SCENES.keys():
        sys.exit(f"{__doc__}The names are: {' '.join(SCENES)}")
    for wanted in sys.argv[2:] or SCENES:
        print(write_scene(wanted, Path(sys.argv[1])))
