"""Furnished rooms that are as hard to render as those that artists make, as most of their noise is indirect light.

All have the same furniture, of over 200,000 triangles, with textures, gloss, metal, glass and a mirror. They differ
in how the light gets in. A room reaches from -2 to 2 in x and from -3 to 3 in z, and is 2.7 high.
"""

import make_assets
import numpy as np
from scene_writer import Writer

HEIGHT, WALL = 2.7, 0.2
Span = tuple[float, float]


def shell(scene: Writer, openings: list[Span], sill: float, lintel: float) -> str:
    """Closes the room but for openings in the wall at -X, which are given in rising z. Returns the walls' material."""
    scene.section("render", width=240, height=180, samples=256, max_bounces=12)
    plaster = scene.matte((0.8, 0.78, 0.73))
    scene.block(scene.glossy(1, 0.25, base_color_texture=scene.pattern(1)), (-2.2, -WALL, -3.2), (2.2, 0, 3.2))
    scene.block(plaster, (-2.2, HEIGHT, -3.2), (2.2, HEIGHT + WALL, 3.2))
    scene.block(plaster, (2, 0, -3.2), (2 + WALL, HEIGHT, 3.2))
    for z in -3 - WALL, 3:
        scene.block(plaster, (-2, 0, z), (2, HEIGHT, z + WALL))
    for start, end in np.reshape([-3.2, *np.ravel(openings), 3.2], (-1, 2)):
        scene.block(plaster, (-2 - WALL, 0, start), (-2, HEIGHT, end))
    for start, end in openings:
        for low, high in (0, sill), (lintel, HEIGHT):
            if low < high:
                scene.block(plaster, (-2 - WALL, low, start), (-2, high, end))
    return plaster


def bookcase(scene: Writer, wood: str) -> None:
    covers = [scene.glossy(scene.random.uniform(0.05, 0.6, 3), 0.4) for _ in range(8)]
    for x in 0.5, 1.8:
        scene.block(wood, (x, 0, -2.99), (x + 0.04, 2.1, -2.65))
    for shelf in 0.1 + 0.39 * np.arange(6):
        scene.block(wood, (0.54, shelf - 0.03, -2.99), (1.8, shelf, -2.66))
    for shelf, book in np.ndindex(5, 22):
        size = scene.random.uniform((0.03, 0.18, 0.15), (0.05, 0.32, 0.24))
        at = 0.6 + 0.054 * book, 0.101 + 0.39 * shelf + size[1] / 2, -2.82
        scene.put("cube", scene.random.choice(covers), size, at)


def table(scene: Writer, wood: str) -> None:
    scene.block(wood, (-0.6, 0.45, -1.5), (0.5, 0.5, -0.5))
    steel = scene.metal(0.3, 0.7)
    for x, z in np.ndindex(2, 2):
        scene.put("cube", steel, (0.04, 0.45, 0.04), (x - 0.55, 0.225, 0.9 * z - 1.45))
    knot = scene.asset("knot.ply", make_assets.write_knot)
    scene.put(knot, scene.metal(0.2, (0.9, 0.65, 0.3)), 0.45, (-0.2, 0.5, -1.15), (0, 20, 0), smooth="true")
    scene.put("sphere", scene.glass(1.5), 0.18, (0.25, 0.591, -0.75))


def sofa(scene: Writer) -> None:
    leather = scene.glossy((0.35, 0.12, 0.07), 0.45)
    scene.block(leather, (1.1, 0.05, -1.9), (1.75, 0.42, 0.1))
    scene.block(leather, (1.75, 0.05, -1.9), (1.97, 0.9, 0.1))
    for z in -2.08, 0.1:
        scene.block(leather, (1.08, 0.001, z), (1.97, 0.62, z + 0.18))
    for cushion in range(3):
        scene.put("sphere", scene.patterned(5 + cushion), (0.2, 0.45, 0.55), (1.62, 0.63, 0.62 * cushion - 1.5))


