import os
import struct
import subprocess
from pathlib import Path

from kit import ReaderTest
from las_file import RECORD_BYTES, las_header


def put_scan(point_format: int, count: int) -> None:
    """Writes a.las and a.laz: a coloured slope, in which some points are noise and some are withheld."""
    records = bytearray(count * RECORD_BYTES[point_format])
    for i in range(count):
        start, x, y = i * RECORD_BYTES[point_format], i % 250, i // 250
        kind, withheld = 7 if i % 11 == 0 else 2, i % 13 == 0
        flags = (0x11, 4 * withheld, kind) if point_format >= 6 else (9, 128 * withheld + kind, 0)
        struct.pack_into("<3iH3B", records, start, 10 * x, 10 * y, x * y % 97, i % 999, *flags)
        if point_format != 1:
            struct.pack_into("<3H", records, start + RECORD_BYTES[point_format] - 6, 200 * x, 99 * y, 4000)
    Path("a.las").write_bytes(las_header(point_format, count) + records)
    subprocess.run([os.environ["COMPRESS_LAS"], "a.las", "a.laz"], check=True)


class Laz(ReaderTest):
    def test_gives_what_its_las_gives(self) -> None:
        # The last has two chunks, and is longer than the pipe and the buffer.
        for point_format, count in (1, 2000), (3, 2000), (7, 60000):
            put_scan(point_format, count)
            self.assertEqual(self.info("a.laz"), self.info("a.las") | {"format": "LAZ", "points": count})
            for name in "a.las", "a.laz":
                self.render("voxelize", name, "-o", name + ".svo", "--voxel-size", "0.2", "--memory", "16M")
            self.assertEqual(Path("a.laz.svo").read_bytes(), Path("a.las.svo").read_bytes())

    def test_refusals(self) -> None:
        for point_format in 3, 7:
            put_scan(point_format, 2000)
            self.assert_damage_is_refused("a.laz", 4)
        self.assert_absence_is_refused("a.laz", "./dev readers")
        with open("a.laz", "rb") as piped:
            self.assert_refused(["voxelize", "-", "-o", "a.svo"], "not LAZ; name the file", stdin=piped)
