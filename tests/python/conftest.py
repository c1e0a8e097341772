"""What the tests of the Python package share."""

from collections.abc import Iterator
from pathlib import Path

import pytest

import raysplit

STUDIO = """
[render]
width = 24
height = 16
samples = 4
[camera]
position = 0 1 5
look_at = 0 0 0
[world]
color = 0.5
[light key]
type = sun
direction = -1 -2 -1
[material brass]
base_color = 0.9 0.6 0.2
[object floor]
shape = quad
scale = 8
translate = 0 -1 0
"""


@pytest.fixture
def studio(tmp_path: Path) -> Path:
    path = tmp_path / "studio.ini"
    path.write_text(STUDIO)
    return path


@pytest.fixture
def scene(studio: Path) -> raysplit.Scene:
    return raysplit.load(studio)


@pytest.fixture
def renderer() -> Iterator[raysplit.Renderer]:
    with raysplit.Renderer(threads=1) as opened:
        yield opened
