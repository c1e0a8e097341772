"""raysplit/raysplit.h for ctypes, which releases the GIL in each call. A struct starts with its size and only grows
at its end, so one here may lack the header's last fields."""

import ctypes
import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_float, c_size_t, c_uint32, c_uint64, c_void_p, sizeof
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from ._errors import Error

FilePath = str | os.PathLike[str]
Struct = TypeVar("Struct", bound=ctypes.Structure)

LOG_WARNING = 2
MESSAGE_BREAK = "\x1e"

# The library runs the readers of USD and E57 in this interpreter. A build of your own has one for that.
if not os.environ.get("RAYSPLIT_LIBRARY"):
    os.environ.setdefault("RAYSPLIT_PYTHON", sys.executable)

library = ctypes.CDLL(os.environ.get("RAYSPLIT_LIBRARY") or str(Path(__file__).parent / "_native/lib/libraysplit.so.1"))


class Sized(ctypes.Structure):
    _fields_: ClassVar[Sequence[Any]] = [("size", c_uint32)]

    def __init__(self, **fields: object) -> None:
        super().__init__(size=sizeof(self), **fields)


class Array(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("count", c_uint64), ("stride", c_uint64)]

    def elements(self, kind: type[Struct]) -> Iterator[Struct]:
        return (kind.from_address(self.data + i * self.stride) for i in range(self.count))


class TextList(ctypes.Structure):
    _fields_ = [("items", POINTER(c_char_p)), ("count", c_size_t)]


class Failure(Sized):
    _fields_ = [("kind", c_uint32), ("message", c_char * 2040)]


class Override(ctypes.Structure):
    _fields_ = [("origin", c_char_p), ("assignment", c_char_p)]


class SceneRequest(Sized):
    _fields_ = [("files", TextList), ("up", c_char_p), ("environment", c_char_p), ("animate", c_bool),
                ("no_ground", c_bool), ("overrides", Array), ("variant", c_char_p)]


class MeshArrays(Sized):
    _fields_ = [("color_components", c_uint32), ("vertex_count", c_size_t), ("triangle_count", c_size_t),
                ("positions", c_void_p), ("triangles", c_void_p), ("normals", c_void_p), ("uvs", c_void_p),
                ("colors", c_void_p)]


LogCallback = ctypes.CFUNCTYPE(None, c_void_p, c_uint32, c_char_p)
ProgressCallback = ctypes.CFUNCTYPE(None, c_void_p, c_double, c_double)


class Callbacks(Sized):
    _fields_ = [("context", c_void_p), ("log", LogCallback), ("progress", ProgressCallback),
                ("is_cancelled", c_void_p)]


class RendererRequest(Sized):
    _fields_ = [("threads", c_uint32), ("devices", c_char_p), ("plugin_folders", TextList),
                ("allowed_folders", TextList), ("callbacks", POINTER(Callbacks)), ("strict", c_bool)]


class RenderRequest(Sized):
    _fields_ = [("frame", c_uint32), ("overrides", Array), ("checkpoint", c_char_p),
                ("checkpoint_interval_seconds", c_double), ("time_limit_seconds", c_double)]


class FrameChannel(Sized):
    _fields_ = [("components", c_uint32), ("name", c_char_p), ("values", POINTER(c_float))]


class FrameCamera(Sized):
    _fields_ = [("is_perspective", c_bool), ("fx", c_double), ("fy", c_double), ("cx", c_double), ("cy", c_double),
                ("k_opencv", c_double * 3 * 3), ("to_world", c_double * 4 * 4),
                ("world_to_camera_opencv", c_double * 4 * 4), ("is_fisheye", c_bool),
                ("distortion_opencv", c_double * 8)]


class FrameObject(Sized):
    _fields_ = [("id", c_uint32), ("name", c_char_p), ("to_world", c_double * 4 * 4), ("class_id", c_uint32),
                ("cryptomatte_id", c_float), ("bounds", c_double * 3 * 2)]


class FrameName(Sized):
    _fields_ = [("id", c_uint32), ("name", c_char_p), ("cryptomatte_id", c_float)]


class Frame(Sized):
    _fields_ = [("width", c_uint32), ("height", c_uint32), ("number", c_uint32), ("frame_count", c_uint32),
                ("samples", c_uint32), ("finished", c_bool), ("channels", Array), ("objects", Array),
                ("camera", POINTER(FrameCamera)), ("materials", Array), ("parts", Array)]


class Handle:
    """Owns one of the library's objects, and passes for its pointer. The library wants one thread at a time in a scene
    or a renderer, so a caller holds the lock."""

    def __init__(self, free: Callable[[c_void_p], object]) -> None:
        self._as_parameter_ = c_void_p()
        self.lock = threading.Lock()
        self.free = weakref.finalize(self, free, self._as_parameter_)
        # At exit another thread may still be using the object, and the system takes it back anyway.
        self.free.atexit = False

    @property
    def address(self) -> int:
        return self._as_parameter_.value or 0

    @property
    def place(self) -> object:
        """Where the call that makes the object puts it."""
        return ctypes.byref(self._as_parameter_)


def call(name: str, *arguments: Any) -> None:
    """Calls a function that ends with an rs_error, and raises its failure."""
    failure = Failure()
    function = library[name]
    function.restype = c_bool
    if not function(*arguments, ctypes.byref(failure)):
        raise Error(decode_message(failure.message))


def encode(text: FilePath | None) -> bytes | None:
    if text is None:
        return None
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise Error(f"{os.fspath(text)!r} holds a zero character")
    return encoded


def decode_message(message: bytes) -> str:
    return message.decode(errors="replace").replace(MESSAGE_BREAK, "\n")


def text_list(texts: FilePath | Iterable[FilePath]) -> TextList:
    items = [encode(text) for text in ([texts] if isinstance(texts, (str, os.PathLike)) else texts)]
    return TextList((c_char_p * len(items))(*items), len(items))


def override_array(assignments: Sequence[tuple[str, str]]) -> Array:
    """Takes pairs of an origin for messages, and SECTION.KEY=VALUE."""
    items = (Override * len(assignments))(*(Override(encode(origin), encode(text)) for origin, text in assignments))
    # What cast() gives keeps the items alive, and the array keeps that.
    return Array(ctypes.cast(items, c_void_p), len(items), sizeof(Override))
