"""Finds all that a stage shows, and each place where it does."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdLux, UsdShade, UsdSkel

from .. import Refusal
from .answer import Answer
from .cameras import write_camera
from .lights import write_light
from .materials import display_color
from .meshes import Meshes, Part
from .shapes import SHAPES
from .timeline import Timeline

MOST_INSTANCES = 1 << 24
MOST_MOVING_PLACES = 1 << 22

# A prototype may lie under an `over` or a class, so each child's own specifier decides.
CHILDREN = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimIsLoaded)


class Key(NamedTuple):
    shown: Part | Sdf.Path  # The path is a camera's or a light's.
    in_world: bool = False  # A prim has reset the stack of transforms, so its ancestors' do not apply.


# Places are arrays of time x copy x 4 x 4, which multiply rows. One of all zeros hides its copy.
Found = list[tuple[Key, np.ndarray]]
IDENTITY = np.eye(4).reshape(1, 1, 4, 4)


def check_count(count: int) -> None:
    if count > MOST_INSTANCES:
        raise Refusal(f"it is past the limit of {MOST_INSTANCES} instances")


def merge(lists: Iterable[Found]) -> Found:
    """Joins the copies of each thing, so that the work on each ancestor does not grow with their number."""
    groups, count = defaultdict(list), 0
    for found in lists:
        for key, places in found:
            groups[key, len(places)].append(places)
            count += places.shape[1]
        check_count(count)
    return [(key, np.concatenate(each, 1) if len(each) > 1 else each[0]) for (key, _), each in groups.items()]


class Walk:
    def __init__(self, answer: Answer, timeline: Timeline) -> None:
        self.answer, self.timeline = answer, timeline
        self.meshes = Meshes(answer, timeline)
        self.prototypes: dict[tuple, Found] = {}

    def write(self, stage: Usd.Stage) -> None:
        for (shown, _), places in self.children(stage.GetPseudoRoot(), "default"):
            if isinstance(shown, Part):
                record = {"mesh": shown.mesh, "materials": shown.materials, "count": places.shape[1]}
                self.answer.add("parts", record | {"places": self.answer.places(places)})
                continue
            prim = stage.GetPrimAtPath(shown)
            write = write_camera if prim.IsA(UsdGeom.Camera) else write_light
            for copy in range(places.shape[1]):
                write(self.answer, self.timeline, prim, places[:, copy])

    def fits_moving(self, prim: Usd.Prim, copies: int) -> bool:
        fits = copies * len(self.timeline.times) <= MOST_MOVING_PLACES
        if not fits:
            self.answer.warn(
                f"animation is left out past the limit of {MOST_MOVING_PLACES} instances times frames", prim
            )
        return fits

    def place(self, prim: Usd.Prim, inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
        """Each copy of `inner` within each copy of `outer`."""
        copies = inner.shape[1] * outer.shape[1]
        check_count(copies)
        if max(len(inner), len(outer)) > 1 and not self.fits_moving(prim, copies):
            inner, outer = inner[:1], outer[:1]
        return (inner[:, None] @ outer[:, :, None]).reshape(-1, copies, 4, 4)

    def visit(self, prim: Usd.Prim, purpose: str) -> Found:
        imageable, mover = UsdGeom.Imageable(prim), UsdGeom.Xformable(prim)
        shown = np.ones(1)
        if imageable:
            visibility, own_purpose = imageable.GetVisibilityAttr(), imageable.GetPurposeAttr()
            shown = self.timeline.sample(
                visibility.ValueMightBeTimeVarying(), lambda t: visibility.Get(t) != "invisible"
            )
            purpose = own_purpose.Get() if own_purpose.HasAuthoredValue() else purpose
        found = self.content(prim, purpose) if shown.any() else []
        if len(shown) > 1:
            found = [(key, self.place(prim, places, shown.reshape(-1, 1, 1, 1) * IDENTITY)) for key, places in found]
        if not found or not mover or not mover.GetXformOpOrderAttr().HasAuthoredValue():
            return found
        local = self.timeline.sample(mover.TransformMightBeTimeVarying(), mover.GetLocalTransformation)[:, None]
        resets = mover.GetResetXformStack()
        return [
            (key, places) if key.in_world else (Key(key.shown, resets), self.place(prim, places, local))
            for key, places in found
        ]

    def content(self, prim: Usd.Prim, purpose: str) -> Found:
        """In the prim's own space."""
        if prim.IsA(UsdShade.NodeGraph):
            return []
        if prim.IsA(UsdGeom.PointInstancer):
            return self.scatter(UsdGeom.PointInstancer(prim), purpose)
        own = self.own_thing(prim) if purpose in ("default", "render") else None
        found = [] if own is None else [(Key(own), IDENTITY)]
        if not prim.IsInstance():
            return found + self.children(prim, purpose)
        # Instances look alike unless they hand down different materials or colours.
        material = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial(UsdShade.Tokens.full)[0]
        key = (prim.GetPrototype().GetPath(), material.GetPath(), display_color(self.timeline, prim), purpose)
        if key not in self.prototypes:
            self.prototypes[key] = self.children(prim, purpose)
        return found + self.prototypes[key]

    def children(self, prim: Usd.Prim, purpose: str) -> Found:
        defined = (child for child in prim.GetFilteredChildren(CHILDREN) if child.GetSpecifier() == Sdf.SpecifierDef)
        return merge(self.visit(child, purpose) for child in defined)

    def own_thing(self, prim: Usd.Prim) -> Part | Sdf.Path | None:
        if prim.IsA(UsdGeom.Mesh) or prim.GetTypeName() in SHAPES:
            if prim.HasAPI(UsdLux.LightAPI):
                self.answer.warn("the light of a mesh is left out; give its material an emissiveColor", prim)
            if prim.HasAPI(UsdSkel.BindingAPI):
                self.answer.warn("skinning and blend shapes are left out", prim)
            return self.meshes.part(prim)
        if prim.IsA(UsdGeom.Camera) or prim.HasAPI(UsdLux.LightAPI):
            return prim.GetPath()
        if prim.IsA(UsdGeom.Gprim) or prim.IsA(UsdLux.LightFilter):
            self.answer.warn(f"each {prim.GetTypeName()} is left out", prim)
        return None

    def scatter(self, instancer: UsdGeom.PointInstancer, purpose: str) -> Found:
        prim, timeline = instancer.GetPrim(), self.timeline
        choices = np.array(timeline.value(instancer.GetProtoIndicesAttr(), []), int)
        if not len(choices):
            return []

        def read(time: Usd.TimeCode) -> np.ndarray:
            rules = UsdGeom.PointInstancer.ExcludeProtoXform, UsdGeom.PointInstancer.IgnoreMask
            matrices = np.array(instancer.ComputeInstanceTransformsAtTime(time, time, *rules))
            if len(matrices) != len(choices):
                raise ValueError(f"the arrays of {prim.GetPath()} do not fit together")
            return matrices * np.reshape(list(instancer.ComputeMaskAtTime(time)) or True, (-1, 1, 1))

        names = "positions", "orientations", "orientationsf", "scales", "invisibleIds"
        varies = any(attribute and attribute.ValueMightBeTimeVarying() for attribute in map(prim.GetAttribute, names))
        choose = instancer.GetProtoIndicesAttr()
        if choose.ValueMightBeTimeVarying():
            varies = varies and all(np.array_equal(choose.Get(time), choices) for time in choose.GetTimeSamples())
        outer = timeline.sample(varies and self.fits_moving(prim, len(choices)), read)
        lists = []
        for index, path in enumerate(instancer.GetPrototypesRel().GetForwardedTargets()):
            chosen = outer[:, (choices == index) & outer.any((0, 2, 3))]
            if chosen.size:
                found = self.visit(prim.GetStage().GetPrimAtPath(path), purpose)
                lists.append([(Key(key.shown), self.place(prim, places, chosen)) for key, places in found])
        return merge(lists)
