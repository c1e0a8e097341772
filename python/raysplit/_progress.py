"""A progress bar on standard error, for terminals and notebooks."""

import sys
import time

CELLS = 30
QUIET_SECONDS = 1.0  # A shorter render shows nothing, so a loop over many leaves the caller's own bar alone.


class ProgressBar:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._width = 0
        self._is_seen = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

    def __call__(self, share: float) -> None:
        seconds = time.monotonic() - self._start
        if self._is_seen and share > 0 and seconds >= QUIET_SECONDS:
            minutes, rest = divmod(round(seconds * (1 - share) / share), 60)
            self._draw(f"[{'#' * round(share * CELLS):.<{CELLS}}] {int(share * 100):3}%  {minutes}:{rest:02} left")

    def erase(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(f"\r{line:{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)
