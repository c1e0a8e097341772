"""Turns a mesh, whose values may vary by face or by corner, into polygons with one value for each vertex."""

from typing import Any, NamedTuple

import numpy as np
from pxr import Usd, UsdGeom, UsdShade

from .answer import Answer, Record
from .materials import Materials, shared_path
from .shapes import SHAPES, Shape
from .timeline import Timeline

MOST_UV_SETS = 4


class Part(NamedTuple):
    mesh: int
    materials: tuple[int, ...]  # For each slot; -1 for none.


class Polygons:
    def __init__(self, answer: Answer, timeline: Timeline, prim: Usd.Prim) -> None:
        self.answer, self.timeline, self.prim = answer, timeline, prim
        self.is_mesh = prim.GetTypeName() not in SHAPES
        self.shape = self.read_mesh() if self.is_mesh else SHAPES[prim.GetTypeName()](self.get)
        self.faces = np.repeat(np.arange(len(self.shape.sizes)), self.shape.sizes)
        # Each attribute is its values, and for each corner an index into those.
        self.attributes = {"positions": (self.shape.points, self.shape.corners)}

    def get(self, name: str, absent: Any = None) -> Any:
        return self.timeline.value(self.prim.GetAttribute(name), absent)

    def read_mesh(self) -> Shape:
        points = np.array(self.get("points", []), np.float32).reshape(-1, 3)
        sizes, corners = (np.array(self.get(name, []), np.int64) for name in ("faceVertexCounts", "faceVertexIndices"))
        if (sizes < 0).any() or sizes.sum() != len(corners) or ((corners < 0) | (corners >= len(points))).any():
            raise ValueError(f"the faces of {self.prim.GetPath()} do not fit its points")
        return Shape(points, None, sizes, corners)

    def spread(self, name: str, values: Any, interpolation: str, width: int, indices: Any = None) -> Any:
        """An attribute, or None if the values do not fit."""
        corners = self.shape.corners
        by = {"constant": 0 * corners, "uniform": self.faces, "faceVarying": np.arange(len(corners))}
        chosen = by.get(interpolation, corners)
        table = np.nan_to_num(np.atleast_2d(np.array(values, np.float32)), posinf=0, neginf=0)
        fits = table.shape[1] >= width and (self.is_mesh or interpolation == "constant")
        if fits and indices and chosen.max() < len(indices):
            chosen = np.array(indices)[chosen]
        if fits and chosen.min() >= 0 and chosen.max() < len(table):
            return table[:, :width], chosen
        self.answer.warn(f"'{name}' does not fit its mesh, and is left out", self.prim)
        return None

    def primvar(self, name: str, width: int) -> Any:
        found = UsdGeom.PrimvarsAPI(self.prim).FindPrimvarWithInheritance(name)
        values = self.timeline.value(found.GetAttr()) if found and found.HasAuthoredValue() else None
        if values is None or not np.size(values):
            return None
        return self.spread(name, values, found.GetInterpolation(), width, found.GetIndices(self.timeline.first))

    def normals(self) -> Any:
        if not self.is_mesh:
            return None if self.shape.normals is None else (self.shape.normals, self.shape.corners)
        found, values = self.primvar("normals", 3), self.get("normals")
        if found or not values:
            return found
        return self.spread("normals", values, UsdGeom.Mesh(self.prim).GetNormalsInterpolation(), 3)

    def is_smooth(self, has_normals: bool) -> bool:
        """Subdivision is USD's default, which exporters of plain meshes often forget to switch off."""
        scheme = self.prim.GetAttribute("subdivisionScheme")
        return (
            self.is_mesh and scheme.Get() in ("catmullClark", "loop") and (scheme.HasAuthoredValue() or not has_normals)
        )

    def chosen_faces(self, attribute: Usd.Attribute) -> np.ndarray:
        return np.isin(np.arange(len(self.shape.sizes)), np.array(self.timeline.value(attribute, []), int))

    def record(self, slots: np.ndarray) -> Record:
        """Corners with the same point and the same values become one vertex."""
        sizes, corners = self.shape.sizes, self.shape.corners
        if all(chosen is corners for _, chosen in self.attributes.values()):
            arrays = {name: values[: corners.max() + 1] for name, (values, _) in self.attributes.items()}
        else:
            columns = [values[chosen].astype(np.float32) for values, chosen in self.attributes.values()]
            rows = np.hstack([corners.astype(np.uint32).view(np.float32)[:, None], *columns[1:]])
            _, firsts, corners = np.unique(rows.view(f"V{4 * rows.shape[1]}").ravel(), True, True)
            arrays = {name: column[firsts] for name, column in zip(self.attributes, columns)}
        if self.is_mesh and self.get("orientation") == "leftHanded":
            corners, sizes, slots = corners[::-1], sizes[::-1], slots[::-1]
        kept = (slots >= 0) & (sizes >= 3)
        if (sizes < 3).any():
            self.answer.warn("faces with fewer than three corners are left out", self.prim)
        integers = {"sizes": sizes[kept], "corners": corners[np.repeat(kept, sizes)], "slots": slots[kept]}
        record: Record = {name: self.answer.array(values, np.float32) for name, values in arrays.items()}
        return record | {name: self.answer.array(values, np.uint32) for name, values in integers.items()}