def furnish(scene: Writer) -> None:
    wood = scene.glossy((0.4, 0.22, 0.1), 0.2)
    bookcase(scene, wood)
    table(scene, wood)
    sofa(scene)
    scene.put(scene.asset("rug.ply", make_assets.write_rug), scene.patterned(2), 2.2, (-0.1, 0, -0.9))
    curtain = scene.asset("curtain.ply", make_assets.write_curtain)
    scene.put(curtain, scene.patterned(3), (0.8, 2.5, 1), (-1.55, 0.1, -2.88), smooth="true")
    scene.put("sphere", scene.glossy(0.8, 0), 0.4, (-1.4, 0.19, -2.3))
    plant = scene.asset("plant.ply", make_assets.write_plant)
    scene.put(plant, scene.glossy((0.08, 0.3, 0.06), 0.35), 1.1, (-1.4, 0.35, -2.3), smooth="true")
    scene.block(wood, (-0.95, 0.75, -2.999), (0.25, 2.25, -2.97))
    scene.put("quad", scene.metal(0, 0.9), (1.1, 1, 1.4), (-0.35, 1.5, -2.965), (90, 0, 0))
    scene.block(scene.patterned(4), (1.97, 1.3, -1.6), (1.999, 2.1, -0.3))


def cottage(scene: Writer) -> None:
    """A furnished room, lit by an image of the sky through three small windows."""
    scene.section("camera", position=(-0.9, 1.4, 2.5), look_at=(0.1, 1.1, -2), fov=50)
    scene.section("world", image=scene.asset("sky.hdr", make_assets.write_sky), strength=6)
    shell(scene, [(z, z + 0.8) for z in (-1.9, -0.3, 1.3)], 1.1, 2)
    furnish(scene)


def blinds(scene: Writer) -> None:
    """A furnished room, lit by the patches of sun that pass a Venetian blind."""
    scene.section("camera", position=(1.2, 1.4, 2.4), look_at=(-0.5, 1.05, -2), fov=50)
    scene.section("world", color=(1.2, 1.6, 2.2))
    scene.named("light", type="sun", direction=(1, -0.55, -0.25), irradiance=(30, 25, 19), angle=1)
    shell(scene, [(-1.8, 1.2)], 0.8, 2.3)
    slat = scene.glossy(0.75, 0.4)
    for height in 0.83 + 0.06 * np.arange(25):
        scene.put("cube", slat, (0.06, 0.003, 2.98), (-2.06, height, -0.3), (0, 0, 8))
    furnish(scene)


def stairs(scene: Writer) -> None:
    """A furnished room, lit through a doorway by a lamp that is hidden up a flight of stairs."""
    scene.section("camera", position=(1.4, 1.4, 2.2), look_at=(-1, 1.15, -1.6), fov=50)
    plaster = shell(scene, [(-1.9, 0.5)], 0, 2.3)
    # The stairwell runs along the outside of the room, and rises toward -Z.
    scene.block(plaster, (-3.6, 0, -3.2), (-3.4, 4.6, 1))
    scene.block(plaster, (-2.2, HEIGHT + WALL, -3.2), (-2, 4.6, 1))
    for z in -3.2, 0.8:
        scene.block(plaster, (-3.4, 0, z), (-2.2, 4.6, z + WALL))
    for y in -WALL, 4.6:
        scene.block(plaster, (-3.6, y, -3.2), (-2.2, y + WALL, 1))
    tread = scene.glossy((0.55, 0.38, 0.22), 0.3)
    for step in range(11):
        scene.block(tread, (-3.4, 0, -0.25 * (step + 2)), (-2.2, 0.18 * (step + 1), -0.25 * (step + 1)))
    scene.put("cube", scene.matte(0, emission=(30, 26, 20)), (0.7, 0.1, 0.9), (-2.8, 3.2, -1.2))
    furnish(scene)


ROOMS = cottage, blinds, stairs
