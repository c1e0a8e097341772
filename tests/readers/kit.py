"""What the tests of the readers share: each runs `render` as a user would, in a scratch folder."""

import json
import os
import random
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any


class ReaderTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)

    def render(self, *arguments: str, status: int = 0, **options: Any) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(
            [os.environ["RENDER"], *arguments], capture_output=True, text=True, errors="replace", check=False, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def info(self, *arguments: str) -> dict[str, Any]:
        return json.loads(self.render("info", "--json", "--strict", *arguments).stdout)

    def mean_color(self, *arguments: str, samples: int = 16, size: str = "8x8") -> list[float]:
        """Of a small render, in which nothing may warn."""
        self.render(*arguments, "--size", size, "--samples", str(samples), "--strict", "-q", "-o", "picture.exr")
        return self.info("picture.exr")["mean_rgb"]

    def assert_near(self, values: Sequence[float], expected: Sequence[float], within: float) -> None:
        self.assertEqual(len(values), len(expected))
        self.assertTrue(all(abs(a - b) <= within for a, b in zip(values, expected)), f"{values}, not {expected}")

    def assert_refused(self, arguments: Sequence[str], *words: str, **options: Any) -> None:
        said = self.render(*arguments, status=2, **options).stderr
        for word in words:
            self.assertIn(word, said)

    def assert_damage_is_refused(self, path: str, count: int) -> None:
        """Cuts the file, and then overwrites it, in `count` places. The second may do no harm."""
        whole, damaged = Path(path).read_bytes(), Path("damaged" + Path(path).suffix)
        numbers = random.Random(len(whole))
        for step in range(count):
            place = len(whole) * (2 * step + 1) // (2 * count)
            damaged.write_bytes(whole[:place])
            self.assert_refused(["info", damaged.name], damaged.name)
            noise = b"\xff" * 24 if step % 2 else numbers.randbytes(24)
            damaged.write_bytes(whole[:place] + noise + whole[place + len(noise) :])
            done = subprocess.run([os.environ["RENDER"], "info", damaged.name], capture_output=True, check=False)
            self.assertTrue(done.returncode == 0 or (done.returncode == 2 and b"damaged." in done.stderr), done)

    def assert_absence_is_refused(self, path: str, command: str) -> None:
        self.assert_refused(["info", path], path, command, env=os.environ | {"RAYSPLIT_READERS": os.getcwd()})
