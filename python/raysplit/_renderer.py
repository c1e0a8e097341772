"""Renderers, which keep their devices and the last scene from one frame to the next."""

from collections.abc import Callable, Iterable, Mapping
from ctypes import byref
from numbers import Integral

from . import _library as c
from ._connection import Connection
from ._errors import Error
from ._frame import Frame
from ._progress import ProgressBar
from ._scene import Scene
from ._values import Value, assignment, value_text


def _count(name: str, value: object, most: int) -> int:
    """ctypes would wrap a number that is out of range."""
    if not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise Error(f"{name} = {value!r}: must be a whole number from 1 to {most}")
    return int(value)


def _size_keys(size: object) -> list[tuple[str, str]]:
    sides = value_text(size).split()
    if len(sides) != 2:
        raise Error(f"size = {size!r}: must be (width, height)")
    return [("size", assignment(key, side)) for key, side in zip(("render.width", "render.height"), sides)]


class Renderer:
    """The arguments are the options of `render` with the same names. By default it uses every core."""

    def __init__(self, device: str = "cpu", threads: int | None = None, *, plugin_path: Iterable[c.FilePath] = (),
                 allow_path: Iterable[c.FilePath] = (), strict: bool = False) -> None:
        count = 0 if threads is None else _count("threads", threads, 4096)
        self._connection = Connection(device, count, plugin_path, allow_path, strict)

    def close(self) -> None:
        """Frees the devices. Frames stay usable."""
        self._connection.close()

    def __enter__(self) -> "Renderer":  # noqa: PYI034 (typing.Self needs Python 3.11.)
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def render(self, scene: Scene, *, size: tuple[int, int] | None = None, samples: int | None = None,
               seed: int | None = None, passes: Iterable[str] | None = None, frame: int = 1,
               overrides: Mapping[str, Value] | None = None, time_limit: float | None = None,
               checkpoint: c.FilePath | None = None, progress: bool | Callable[[float], object] = True) -> Frame:
        """Renders one frame. `size`, `samples`, `seed`, `passes` and `overrides`, such as {"film.denoise": True}, lie
        over the scene's keys for this call alone. `progress` may be a function, which is told the share that is done.

        Ctrl-C stops the render, saves any checkpoint, and raises KeyboardInterrupt. The renderer stays usable."""
        keys = [("overrides", assignment(key, value)) for key, value in (overrides or {}).items()]
        keys += [] if size is None else _size_keys(size)
        named: dict[str, Value] = {"render.samples": samples, "render.seed": seed, "film.passes": passes}
        keys += [("", assignment(key, value)) for key, value in named.items() if value is not None]
        if time_limit is not None and not time_limit > 0:
            raise Error(f"time_limit = {time_limit!r}: must be more than 0 seconds")
        request = c.RenderRequest(frame=_count("frame", frame, 2**32 - 1), overrides=c.override_array(keys),
                                  checkpoint=c.encode(checkpoint), time_limit_seconds=time_limit or 0)
        result = c.Handle(c.library.rs_frame_free)
        bar = ProgressBar()
        try:
            self._connection.call("rs_render", self._connection.handle, scene._handle, byref(request), result.place,
                                  scene=scene._handle, progress=bar if progress is True else progress or None)
        finally:
            bar.erase()
        return Frame(result, self._connection)
