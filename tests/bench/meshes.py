"""Triangles for the peers and the generated scenes: the built-in shapes, plain PLY files and voxel models."""

from __future__ import annotations

import re
import struct
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

PLY_HEADER = (
    "ply\nformat {} 1.0\nelement vertex {}\n{}element face {}\nproperty list uchar {} vertex_indices\nend_header\n"
)
PLY_BINARY = "binary_little_endian"
PLY_FACE = np.dtype([("count", "u1"), ("corners", "<3i4")])
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


@dataclass
class Mesh:
    """`uvs`, with v up, linear `colors` and `normals` are for each point."""

    points: np.ndarray
    triangles: np.ndarray
    uvs: np.ndarray | None = None
    colors: np.ndarray | None = None
    normals: np.ndarray | None = None


def grid_triangles(rows: int, columns: int, closed: bool = False) -> np.ndarray:
    """Covers rows x columns points, stored row by row. A closed grid wraps both ways."""
    index = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    if closed:
        index = np.pad(index, (0, 1), "wrap")
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def squares(points: np.ndarray) -> Mesh:
    """Takes four points to a face, anticlockwise from a texture's bottom left corner."""
    firsts = np.arange(0, len(points), 4)[:, None]
    return Mesh(points, (firsts + [0, 1, 2, 0, 2, 3]).reshape(-1, 3), np.tile(SQUARE, (len(firsts), 1)))


def unit_face(right: np.ndarray, up: np.ndarray) -> np.ndarray:
    return (SQUARE - 0.5) @ np.array([right, up])


def cube_faces() -> list[tuple[np.ndarray, np.ndarray]]:
    """The outward normal and the corners of each."""
    x, y, z = np.eye(3, dtype=int)
    frames = (-z, y), (z, y), (x, -z), (x, z), (x, y), (-x, y)
    return [(np.cross(right, up), unit_face(right, up) + np.cross(right, up) / 2) for right, up in frames]


def sphere(rings: int = 64) -> Mesh:
    v, u = np.meshgrid(np.linspace(0, 1, rings + 1), np.linspace(0, 1, 2 * rings + 1), indexing="ij")
    azimuth, elevation = (u - 0.5) * 2 * np.pi, (v - 0.5) * np.pi
    directions = [np.cos(elevation) * np.sin(azimuth), np.sin(elevation), np.cos(elevation) * np.cos(azimuth)]
    triangles = grid_triangles(*u.shape)
    at_pole = np.isin(v.ravel()[triangles], (0, 1)).sum(1) > 1
    return Mesh(np.stack(directions, -1).reshape(-1, 3) / 2, triangles[~at_pole], np.stack([u, v], -1).reshape(-1, 2))


def write_ply(path: Path, mesh: Mesh) -> None:
    faces = np.empty(len(mesh.triangles), PLY_FACE)
    faces["count"], faces["corners"] = 3, mesh.triangles
    names, vertices = ("xyz", mesh.points) if mesh.uvs is None else ("xyzst", np.hstack([mesh.points, mesh.uvs]))
    properties = "".join(f"property float {name}\n" for name in names)
    with path.open("wb") as file:
        file.write(PLY_HEADER.format(PLY_BINARY, len(vertices), properties, len(faces), "int").encode())
        vertices.astype("<f4").tofile(file)
        faces.tofile(file)


def read_ply(path: Path) -> Mesh:
    with path.open("rb") as file:
        header, end, _ = file.read(4096).partition(b"end_header\n")
        text = re.sub(r"comment .*\n", "", (header + end).decode("latin-1"))
        count, floats = r"(\d+)", r"((?:property float \w+\n){3,})"
        if not (found := re.fullmatch(PLY_HEADER.format(f"(ascii|{PLY_BINARY})", count, floats, count, "u?int"), text)):
            sys.exit(f"{path}: the peers take only ASCII or little-endian PLY of float properties and int faces")
        vertex_count, names, face_count = int(found[2]), found[3].split()[2::3], int(found[4])
        file.seek(len(header + end))
        if found[1] == PLY_BINARY:
            vertices = np.fromfile(file, f"<{len(names)}f4", vertex_count)
            faces = np.fromfile(file, PLY_FACE, face_count)
        else:
            lines = file.read().decode().splitlines()
            vertices = np.loadtxt(lines[:vertex_count], np.float32, ndmin=2)
            faces = np.loadtxt(lines[vertex_count:], PLY_FACE, usecols=range(4), ndmin=1)
    if (faces["count"] != 3).any():
        sys.exit(f"{path}: the peers take only triangles")
    if not re.fullmatch("x y z( nx ny nz)?( s t| u v)?", " ".join(names)):
        sys.exit(f"{path}: the peers take only positions, normals and texture coordinates, in that order")
    return Mesh(
        np.ascontiguousarray(vertices[:, :3]),
        np.ascontiguousarray(faces["corners"]),
        uvs=vertices[:, -2:] if names[-1] in ("t", "v") else None,
        normals=vertices[:, 3:6] if "nx" in names else None,
    )


def read_vox(path: Path) -> Mesh:
    """The exposed faces of a MagicaVoxel file's one model."""
    data, chunks, at = path.read_bytes(), dict[bytes, bytes](), 20
    while at < len(data):
        name, size = struct.unpack_from("<4si", data, at)
        if name == b"XYZI" and name in chunks:
            sys.exit(f"{path}: the peers take only one model")
        chunks[name] = data[at + 12 : at + 12 + size]
        at += 12 + size
    extent = np.frombuffer(chunks[b"SIZE"], "<i4")
    voxels = np.frombuffer(chunks[b"XYZI"][4:], "4u1").astype(int)
    palette = np.frombuffer(chunks[b"RGBA"], "4u1")[:, :3] / 255
    palette = np.where(palette <= 0.04045, palette / 12.92, ((palette + 0.055) / 1.055) ** 2.4)
    solid = np.zeros(extent + 2, bool)
    solid[tuple(voxels[:, :3].T + 1)] = True
    points, colors = [], []
    for normal, corners in cube_faces():
        exposed = voxels[~solid[tuple((voxels[:, :3] + normal).T + 1)]]
        points.append((exposed[:, None, :3] - extent // 2 + 0.5 + corners).reshape(-1, 3))
        colors.append(palette[exposed[:, 3] - 1].repeat(4, 0))
    mesh = squares(np.concatenate(points)[:, [0, 2, 1]] * (1, 1, -1))
    mesh.colors = np.concatenate(colors)
    return mesh


def load_mesh(source: str | Path) -> Mesh:
    if source == "quad":
        return squares(unit_face(np.array((1, 0, 0)), np.array((0, 0, -1))))
    if source == "cube":
        return squares(np.concatenate([corners for _, corners in cube_faces()]))
    if source == "sphere":
        return sphere()
    return read_vox(Path(source)) if Path(source).suffix == ".vox" else read_ply(Path(source))
