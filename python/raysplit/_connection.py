"""An open rs_renderer, and the way to call it.

Python handles signals only on its main thread, between calls into C. So each call runs on a thread of its own, while
the caller waits, shows progress and can be interrupted."""

import ctypes
import logging
import threading
import warnings
from collections.abc import Callable, Iterable
from contextlib import nullcontext

from . import _library as c
from ._errors import Error, RenderWarning

POLL_SECONDS = 0.1

# The library asks very often whether to stop. C's own strlen() answers from a text of no or one character, without
# the wait for the GIL that a callback in Python would have.
IS_CANCELLED = ctypes.cast(ctypes.CDLL(None).strlen, ctypes.c_void_p)


class _Call:
    """What the library's threads tell the caller, and the caller them."""

    def __init__(self) -> None:
        self.share = 0.0
        self.messages: list[tuple[int, str]] = []
        self.failure: Exception | None = None
        self.is_cancelled = False
        self.done = threading.Event()


class Connection:
    def __init__(self, device: str = "cpu", threads: int = 0, plugin_path: Iterable[c.FilePath] = (),
                 allow_path: Iterable[c.FilePath] = (), strict: bool = False) -> None:
        # The callbacks refer to this list and not to `self`, which is therefore closed as soon as nothing uses it.
        running = self._running = [_Call()]

        def log(_context: int, level: int, message: bytes) -> None:
            running[0].messages.append((level, c.decode_message(message)))

        def progress(_context: int, share: float, _seconds: float) -> None:
            running[0].share = share

        self._stop = ctypes.create_string_buffer(2)
        callbacks = c.Callbacks(context=ctypes.cast(self._stop, ctypes.c_void_p), log=c.LogCallback(log),
                                progress=c.ProgressCallback(progress), is_cancelled=IS_CANCELLED)

        def close(renderer: ctypes.c_void_p, _kept_until_then: object = callbacks) -> None:
            c.library.rs_renderer_close(renderer)

        self.handle = c.Handle(close)
        self._switch = threading.Lock()  # Guards which call is running, and its flag.
        request = c.RendererRequest(threads=threads, devices=c.encode(device), plugin_folders=c.text_list(plugin_path),
                                    allowed_folders=c.text_list(allow_path), callbacks=ctypes.pointer(callbacks),
                                    strict=strict)
        self.call("rs_renderer_open", ctypes.byref(request), self.handle.place)

    @property
    def is_open(self) -> bool:
        return self.handle.free.alive

    def close(self) -> None:
        with self.handle.lock:
            self.handle.free()

    def call(self, function: str, *arguments: object, scene: c.Handle | None = None,
             progress: Callable[[float], object] | None = None) -> None:
        """Any exception during the wait, as from Ctrl-C or from `progress`, cancels the call and waits for its end."""
        call = _Call()
        thread = threading.Thread(target=self._work, args=(call, function, arguments, scene), name="raysplit",
                                  daemon=True)
        try:
            thread.start()
            while not call.done.wait(POLL_SECONDS):
                self._report(call, progress)
        except BaseException:
            with self._switch:
                call.is_cancelled = True
                is_running = self._running[0] is call
                if is_running:
                    self._stop.value = b"1"
            if is_running:
                call.done.wait()
            raise
        self._report(call, None if call.failure else progress)
        if call.failure:
            raise call.failure

    def _work(self, call: _Call, function: str, arguments: tuple[object, ...], scene: c.Handle | None) -> None:
        try:
            with self.handle.lock, scene.lock if scene else nullcontext():
                if not self.is_open:
                    raise Error("the renderer is closed")
                with self._switch:
                    if call.is_cancelled:
                        return
                    self._running[0] = call
                    self._stop.value = b""
                c.call(function, *arguments)
        except Exception as failure:  # noqa: BLE001 (The caller's thread raises it.)
            call.failure = failure
        finally:
            call.done.set()

    @staticmethod
    def _report(call: _Call, progress: Callable[[float], object] | None) -> None:
        while call.messages:
            level, message = call.messages.pop(0)
            if level >= c.LOG_WARNING:
                warnings.warn(message, RenderWarning, stacklevel=4)
            else:
                logging.getLogger("raysplit").info("%s", message)
        if progress:
            progress(call.share)
