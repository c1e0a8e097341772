"""Writes the meshes, voxels and images that the generated scenes use."""

import struct
from pathlib import Path

import mitsuba as mi
import numpy as np
from meshes import Mesh, grid_triangles, write_ply

TURN = 2 * np.pi

mi.set_variant("scalar_rgb")


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def waves(x: np.ndarray, y: np.ndarray, octaves: int, random: np.random.Generator) -> np.ndarray:
    """Fractal relief, roughly within -1 to 1, whose broadest hills are about 1 apart."""
    total = np.zeros(np.broadcast(x, y).shape, np.float32)
    for octave in range(octaves):
        angle, first, second = random.uniform(0, TURN, 3).tolist()
        along, across = (TURN * 1.9**octave * f(angle, dtype=np.float32) for f in (np.cos, np.sin))
        total += np.sin(along * x + across * y + first) * np.sin(along * y - across * x + second) * 0.55 ** (octave + 1)
    return total


def write_knot(path: Path) -> None:
    """A ribbed trefoil of 69,120 triangles, 1 high, that stands on the origin."""
    along, around = np.arange(720) * TURN / 720, np.arange(48)[:, None] * TURN / 48
    radius = 2 + np.cos(3 * along)
    spine = np.stack([radius * np.cos(2 * along), radius * np.sin(2 * along), 1.3 * np.sin(3 * along)], -1)
    tangent = np.roll(spine, -1, 0) - np.roll(spine, 1, 0)
    side = unit(np.cross(tangent, (0, 0, 1)))
    ring = np.cos(around)[..., None] * side + np.sin(around)[..., None] * unit(np.cross(side, tangent))
    thickness = 0.72 + 0.04 * np.sin(45 * along + 3 * around)
    points = (spine + ring * thickness[..., None]).reshape(-1, 3)
    points[:, 1] -= points[:, 1].min()
    write_ply(path, Mesh(points / points[:, 1].max(), grid_triangles(48, 720, closed=True)))


def write_terrain(path: Path) -> None:
    """Exactly 10 million triangles, over 10 by 8."""
    x, z = np.meshgrid(np.linspace(-5, 5, 2501, dtype=np.float32), np.linspace(4, -4, 2001, dtype=np.float32))
    height = waves(x / 5, z / 5, 10, np.random.default_rng(1))
    write_ply(path, Mesh(np.stack([x, height, z], -1).reshape(-1, 3), grid_triangles(*x.shape)))


def sheet(x: np.ndarray, y: np.ndarray, z: np.ndarray) -> Mesh:
    """A grid of points, with a texture stretched once over it."""
    rows, columns = x.shape
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), -1)
    return Mesh(np.stack([x, y, z], -1).reshape(-1, 3), grid_triangles(rows, columns), uvs.reshape(-1, 2))


def write_curtain(path: Path) -> None:
    """Pleats of 48,000 triangles that face +Z, 1 wide and 1 high, with the middle of their hem on the origin."""
    x, y = np.meshgrid(np.linspace(-0.5, 0.5, 301), np.linspace(0, 1, 81))
    sway = 2 * waves(x, y / 2, 3, np.random.default_rng(4))
    write_ply(path, sheet(x, y, (0.06 - 0.03 * y) * np.sin(9 * TURN * x + sway)))


def write_rug(path: Path) -> None:
    """A tufted square of 80,000 triangles, 1 wide, that lies on the origin."""
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, 201), np.linspace(0.5, -0.5, 201))
    write_ply(path, sheet(x, np.random.default_rng(5).uniform(0.002, 0.006, x.shape), z))


