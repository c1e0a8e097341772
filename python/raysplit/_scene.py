"""Scenes: the sections and keys of a scene file, and meshes from arrays."""

from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Error
from ._library import FilePath, Handle, MeshArrays, SceneRequest, call, encode, library, text_list
from ._values import Value, value_text


def _rows(what: str, values: ArrayLike, widths: tuple[int, ...], count: int | None = None) -> NDArray[Any]:
    wanted = " or ".join(f"({'n' if count is None else count}, {width})" for width in widths)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise Error(f"{what} must be an array of shape {wanted}: {error}") from None
    if array.dtype.kind not in "fiu":
        raise Error(f"{what} must be numbers, not {array.dtype}")
    if array.ndim != 2 or array.shape[1] not in widths or count not in (None, len(array)):
        raise Error(f"{what} must have the shape {wanted}, not {array.shape}")
    return array


def _indices(triangles: ArrayLike, vertex_count: int) -> NDArray[np.uint32]:
    array = _rows("triangles", triangles, (3,))
    # The library checks the indices too, but cannot see what the conversion would wrap or round.
    wrong = ~((array >= 0) & (array < vertex_count) & (array % 1 == 0))
    if wrong.any():
        raise Error(f"triangle {np.argwhere(wrong)[0, 0]} has the index {array[wrong][0]}, "
                    f"and the vertices are numbered from 0 to {vertex_count - 1}")
    return np.ascontiguousarray(array, np.uint32)


def _linear_colors(colors: NDArray[Any]) -> NDArray[Any]:
    """Bytes are sRGB, as in a PLY file, and their alpha is linear."""
    if colors.dtype != np.uint8:
        return colors
    unit = colors / 255
    unit[:, :3] = np.where(unit <= 0.04045, unit / 12.92, ((unit + 0.055) / 1.055) ** 2.4)[:, :3]
    return unit


class Scene:
    """Starts empty. Models and images are read, and their faults are found, when the scene is rendered."""

    def __init__(self) -> None:
        self._handle = Handle(library.rs_scene_destroy)
        call("rs_scene_create", self._handle.place)

    def _edit(self, function: str, *arguments: object) -> None:
        with self._handle.lock:
            call(function, self._handle, *arguments)

    def read(self, *files: FilePath, up: str | None = None, environment: FilePath | None = None,
             animate: bool = False, ground: bool = True) -> None:
        """Lays scene files over the scene, as the command line does. A model among them is framed and lit."""
        self._edit("rs_scene_read", byref(SceneRequest(files=text_list(files), up=encode(up), animate=animate,
                                                       environment=encode(environment), no_ground=not ground)))

    def set(self, section: str, /, **keys: Value) -> None:
        """Sets keys, in order, of a section such as "camera" or "material brass", which is made if it is new.
        None returns a key to its default."""
        if not keys:
            self._edit("rs_scene_set", encode(section), None, None)
        for key, value in keys.items():
            self._edit("rs_scene_set", encode(section), encode(key), encode(value_text(value)))

    def remove(self, section: str) -> None:
        """Removes a section. One that takes no name, such as "world", returns to its defaults."""
        self._edit("rs_scene_remove", encode(section))

    def add_mesh(self, name: str, positions: ArrayLike, triangles: ArrayLike, *, normals: ArrayLike | None = None,
                 uvs: ArrayLike | None = None, colors: ArrayLike | None = None, **keys: Value) -> None:
        """Copies a mesh into the section "object NAME", in place of any that it has, and sets the further keys there.

        Triangles are anticlockwise as seen from outside. The UV (0, 0) is an image's bottom left corner. Colours are
        RGB or RGBA; floats are linear, and uint8 is sRGB."""
        vertices = {"positions": _rows("positions", positions, (3,))}
        count = len(vertices["positions"])
        if normals is not None:
            vertices["normals"] = _rows("normals", normals, (3,), count)
        if uvs is not None:
            vertices["uvs"] = _rows("uvs", uvs, (2,), count)
        if colors is not None:
            vertices["colors"] = _linear_colors(_rows("colors", colors, (3, 4), count))
        packed = {field: np.ascontiguousarray(array, np.float32) for field, array in vertices.items()}
        indices = _indices(triangles, count)
        mesh = MeshArrays(vertex_count=count, triangle_count=len(indices), triangles=indices.ctypes.data,
                          color_components=0 if colors is None else packed["colors"].shape[1],
                          **{field: array.ctypes.data for field, array in packed.items()})
        self._edit("rs_scene_add_mesh", encode(name), byref(mesh))
        self.set(f"object {name}", **keys)


def load(*files: FilePath, up: str | None = None, environment: FilePath | None = None, animate: bool = False,
         ground: bool = True) -> Scene:
    """Makes a scene of files, which are layered as on the command line."""
    scene = Scene()
    scene.read(*files, up=up, environment=environment, animate=animate, ground=ground)
    return scene
