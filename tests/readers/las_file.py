"""Writes LAS files, from the tables of the ASPRS's specification."""

import struct

RECORD_BYTES = {1: 28, 3: 34, 7: 36}


def las_header(point_format: int, count: int) -> bytes:
    """Positions are hundredths, from (500000, 4000000, 0)."""
    is_wide = point_format >= 6
    header = bytearray(375 if is_wide else 227)
    struct.pack_into("<4s20xBB", header, 0, b"LASF", 1, 4 if is_wide else 2)
    struct.pack_into("<HIIBH", header, 94, len(header), len(header), 0, point_format, RECORD_BYTES[point_format])
    struct.pack_into("<Q" if is_wide else "<I", header, 247 if is_wide else 107, count)
    struct.pack_into("<6d", header, 131, 0.01, 0.01, 0.01, 500000, 4000000, 0)
    return bytes(header)