def write_plant(path: Path) -> None:
    """A bush of 900 curled leaves and 28,800 triangles, about 1 high, that grows from the origin."""
    random = np.random.default_rng(6)
    across, along = np.meshgrid(np.linspace(-1, 1, 3), np.linspace(0, 1, 9))
    width = 0.02 * across * np.sin(np.pi * (0.05 + 0.9 * along))
    leaf = sheet(width, 0.4 * np.abs(width) - 0.04 * along**2, 0.12 * along)
    leaves = []
    for height, spread, angle in random.uniform(0, (1, 1, TURN), (900, 3)):
        outward = unit(np.array([np.cos(angle), random.uniform(-0.3, 1), np.sin(angle)]))
        side = unit(np.cross((0, 1, 0), outward))
        stem = (0, 0.9 * height, 0) + 0.25 * spread * np.sin(2.6 * height) * outward
        leaves.append(stem + leaf.points @ np.array([side, np.cross(outward, side), outward]))
    triangles = leaf.triangles + len(leaf.points) * np.arange(len(leaves))[:, None, None]
    write_ply(path, Mesh(np.concatenate(leaves), triangles.reshape(-1, 3)))


def write_town(path: Path) -> None:
    """A MagicaVoxel model of 96 x 96 x 64: towers with open storeys, on a slab."""
    random, cells = np.random.default_rng(2), np.zeros((96, 96, 64), np.uint8)
    cells[..., :2] = 1
    for x in range(3, 90, 18):
        for y in range(3, 90, 18):
            width, depth, storeys = random.integers((8, 8, 2), (16, 16, 11))
            tower = cells[x : x + width, y : y + depth, 2 : 3 + 6 * storeys]
            i, j, k = np.indices(tower.shape)
            tower[(i % 3 == 0) & (j % 3 == 0)] = random.integers(2, 64)
            tower[k % 6 < 2] = random.integers(2, 64)
    where = np.argwhere(cells)
    voxels = np.column_stack([where, cells[tuple(where.T)]]).astype(np.uint8)
    palette = np.insert(random.integers(130, 230, (256, 3)), 3, 255, axis=1).astype(np.uint8)
    chunks = {
        b"SIZE": struct.pack("<3i", *cells.shape),
        b"XYZI": struct.pack("<i", len(voxels)) + voxels.tobytes(),
        b"RGBA": palette.tobytes(),
    }
    body = b"".join(struct.pack("<4s2i", name, len(data), 0) + data for name, data in chunks.items())
    path.write_bytes(struct.pack("<4si4s2i", b"VOX ", 150, b"MAIN", 0, len(body)) + body)


def write_sky(path: Path) -> None:
    """A latitude-longitude map with clouds and a small, low sun."""
    v, u = np.meshgrid((np.arange(512) + 0.5) / 512, (np.arange(1024) + 0.5) / 1024, indexing="ij")
    azimuth, height, spread = (u - 0.5) * TURN, np.cos(np.pi * v), np.sin(np.pi * v)
    directions = np.stack([spread * np.cos(azimuth), height, spread * np.sin(azimuth)], -1)
    overhead = directions / (np.abs(height) + 0.3)[..., None]
    cloud = np.clip(2 * waves(overhead[..., 0] / 2, overhead[..., 2] / 2, 6, np.random.default_rng(3)), 0, 1)
    sky = (0.2, 0.3, 0.55) + 0.5 * cloud[..., None] + 0.3 * spread[..., None] ** 16
    from_sun = np.arccos(np.clip(directions @ unit(np.array((-0.7, 0.45, 0.6))), -1, 1))
    sun = (2500 * np.exp(-((from_sun / 0.02) ** 2)) + 3 * np.exp(-from_sun / 0.15))[..., None] * (1, 0.85, 0.65)
    mi.Bitmap(np.where(height[..., None] > 0, sky + sun, (0.1, 0.12, 0.06)).astype(np.float32)).write(str(path))


def write_pattern(path: Path, seed: int) -> None:
    """256 x 256 texels of marbled stripes between two colours."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:256, :256].astype(np.float32) / 256
    across, down = random.integers(1, 7, 2)
    blend = 0.5 + 0.5 * np.sin(TURN * (across * x + down * y + waves(2 * x, 2 * y, 4, random)))
    dark, light = random.uniform(40, 170, 3), random.uniform(150, 235, 3)
    mi.Bitmap((dark + blend[..., None] * (light - dark)).astype(np.uint8)).write(str(path))