class Meshes:
    def __init__(self, answer: Answer, timeline: Timeline) -> None:
        self.answer, self.timeline = answer, timeline
        self.materials = Materials(answer, timeline)
        self.known: dict[tuple, int | None] = {}

    def part(self, prim: Usd.Prim) -> Part | None:
        """Slot 0 is for the faces that no subset takes."""
        subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
        looks = [self.materials.look(each.GetPrim(), prim) for each in (prim, *subsets)]
        uv_names = tuple(dict.fromkeys(name for look in looks for name in look.uv_names))
        if len(uv_names) > MOST_UV_SETS:
            self.answer.warn(f"textures past the limit of {MOST_UV_SETS} sets of coordinates are left out", prim)
        uv_names = uv_names[:MOST_UV_SETS]
        key = shared_path(prim), uv_names, tuple(look.color_name for look in looks)
        if key not in self.known:
            self.known[key] = self.write(prim, subsets, *key[1:])
        mesh = self.known[key]
        return None if mesh is None else Part(mesh, tuple(self.materials.index(look, uv_names) for look in looks))

    def write(self, prim: Usd.Prim, subsets: list, uv_names: tuple, color_names: tuple) -> int | None:
        polygons = Polygons(self.answer, self.timeline, prim)
        slots = np.zeros(len(polygons.shape.sizes), int)
        for slot, subset in enumerate(subsets, 1):
            slots[polygons.chosen_faces(subset.GetIndicesAttr())] = slot
        slots[polygons.chosen_faces(prim.GetAttribute("holeIndices"))] = -1
        if not ((slots >= 0) & (polygons.shape.sizes >= 3)).any():
            return None
        normals = polygons.normals()
        is_smooth = polygons.is_smooth(normals is not None)
        found = {"normals": None if is_smooth else normals}
        for index, name in enumerate(uv_names or ("st",)):
            found[f"uv{index}"] = polygons.primvar(name, 2)
            if uv_names and not found[f"uv{index}"]:
                self.answer.warn(f"a texture needs the coordinates '{name}', which its mesh lacks", prim)
        # Vertex colours multiply every material, so they are white on the faces of those that have none.
        colors = np.ones((len(polygons.faces), 3), np.float32) if any(color_names) else np.ones(0)
        for slot, name in enumerate(color_names):
            if name and (source := polygons.primvar(name, 3)):
                chosen = slots[polygons.faces] == slot
                colors[chosen] = np.clip(source[0][source[1][chosen]], 0, 1)
                found["colors"] = colors, np.arange(len(colors))
        polygons.attributes |= {name: attribute for name, attribute in found.items() if attribute}
        record = {"name": str(prim.GetPath()), "is_smooth": int(is_smooth)}
        return self.answer.add("meshes", record | polygons.record(slots))
