"""USD's built-in solids as polygons. Each is a profile, turned about an axis."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

SEGMENTS = 96

# Gives an attribute of the prim by its name.
Get = Callable[[str], Any]

# A smooth part of a profile, from the bottom up. Each ring has a radius, a height and the normal in those terms.
Strip = list[tuple[float, float, float, float]]


class Shape(NamedTuple):
    points: np.ndarray
    normals: np.ndarray | None
    sizes: np.ndarray
    corners: np.ndarray


def along(axis: str, vectors: np.ndarray) -> np.ndarray:
    """Takes Z to the axis."""
    return np.roll(vectors, "ZXY".index(axis), -1)


def turn(axis: str, *strips: Strip) -> Shape:
    angles = np.arange(SEGMENTS) * math.tau / SEGMENTS
    spokes = np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1)
    rings = np.array([ring for strip in strips for ring in strip])[:, :, None, None]
    points, normals = (rings[:, i] * spokes + rings[:, i + 1] * (0, 0, 1) for i in (0, 2))
    normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-30)
    ends = np.cumsum([len(strip) for strip in strips])
    lower = np.setdiff1d(np.arange(len(rings)), ends - 1)[:, None] * SEGMENTS
    here, beside = lower + np.arange(SEGMENTS), lower + np.roll(np.arange(SEGMENTS), -1)
    quads = np.stack([here, beside, beside + SEGMENTS, here + SEGMENTS], 2)
    points, normals = (along(axis, each.reshape(-1, 3)) for each in (points, normals))
    return Shape(points, normals, np.full(here.size, 4), quads.ravel())


def capsule(axis: str, height: float, bottom: float, top: float) -> Shape:
    arc = [(math.sin(angle), math.cos(angle)) for angle in np.linspace(0, math.pi / 2, SEGMENTS // 4 + 1)]
    lower = [(bottom * out, -height / 2 - bottom * down, out, -down) for out, down in arc]
    upper = [(top * out, height / 2 + top * up, out, up) for out, up in reversed(arc)]
    return turn(axis, lower + upper[height == 0 :])


def cone(axis: str, height: float, bottom: float, top: float) -> Shape:
    low, high, slope = -height / 2, height / 2, (height, bottom - top)
    strips: list[Strip] = [[(0, low, 0, -1), (bottom, low, 0, -1)], [(bottom, low, *slope), (top, high, *slope)]]
    if top:
        strips.append([(top, high, 0, 1), (0, high, 0, 1)])
    return turn(axis, *strips)


def cube(get: Get) -> Shape:
    points = (np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * get("size")
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return Shape(points, None, np.full(6, 4), np.ravel(faces))


def plane(get: Get) -> Shape:
    """The width lies along X, or along Z if X is the normal."""
    axis, sides = get("axis"), [get("width"), get("length")]
    square = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)]) / 2
    points = along(axis, square * (*(sides if axis == "Z" else sides[::-1]), 0))
    return Shape(points, None, np.full(1, 4), np.arange(4))


SHAPES: dict[str, Callable[[Get], Shape]] = {
    "Cube": cube,
    "Plane": plane,
    "Sphere": lambda get: capsule("Z", 0, get("radius"), get("radius")),
    "Capsule": lambda get: capsule(*map(get, ("axis", "height", "radius", "radius"))),
    "Capsule_1": lambda get: capsule(*map(get, ("axis", "height", "radiusBottom", "radiusTop"))),
    "Cylinder": lambda get: cone(*map(get, ("axis", "height", "radius", "radius"))),
    "Cylinder_1": lambda get: cone(*map(get, ("axis", "height", "radiusBottom", "radiusTop"))),
    "Cone": lambda get: cone(get("axis"), get("height"), get("radius"), 0),
}
