"""Reads E57 (ASTM E2807) a batch at a time, and prints each batch as LAS: see host/formats/points/decoded.h."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
from pye57 import libe57
from pye57.utils import get_node

BATCH_POINTS = 1 << 16
HEADER_BYTES = 375
RECORD = np.dtype(
    {
        "names": ["place", "intensity", "color"],
        "formats": ["3<i4", "<u2", "3<u2"],
        "offsets": [0, 12, 30],
        "itemsize": 36,
    }
)
CARTESIAN = ("cartesianX", "cartesianY", "cartesianZ")
SPHERICAL = ("sphericalRange", "sphericalAzimuth", "sphericalElevation")
COLORS = ("colorRed", "colorGreen", "colorBlue")
FULL = 65535

# Some scanners mark a missing return only by a vast coordinate.
FARTHEST_METRES = 1e8

Batch = dict[str, np.ndarray]


def find(node: Any, path: str) -> Any:
    for name in path.split("/"):
        if not node.isDefined(name):
            return None
        node = get_node(node, name)
    return node


def number(node: Any, path: str, absent: float) -> float:
    found = find(node, path)
    if found is None:
        return absent
    return found.scaledValue() if isinstance(found, libe57.ScaledIntegerNode) else found.value()


class Scan:
    def __init__(self, file: Any, node: Any) -> None:
        self.file, self.node, self.points = file, node, node["points"]
        self.prototype = libe57.StructureNode(self.points.prototype())
        self.has_color = self.has(*COLORS)
        self.is_spherical = not self.has(*CARTESIAN)
        self.validity = "sphericalInvalidState" if self.is_spherical else "cartesianInvalidState"

    def has(self, *fields: str) -> bool:
        return all(self.prototype.isDefined(field) for field in fields)

    def batches(self, fields: Sequence[str]) -> Iterator[Batch]:
        left = self.points.childCount()
        if not left:
            return
        arrays = {field: np.empty(min(left, BATCH_POINTS)) for field in fields}
        buffers = libe57.VectorSourceDestBuffer()
        for field, array in arrays.items():
            buffers.append(libe57.SourceDestBuffer(self.file, field, array, len(array), True, True))
        reader = self.points.reader(buffers)
        while count := reader.read():
            left -= count
            yield {field: array[:count] for field, array in arrays.items()}
        reader.close()
        if left > 0:
            raise ValueError(f"a scan lacks {left} of its points")

    def limits(self, field: str) -> tuple[float, float]:
        """The values of black and white: as the scan declares them, or else the extremes of its points."""
        path = f"{'colorLimits' if field in COLORS else 'intensityLimits'}/{field}"
        low, high = number(self.node, path + "Minimum", 0), number(self.node, path + "Maximum", 0)
        stored = get_node(self.prototype, field)
        if low >= high and field in COLORS and isinstance(stored, libe57.IntegerNode):
            low, high = stored.minimum(), stored.maximum()
        if not 0 < high - low < 1e9:
            ends = [(batch[field].min(), batch[field].max()) for batch in self.batches([field])]
            low, high = min((end[0] for end in ends), default=0), max((end[1] for end in ends), default=1)
        return (low, high) if low < high else (low - 1, low)

    def positions(self, batch: Batch) -> np.ndarray:
        if self.is_spherical:
            distance, azimuth, elevation = (batch[field] for field in SPHERICAL)
            across = distance * np.cos(elevation)
            local = np.stack([across * np.cos(azimuth), across * np.sin(azimuth), distance * np.sin(elevation)], 1)
        else:
            local = np.stack([batch[field] for field in CARTESIAN], 1)
        turn = np.array([number(self.node, f"pose/rotation/{part}", part == "w") for part in "wxyz"], float)
        turn /= np.linalg.norm(turn) or 1
        twice = 2 * np.cross(turn[1:], local)
        shift = [number(self.node, f"pose/translation/{axis}", 0) for axis in "xyz"]
        return local + turn[0] * twice + np.cross(turn[1:], twice) + shift

    def write(self, out: BinaryIO, total: int, needs_color: bool) -> None:
        """With `needs_color`, a point that has none is grey by its intensity."""
        limits = {field: self.limits(field) for field in (*COLORS, "intensity") if self.has(field)}
        flags = [field for field in (self.validity, "isColorInvalid", "isIntensityInvalid") if self.has(field)]
        for batch in self.batches([*(SPHERICAL if self.is_spherical else CARTESIAN), *limits, *flags]):
            positions = self.positions(batch)
            levels = {
                field: np.rint(np.clip(np.nan_to_num((batch[field] - low) / (high - low)), 0, 1) * FULL)
                for field, (low, high) in limits.items()
            }
            records = np.zeros(len(positions), RECORD)
            records["intensity"] = levels.get("intensity", 0) * (batch.get("isIntensityInvalid", 0) == 0)
            if needs_color:
                records["color"] = records["intensity"][:, None] if "intensity" in levels else int(0.9 * FULL)
            if self.has_color:
                is_colored = np.reshape(batch.get("isColorInvalid", 0) == 0, (-1, 1))
                records["color"] = np.where(is_colored, np.stack([levels[c] for c in COLORS], 1), records["color"])
            is_valid = (np.abs(positions) <= FARTHEST_METRES).all(1) & (batch.get(self.validity, 0) == 0)
            if is_valid.any():
                write_las(out, total, positions[is_valid], records[is_valid])


def write_las(out: BinaryIO, total: int, positions: np.ndarray, records: np.ndarray) -> None:
    """Each batch has its own scale and offset, so 32 bits hold a billionth of its size."""
    low, high = positions.min(0), positions.max(0)
    scale = 2.0 ** np.ceil(np.log2(np.maximum(high - low, 1e-9) / 2**30))
    records["place"] = np.rint((positions - low) / scale)
    header = bytearray(HEADER_BYTES)
    struct.pack_into("<4s4xQ8xBB", header, 0, b"LASF", total, 1, 4)
    struct.pack_into("<HIIBH", header, 94, HEADER_BYTES, HEADER_BYTES, 0, 7, RECORD.itemsize)
    struct.pack_into("<6d", header, 131, *scale, *low)
    struct.pack_into("<Q", header, 247, len(records))
    # A selection of records leaves the bytes between their fields unset.
    whole = np.zeros(len(records), RECORD)
    for field in RECORD.names or ():
        whole[field] = records[field]
    out.write(header + whole.data)


def convert(path: str, out: BinaryIO) -> None:
    file = libe57.ImageFile(path, "r")
    nodes = find(file.root(), "data3D") or []
    scans = [Scan(file, nodes[index]) for index in range(len(nodes))]
    total = sum(scan.points.childCount() for scan in scans)
    with np.errstate(all="ignore"):
        for scan in scans:
            scan.write(out, total, any(other.has_color for other in scans))
