"""Gaussian splats as arrays, and in each format of file. It shares no code with the renderer's readers."""

import ctypes
import gzip
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
HARMONIC_ZERO = 0.5 / np.pi**0.5
RANGES = [
    f"{end}_{name}"
    for names in ("xyz", ("scale_x", "scale_y", "scale_z"), "rgb")
    for end in ("min", "max")
    for name in names
]
PACKED = ["packed_position", "packed_rotation", "packed_scale", "packed_color"]


@dataclass
class Splats:
    centres: Array  # (n, 3)
    deviations: Array  # (n, 3)
    rotations: Array  # (n, 4): w, x, y, z, of unit length
    opacities: Array  # (n,)
    colors: Array  # (n, 3), sRGB
    harmonics: Array  # (n, k, 3), from degree 1 up


def unit(rows: Array) -> Array:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def ball(count: int, degree: int, seed: int = 1) -> Splats:
    """Flat splats that cover the unit sphere some layers deep, in colours that vary over it and with the view."""
    numbers = np.random.default_rng(seed)
    normals = unit(numbers.normal(size=(count, 3)))
    x, y, z = normals.T
    size = 4 / count**0.5
    return Splats(
        normals * (1 + 0.2 * size * numbers.normal(size=(count, 1))),
        size * np.array([1, 0.5, 0.1]) * numbers.uniform(0.6, 1.4, (count, 3)),
        unit(np.stack([1 + z, -y, x, 0 * x], 1)),
        numbers.uniform(0.2, 0.95, count),
        0.5 + 0.3 * np.sin(5 * normals),
        0.15 * np.sin(np.arange(3 * degree * (degree + 2)) ** 2.0).reshape(-1, 3) * np.ones((count, 1, 1)),
    )


def scatter(count: int, degree: int) -> Splats:
    """Splats of all shapes and colours in the unit cube. Few overlap, so their centres give their order along a ray."""
    numbers = np.random.default_rng(count)
    return Splats(
        numbers.uniform(-0.9, 0.9, (count, 3)),
        np.exp(numbers.uniform(-4.5, -2.5, (count, 3))),
        unit(numbers.normal(size=(count, 4))),
        numbers.uniform(0.2, 0.95, count),
        numbers.uniform(0.1, 0.9, (count, 3)),
        numbers.uniform(-0.4, 0.4, (count, degree * (degree + 2), 3)),
    )


def ply(*elements: tuple[str, str, list[str], Array]) -> bytes:
    """Each element is its name, the type and names of its properties, and its rows."""
    header, body = "ply\nformat binary_little_endian 1.0\n", b""
    for element, kind, names, rows in elements:
        header += f"element {element} {len(rows)}\n" + "".join(f"property {kind} {name}\n" for name in names)
        body += np.asarray(rows, {"float": "<f4", "uint": "<u4", "uchar": "u1"}[kind]).tobytes()
    return (header + "end_header\n").encode() + body


def numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}_{i}" for i in range(count)]


def by_color(splats: Splats) -> Array:
    return splats.harmonics.transpose(0, 2, 1).reshape(len(splats.centres), -1)


def usual_ply(splats: Splats) -> bytes:
    rest, logits = by_color(splats), np.log(splats.opacities / (1 - splats.opacities))
    names = [*"xyz", *numbered("f_dc", 3), *numbered("f_rest", rest.shape[1]), "opacity"]
    columns = [splats.centres, (splats.colors - 0.5) / HARMONIC_ZERO, rest, logits[:, None]]
    rows = np.hstack([*columns, np.log(splats.deviations), 3 * splats.rotations])
    return ply(("vertex", "float", names + numbered("scale", 3) + numbered("rot", 4), rows))


def to_bytes(values: Array) -> Array:
    return np.clip(np.round(values), 0, 255).astype("u1")


def pack(shares: Array, widths: tuple[int, ...]) -> Array:
    words = np.zeros(len(shares), np.int64)
    for column, width in zip(shares.T, widths):
        words = words << width | np.round(column * (2**width - 1)).astype(np.int64)
    return words


def unpack(words: Array, widths: tuple[int, ...]) -> Array:
    shifts, fulls = sum(widths) - np.cumsum(widths), 2 ** np.array(widths) - 1
    return (words.astype(np.int64)[:, None] >> shifts & fulls) / fulls


def smallest_three(rotations: Array) -> tuple[Array, Array]:
    """The place of each quaternion's largest part, and the others once that is positive."""
    largest = np.abs(rotations).argmax(1)
    is_largest = np.arange(4) == largest[:, None]
    return largest, (rotations * np.sign(rotations[is_largest])[:, None])[~is_largest].reshape(-1, 3)


def with_largest(largest: Array, others: Array) -> Array:
    is_largest, rotations = np.arange(4) == largest[:, None], np.zeros((len(others), 4))
    rotations[~is_largest] = others.ravel()
    rotations[is_largest] = np.sqrt(np.maximum(1 - (others**2).sum(1), 0))
    return rotations


