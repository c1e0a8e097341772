"""A rendered image, with what a data set needs to know of it."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _library as c
from ._connection import Connection
from ._values import Value, assignment


@dataclass(frozen=True, eq=False)
class Camera:
    """Lengths are pixels of the frame. The first six are None unless the camera is a perspective or fisheye one."""

    fx: float | None
    fy: float | None
    cx: float | None  # The top left pixel's centre is at (0.5, 0.5).
    cy: float | None
    k_opencv: NDArray[np.float64] | None  # The top left pixel's centre is at (0, 0).
    distortion_opencv: NDArray[np.float64] | None  # For cv2.projectPoints(), or that of cv2.fisheye.
    is_fisheye: bool
    to_world: NDArray[np.float64]  # From +X right, +Y up and the view along -Z.
    world_to_camera_opencv: NDArray[np.float64]  # To +X right, +Y down and the view along +Z.


@dataclass(frozen=True, eq=False)
class Object:
    id: int  # Its value in the pass "object_id".
    name: str
    to_world: NDArray[np.float64]  # From the coordinates of its file, shape or mesh.
    class_id: int
    bounds: NDArray[np.float64]  # The low and the high corner of a box around it, in those coordinates.


def _read_camera(camera: c.FrameCamera) -> Camera:
    pose = np.array(camera.to_world), np.array(camera.world_to_camera_opencv)
    if not (camera.is_perspective or camera.is_fisheye):
        return Camera(None, None, None, None, None, None, False, *pose)
    distortion = np.array(camera.distortion_opencv)[: 4 if camera.is_fisheye else 8]
    return Camera(camera.fx, camera.fy, camera.cx, camera.cy, np.array(camera.k_opencv), distortion, camera.is_fisheye,
                  *pose)


class Frame(Mapping[str, NDArray[np.float32]]):
    """Maps "color" and each pass to an array of (height, width) or (height, width, components), with the top row
    first. It outlives its scene and its renderer."""

    def __init__(self, handle: c.Handle, connection: Connection) -> None:
        frame = c.Frame.from_address(handle.address)
        self._handle = handle
        self._connection = connection
        self._channels = {channel.name.decode(): channel for channel in frame.channels.elements(c.FrameChannel)}
        self._arrays: dict[str, NDArray[np.float32]] = {}
        self.width: int = frame.width
        self.height: int = frame.height
        self.number: int = frame.number
        self.frame_count: int = frame.frame_count
        self.samples: int = frame.samples
        self.camera = _read_camera(frame.camera.contents)
        objects = [Object(entry.id, os.fsdecode(entry.name), np.array(entry.to_world), entry.class_id,
                          np.array(entry.bounds))
                   for entry in frame.objects.elements(c.FrameObject)]
        self.objects = {entry.name: entry for entry in objects}
        self.object_names = {entry.id: entry.name for entry in objects}
        self.material_names = {entry.id: os.fsdecode(entry.name) for entry in frame.materials.elements(c.FrameName)}
        self.part_names = {entry.id: os.fsdecode(entry.name) for entry in frame.parts.elements(c.FrameName)}
        self.cryptomatte_ids: dict[str, float] = {
            os.fsdecode(entry.name): entry.cryptomatte_id
            for entry in (*frame.objects.elements(c.FrameObject), *frame.materials.elements(c.FrameName))}

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        if name not in self._channels:
            raise KeyError(f"the frame has no {name!r}, only {', '.join(self)}; name other passes in passes=")
        if name not in self._arrays:
            channel = self._channels[name]
            shape = (self.height, self.width, channel.components)
            # A copy, so that an array that is kept does not keep the whole film.
            self._arrays[name] = np.ctypeslib.as_array(channel.values, shape if shape[2] > 1 else shape[:2]).copy()
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._channels)

    def __len__(self) -> int:
        return len(self._channels)

    # A mapping would compare its arrays, which have no one truth value.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"<raysplit.Frame {self.width}x{self.height}, {self.samples} samples: {', '.join(self)}>"

    def matte(self, name: str, kind: Literal["object", "material"] = "object") -> NDArray[np.float32]:
        """The share of each pixel that an object or a material covers, from the pass "cryptomatte"."""
        pairs = self["cryptomatte"].reshape(self.height, self.width, 2, -1, 2)
        if name not in {"object": self.object_names, "material": self.material_names}[kind].values():
            raise KeyError(f"the frame has no {kind} {name!r}")
        ranks = pairs[:, :, int(kind == "material")]
        coverage: NDArray[np.float32] = (ranks[..., 1] * (ranks[..., 0] == self.cryptomatte_ids[name])).sum(axis=2)
        return coverage

    def save(self, path: c.FilePath, **film: Value) -> None:
        """Writes a .png, .jpg, .exr or .part as `render` would. The keys are those of [film] that can change after
        rendering, such as `exposure`. Changes to the frame's arrays are not written."""
        overrides = c.override_array([("save()", assignment(f"film.{key}", value)) for key, value in film.items()])
        connection = self._connection if self._connection.is_open else Connection()
        connection.call("rs_frame_save", connection.handle, self._handle, c.encode(path), overrides)

    def _repr_png_(self) -> bytes:
        """What a notebook shows."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "frame.png")
            self.save(path)
            return path.read_bytes()
