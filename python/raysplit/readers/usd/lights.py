"""UsdLux's lights. An intensity is a radiance, which `normalize` divides by the light's area in the world."""

import math
from typing import Any

import numpy as np
from pxr import Usd, UsdGeom, UsdLux

from .answer import Answer, Record
from .timeline import Timeline

CYLINDER_SIDES = 12

# Inputs that are not rendered, with the values at which they change nothing.
UNUSED_INPUTS = {"diffuse": 1, "specular": 1, "shaping:focus": 0, "shadow:enable": True}


class Light:
    def __init__(self, answer: Answer, timeline: Timeline, prim: Usd.Prim, places: np.ndarray) -> None:
        self.answer, self.timeline, self.prim, self.places = answer, timeline, prim, places
        self.radiance = np.array(self.get("color")) * self.get("intensity") * 2.0 ** min(self.get("exposure"), 99)
        if self.get("enableColorTemperature"):
            self.radiance *= UsdLux.BlackbodyTemperatureAsRgb(self.get("colorTemperature"))
        self.radiance = np.clip(self.radiance, 0, 1e18)

    def attribute(self, name: str) -> Usd.Attribute:
        """Files from before 2021 lack the prefix."""
        old, new = self.prim.GetAttribute(name), self.prim.GetAttribute("inputs:" + name)
        return old if old and old.HasAuthoredValue() and not (new and new.HasAuthoredValue()) else new

    def get(self, name: str, absent: Any = None) -> Any:
        return self.timeline.value(self.attribute(name), absent)

    def add(self, kind: str, values: Record, places: np.ndarray) -> None:
        lists = {key: np.broadcast_to(np.minimum(value, 1e18), 3).tolist() for key, value in values.items()}
        record = {"name": self.prim.GetName(), "type": kind, "values": lists, "places": self.answer.places(places)}
        self.answer.add("lights", record)

    def add_flat(self, kind: str, shapes: list[np.ndarray]) -> None:
        """Each shape maps the unit square in XY, which shines along -Z, into the light's space."""
        placed = [shape @ self.places for shape in shapes]
        area = math.fsum(np.linalg.norm(np.cross(each[0, 0, :3], each[0, 1, :3])) for each in placed)
        area *= math.pi / 4 if kind == "disc" else 1
        if self.get("shaping:cone:angle", 90) < 90:
            self.answer.warn("the cone of a light that is not a sphere is left out", self.prim)
        for each in placed if area > 0 else []:
            self.add(kind, {"radiance": self.radiance / (area if self.get("normalize") else 1)}, each)

    def rectangle(self) -> None:
        if self.get("texture:file"):
            self.answer.warn("the texture of a RectLight is left out", self.prim)
        self.add_flat("rectangle", [np.diag([abs(self.get("width")), abs(self.get("height")), 1, 1])])

    def disc(self) -> None:
        self.add_flat("disc", [np.diag([2 * abs(self.get("radius"))] * 2 + [1, 1])])

    def cylinder(self) -> None:
        """A prism along X with the same area."""
        radius, shapes = abs(self.get("radius")), []
        for angle in np.arange(CYLINDER_SIDES) * math.tau / CYLINDER_SIDES:
            outward = np.array([0, math.cos(angle), math.sin(angle), 0])
            across = np.array([0, -outward[2], outward[1], 0]) * radius * math.tau / CYLINDER_SIDES
            centre = outward * radius * (math.pi / CYLINDER_SIDES) / math.tan(math.pi / CYLINDER_SIDES) + (0, 0, 0, 1)
            shapes.append(np.array([(abs(self.get("length")), 0, 0, 0), across, -outward, centre]))
        self.add_flat("rectangle", shapes)

    def sphere(self) -> None:
        radius = abs(self.get("radius") * np.cbrt(np.linalg.det(self.places[0, :3, :3])))
        intensity = self.radiance * (1 / 4 if self.get("normalize") else math.pi * radius**2)
        values = {"intensity": intensity, "radius": 0 if self.get("treatAsPoint") else radius}
        cone = max(self.get("shaping:cone:angle", 180), 0.01)
        if cone < 180:
            softness = min(max(self.get("shaping:cone:softness", 0), 0), 1)
            values |= {"outer_angle": cone, "inner_angle": cone * (1 - softness)}
        self.add("spot" if cone < 180 else "point", values, self.places)

    def sun(self) -> None:
        angle = min(max(self.get("angle"), 0), 180)
        size = 1 if self.get("normalize") or angle == 0 else math.pi * math.sin(math.radians(angle / 2)) ** 2
        self.add("sun", {"irradiance": self.radiance * size, "angle": angle}, self.places)

    def dome(self) -> None:
        if self.answer.lists["worlds"]:
            self.answer.warn("each dome light after the first is left out", self.prim)
            return
        if len(self.places) > 1:
            self.answer.warn("the animation of a dome light is left out", self.prim)
        image = self.answer.image(self.attribute("texture:file"), self.timeline.first)
        if image is not None and self.get("texture:format") not in ("automatic", "latlong"):
            self.answer.warn("a dome's texture is left out unless it is a latitude-longitude map", self.prim)
            image = None
        # The middle of the map lies towards +Z and its top towards +Y, unless the pole is turned to +Z.
        pole = self.get("poleAxis", "Y")
        y_axis, z_axis = self.places[0, 1:3, :3]
        is_turned = (UsdGeom.GetStageUpAxis(self.prim.GetStage()) if pole == "scene" else pole) == "Z"
        middle, top = (-y_axis, z_axis) if is_turned else (z_axis, y_axis)
        record = {"color": self.radiance.tolist(), "x_axis": middle.tolist(), "y_axis": top.tolist()}
        self.answer.add("worlds", record if image is None else record | {"image": image})


KINDS = {
    "RectLight": Light.rectangle,
    "DiskLight": Light.disc,
    "CylinderLight": Light.cylinder,
    "SphereLight": Light.sphere,
    "DistantLight": Light.sun,
    "DomeLight": Light.dome,
    "DomeLight_1": Light.dome,
}


def write_light(answer: Answer, timeline: Timeline, prim: Usd.Prim, places: np.ndarray) -> None:
    kind = prim.GetTypeName()
    if kind not in KINDS:
        # A portal only guides other renderers' sampling of the dome.
        if kind != "PortalLight":
            answer.warn(f"the light of each {kind} is left out", prim)
        return
    if not np.linalg.det(places[:, :3, :3]).all() and len(places) > 1:
        answer.warn("a light that is hidden at times stays as it is at the start", prim)
        places = places[:1]
    if not places[0, :3, :3].any():
        return
    light = Light(answer, timeline, prim, places)
    unused = [name for name, idle in UNUSED_INPUTS.items() if light.get(name, idle) != idle]
    unused += ["shaping:ies:file"] * bool(light.get("shaping:ies:file"))
    unused += ["lightLink"] * (not UsdLux.LightAPI(prim).GetLightLinkCollectionAPI().GetIncludeRootAttr().Get())
    for name in unused:
        answer.warn(f"a light's '{name}' is left out", prim)
    if light.radiance.any():
        KINDS[kind](light)
