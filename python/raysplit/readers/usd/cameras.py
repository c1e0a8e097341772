"""UsdGeomCamera, whose lens and film are measured in tenths of the stage's unit."""

import math

import numpy as np
from pxr import Usd

from .answer import Answer
from .timeline import Timeline

# A plane this far away counts as none.
ENDLESS = 1e15


def write_camera(answer: Answer, timeline: Timeline, prim: Usd.Prim, places: np.ndarray) -> None:
    names = "horizontalAperture", "verticalAperture", "focalLength", "fStop", "focusDistance", "clippingRange"
    width, height, focal_length, stop, focus, (near, far) = (timeline.value(prim.GetAttribute(name)) for name in names)
    is_parallel = timeline.value(prim.GetAttribute("projection")) == "orthographic"
    scale = float(np.linalg.norm(places[0, 2, :3]))
    if not (height * scale > 1e-12 and (is_parallel or focal_length > 1e-3 * height)):
        answer.warn("a camera with no usable field of view is left out", prim)
        return
    if any(timeline.value(prim.GetAttribute(side + "ApertureOffset")) for side in ("horizontal", "vertical")):
        answer.warn("the offset of a camera's aperture is left out", prim)
    has_lens = stop > 0 and focus > 0 and not is_parallel
    record = {
        "name": prim.GetName(),
        "fov": 0 if is_parallel else math.degrees(2 * math.atan2(height / 2, focal_length)),
        "height": scale * height / 10 if is_parallel else 0,
        "aspect": abs(width / height),
        "aperture_radius": scale * focal_length / 10 / (2 * stop) if has_lens else 0,
        "focus_distance": scale * focus if has_lens else 1,
        "near": scale * near if 0 < near < ENDLESS else 0,
        "far": scale * far if max(near, 0) < far < ENDLESS else 0,
        "places": answer.places(places),
    }
    answer.add("cameras", record)
