"""The times at which whatever moves is sampled. All else is read at the first."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from pxr import Usd, UsdGeom

from .answer import Answer

LEAST_SAMPLE_RATE = 24
MOST_SAMPLES = 1 << 16


def find_range(stage: Usd.Stage) -> tuple[float, float]:
    if stage.HasAuthoredTimeCodeRange():
        return stage.GetStartTimeCode(), max(stage.GetStartTimeCode(), stage.GetEndTimeCode())
    roots = [stage.GetPseudoRoot(), *stage.GetPrototypes()]
    movers = (UsdGeom.Xformable(prim) for root in roots for prim in Usd.PrimRange(root))
    times = [time for mover in movers if mover for time in mover.GetTimeSamples()]
    return min(times, default=0), max(times, default=0)


class Timeline:
    def __init__(self, stage: Usd.Stage, answer: Answer) -> None:
        self.answer = answer
        start, end = find_range(stage)
        self.first = Usd.TimeCode(start)
        self.frame_rate = min(max(stage.GetFramesPerSecond(), 1e-3), 1e4)
        # Each of the stage's own frames falls on a sample.
        self.sample_rate = self.frame_rate * math.ceil(LEAST_SAMPLE_RATE / self.frame_rate - 0.01)
        step = max(stage.GetTimeCodesPerSecond(), 1e-9) / self.sample_rate
        count = math.ceil((end - start) / step - 1e-6) + 1
        self.times = [start + step * index for index in range(count)] if count <= MOST_SAMPLES else []

    def sample(self, varies: bool, read: Callable[[Usd.TimeCode], Any]) -> np.ndarray:
        """An array whose first axis is time, and has one entry if nothing changes."""
        if varies and not self.times:
            self.answer.warn(f"its animation is left out: it is past the limit of {MOST_SAMPLES} frames")
        values = np.array([read(Usd.TimeCode(time)) for time in (varies and self.times or [self.first])], float)
        return values[:1] if len(values) > 1 and (values == values[0]).all() else values

    def value(self, attribute: Usd.Attribute, absent: Any = None) -> Any:
        """Of an attribute that cannot be animated here."""
        value = attribute.Get(self.first) if attribute else None
        if value is not None and attribute.ValueMightBeTimeVarying():
            self.answer.warn(f"the animation of '{attribute.GetName()}' is left out", attribute.GetPrim())
        return absent if value is None else value
