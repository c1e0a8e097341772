#!/usr/bin/env python3
"""Give a mesh a generated colour with detail down to single voxels, to measure large octrees with.

Reads a binary PLY of float positions and triangles, such as the Stanford bunny, and writes another with
vertex colours, and beside it a tiled texture of glazed pebbles with grain in every texel.
"""

import argparse
import re
import struct
import zlib
from pathlib import Path

import numpy as np

SIDE, PEBBLES = 2048, 12
GLAZES = np.array([(30, 95, 150), (45, 160, 170), (240, 232, 210), (235, 175, 70), (195, 85, 50)])


def read_mesh(path: Path) -> tuple[np.ndarray, np.ndarray]:
    header, data = path.read_bytes().split(b"end_header\n", 1)
    if b"binary_little_endian" not in header or header.count(b"property") != 4:
        raise SystemExit(f"{path}: not a little-endian PLY with only positions and triangles")
    vertex_count, face_count = (int(count) for count in re.findall(rb"element \w+ (\d+)", header))
    positions = np.frombuffer(data, "(3,)<f4", vertex_count)
    return positions, np.frombuffer(data, "u1, (3,)<i4", face_count, positions.nbytes)["f1"]


def noise(random: np.random.Generator, exponent: float) -> np.ndarray:
    """Repeats at the edges, has a deviation of 1, and falls off as the frequency to this power."""
    frequency = np.hypot(np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE)) + 8 / SIDE
    values = np.fft.irfft2(np.fft.rfft2(random.normal(size=(SIDE, SIDE))) / frequency**exponent)
    return (values / values.std()).astype(np.float32)


def make_texture(random: np.random.Generator) -> np.ndarray:
    """Voronoi cells, each with its own tint, between dark joints."""
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32) * (PEBBLES / SIDE)
    row, column = y.astype(int), x.astype(int)
    centres = random.uniform(0.1, 0.9, (PEBBLES, PEBBLES, 2)).astype(np.float32)
    nearest, second, owner = np.full_like(x, 9), np.full_like(x, 9), np.zeros_like(row)
    for down in (-1, 0, 1):
        for across in (-1, 0, 1):
            j, i = (row + down) % PEBBLES, (column + across) % PEBBLES
            distance = np.hypot(row + down + centres[j, i, 0] - y, column + across + centres[j, i, 1] - x)
            second = np.minimum(second, np.maximum(nearest, distance))
            owner = np.where(distance < nearest, j * PEBBLES + i, owner)
            nearest = np.minimum(nearest, distance)
    tints = random.uniform(185, 240, (PEBBLES**2, 1)) + random.normal(0, 7, (PEBBLES**2, 3))
    pebble = np.clip((second - nearest + 0.012 * noise(random, 1.5)) / 0.03 - 1.5, 0, 1)[..., None]
    color = 85 + pebble * (tints[owner] - 85) + 10 * noise(random, 0.9)[..., None]
    color += noise(random, 0.9)[..., None] * np.array([4, 0, -4]) + random.normal(0, 1.5, color.shape)
    return np.clip(color + 0.5, 0, 255).astype(np.uint8)


def write_png(path: Path, pixels: np.ndarray) -> None:
    def chunk(name: bytes, content: bytes) -> bytes:
        checksum = zlib.crc32(name + content)
        return struct.pack(">I", len(content)) + name + content + struct.pack(">I", checksum)

    rows = np.pad(pixels.reshape(SIDE, -1), ((0, 0), (1, 0))).tobytes()
    header = struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def glaze(random: np.random.Generator, unit: np.ndarray) -> np.ndarray:
    """Bands of colour that wind over the shape."""
    waves = np.sin(unit @ random.normal(0, 7, (3, 12)) + random.uniform(0, 7, 12)).sum(axis=1)
    phase = (0.5 + 0.5 * np.sin(9 * unit[:, 1] + 0.55 * waves)) * (len(GLAZES) - 1)
    return np.stack([np.interp(phase, range(len(GLAZES)), channel) for channel in GLAZES.T], axis=1)


def project(unit: np.ndarray, triangles: np.ndarray, tiles: float) -> np.ndarray:
    """Texture coordinates for each corner, seen along the axis nearest to its triangle's normal."""
    corners = unit[triangles]
    axis = np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).argmax(axis=1)
    others = (axis[:, None, None] + np.array([1, 2])) % 3
    return np.take_along_axis(corners, others, axis=2).reshape(-1, 6) * tiles


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mesh", type=Path)
    parser.add_argument("output", type=Path, help="a .ply; the texture gets the same name with .png")
    parser.add_argument("--resolution", type=int, default=24576, help="at which a texel is a voxel")
    options = parser.parse_args()
    random = np.random.default_rng(1)
    positions, triangles = read_mesh(options.mesh)
    unit = (positions - positions.min(axis=0)) / np.ptp(positions, axis=0).max()
    texture = options.output.with_suffix(".png")
    write_png(texture, make_texture(random))
    vertices = np.zeros(len(positions), "(3,)<f4, (3,)u1")
    faces = np.zeros(len(triangles), "u1, (3,)<i4, u1, (6,)<f4")
    vertices["f0"], vertices["f1"] = positions, glaze(random, unit)
    faces["f0"], faces["f1"], faces["f2"] = 3, triangles, 6
    faces["f3"] = project(unit, triangles, options.resolution / SIDE)
    header = [
        "ply",
        "format binary_little_endian 1.0",
        f"comment TextureFile {texture.name}",
        f"element vertex {len(vertices)}",
        *(f"property float {name}" for name in "xyz"),
        *(f"property uchar {name}" for name in ("red", "green", "blue")),
        f"element face {len(faces)}",
        "property list uchar int vertex_indices",
        "property list uchar float texcoord",
        "end_header\n",
    ]
    options.output.write_bytes("\n".join(header).encode() + vertices.tobytes() + faces.tobytes())


if __name__ == "__main__":
    main()