def compressed_ply(splats: Splats) -> bytes:
    values = np.stack([splats.centres, np.log(splats.deviations), splats.colors], 1)
    starts, chunk = np.arange(0, len(values), 256), np.arange(len(values)) // 256
    low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
    shares = (values - low[chunk]) / np.maximum(high - low, 1e-30)[chunk]
    largest, others = smallest_three(splats.rotations)
    words = [
        pack(shares[:, 0], (11, 10, 11)),
        largest << 30 | pack(others / 2**0.5 + 0.5, (10, 10, 10)),
        pack(shares[:, 1], (11, 10, 11)),
        pack(np.column_stack([shares[:, 2], splats.opacities]), (8, 8, 8, 8)),
    ]
    rest = by_color(splats)
    elements = [
        ("chunk", "float", RANGES, np.stack([low, high], 2).reshape(-1, 18)),
        ("vertex", "uint", PACKED, np.stack(words, 1)),
        ("sh", "uchar", numbered("f_rest", rest.shape[1]), np.floor((rest / 8 + 0.5) * 256)),
    ]
    return ply(*elements[: 3 if rest.size else 2])


def plain_splat(splats: Splats) -> bytes:
    floats = np.hstack([splats.centres, splats.deviations]).astype("<f4").view("u1")
    rest = np.column_stack([255 * splats.colors, 255 * splats.opacities, 128 * splats.rotations + 128])
    return bytes(np.hstack([floats, to_bytes(rest)]).tobytes())


def zstd(call: str, data: bytes, room: int) -> bytes:
    """`call` is "compress" or "decompress"."""
    function, out = getattr(ctypes.CDLL("libzstd.so.1"), "ZSTD_" + call), ctypes.create_string_buffer(room)
    function.restype = ctypes.c_size_t
    size = function(out, ctypes.c_size_t(room), data, ctypes.c_size_t(len(data)), 3)
    assert size <= room
    return out.raw[:size]


def spz(splats: Splats, version: int) -> bytes:
    rotations = np.roll(splats.rotations, -1, 1)
    largest, others = smallest_three(rotations)
    fields = (others < 0) << 9 | np.round(np.abs(others) * 2**0.5 * 511).astype(np.int64)
    attributes = [
        np.round(splats.centres * 4096).astype("<i4").view("u1").reshape(-1, 4)[:, :3],
        to_bytes(255 * splats.opacities),
        to_bytes(255 * (0.15 * (splats.colors - 0.5) / HARMONIC_ZERO + 0.5)),
        to_bytes(16 * (np.log(splats.deviations) + 10)),
        to_bytes(127.5 * (rotations[:, :3] * np.sign(rotations[:, 3:]) + 1))
        if version == 2
        else (largest << 30 | fields[:, 0] << 20 | fields[:, 1] << 10 | fields[:, 2]).astype("<u4"),
        to_bytes(128 * splats.harmonics + 128),
    ]
    streams = [attribute.tobytes() for attribute in attributes if attribute.size]
    degree = round((splats.harmonics.shape[1] + 1) ** 0.5) - 1
    header = struct.pack("<4sIIBBB", b"NGSP", version, len(rotations), degree, 12, 0)
    if version < 4:
        return gzip.compress(header + b"\0" + b"".join(streams), mtime=0)
    packed = [zstd("compress", stream, 2 * len(stream) + 99) for stream in streams]
    table = b"".join(struct.pack("<QQ", len(small), len(whole)) for small, whole in zip(packed, streams))
    return header + struct.pack("<BI12x", len(streams), 32) + table + b"".join(packed)


def read_compressed_ply(data: bytes) -> Splats:
    header, body = data.split(b"end_header\n", 1)
    chunks, count = (int(line.split()[2]) for line in header.splitlines() if line.startswith(b"element"))
    ranges = np.frombuffer(body, "<f4", 18 * chunks).reshape(-1, 3, 2, 3)[np.arange(count) // 256]
    position, rotation, scale, color = np.frombuffer(body, "<u4", 4 * count, 72 * chunks).reshape(-1, 4).T
    rgba = unpack(color, (8, 8, 8, 8))
    shares = np.stack([unpack(position, (11, 10, 11)), unpack(scale, (11, 10, 11)), rgba[:, :3]], 1)
    values = ranges[:, :, 0] * (1 - shares) + ranges[:, :, 1] * shares
    rotations = with_largest(rotation >> 30, (unpack(rotation, (10, 10, 10)) - 0.5) * 2**0.5)
    return Splats(values[:, 0], np.exp(values[:, 1]), rotations, rgba[:, 3], values[:, 2], np.zeros((count, 0, 3)))


def read_spz(data: bytes) -> Splats:
    count, _, fraction_bits, _, stream_count, table = struct.unpack_from("<IBBBBI", data, 8)
    streams, start = [], table + 16 * stream_count
    for small, whole in struct.iter_unpack("<QQ", data[table:start]):
        streams.append(np.frombuffer(zstd("decompress", data[start : start + small], whole), "u1").reshape(count, -1))
        start += small
    fixed = np.pad(streams[0].reshape(-1, 3), ((0, 0), (1, 0))).view("<i4").reshape(-1, 3) >> 8
    words = streams[4].view("<u4").astype(np.int64)
    fields = words >> np.array([20, 10, 0])
    others = np.where(fields & 512, -1, 1) * (fields & 511) / 511 / 2**0.5
    return Splats(
        fixed / 2**fraction_bits,
        np.exp(streams[3] / 16 - 10),
        np.roll(with_largest(words[:, 0] >> 30, others), 1, 1),
        streams[1][:, 0] / 255,
        0.5 + HARMONIC_ZERO * (streams[2] / 255 - 0.5) / 0.15,
        (streams[5] / 128 - 1).reshape(count, -1, 3) if stream_count > 5 else np.zeros((count, 0, 3)),
    )


def read_capture(path: Path) -> Splats:
    """An .spz of version 4, or a compressed PLY without harmonics."""
    return (read_spz if path.suffix == ".spz" else read_compressed_ply)(path.read_bytes())
