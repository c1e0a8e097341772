"""UsdPreviewSurface, with UsdUVTexture, UsdTransform2d and the readers of primvars, as the keys of a [material]."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdShade

from .answer import Answer, Record
from .timeline import Timeline

# As host/formats/common/textures.h numbers them.
CHANNELS = ("rgb", "r", "g", "b", "a")
WRAPS = {"clamp": 1, "black": 1, "mirror": 2}

# Each input's key, default and highest value. Blender adds `specular`, of which 0.5 is the usual reflection.
INPUTS: dict[str, tuple[str, Any, float]] = {
    "diffuseColor": ("base_color", (0.18,) * 3, 1),
    "emissiveColor": ("emission", (0,) * 3, 1e18),
    "metallic": ("metallic", 0, 1),
    "specularColor": ("specular_color", (0,) * 3, 1),
    "specular": ("specular", 0.5, 0.5),
    "roughness": ("roughness", 0.5, 1),
    "clearcoat": ("clearcoat", 0, 1),
    "clearcoatRoughness": ("clearcoat_roughness", 0.01, 1),
    "opacity": ("alpha", 1, 1),
}

Color = tuple[float, ...]


@dataclass(eq=False)
class Look:
    """A material, before it knows which set of a mesh's texture coordinates has which name."""

    name: str = ""  # Empty for the renderer's default.
    values: dict[str, np.ndarray] = field(default_factory=dict)
    textures: dict[str, Record] = field(default_factory=dict)
    color_name: str = ""  # Of the primvar that multiplies its base colour.

    @property
    def uv_names(self) -> list[str]:
        return [texture["uv_set"] for texture in self.textures.values()]


def shared_path(prim: Usd.Prim) -> Sdf.Path:
    """The same for a prim in each instance of a prototype."""
    return (prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim).GetPath()


def display_color(timeline: Timeline, prim: Usd.Prim) -> Color | None:
    """None if the prim has none, and empty if it varies over the surface."""
    found = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance("displayColor")
    values = timeline.value(found.GetAttr()) if found else None
    if not values:
        return None
    return tuple(np.ravel(values)[:3].tolist()) if found.GetInterpolation() == "constant" else ()


class Node:
    def __init__(self, timeline: Timeline, prim: Usd.Prim, output: str = "") -> None:
        self.timeline, self.shader, self.output = timeline, UsdShade.Shader(prim), output
        # MaterialX has the same nodes, under longer names.
        self.kind = (self.shader.GetShaderId() or "").removeprefix("ND_").split("_")[0]

    def producer(self, name: str) -> Usd.Attribute | None:
        socket = self.shader.GetInput(name)
        return next(iter(socket.GetValueProducingAttributes()), None) if socket else None

    def source(self, name: str) -> "Node | None":
        found = self.producer(name)
        is_output = found and UsdShade.Output.IsOutput(found)
        return Node(self.timeline, found.GetPrim(), found.GetBaseName()) if found and is_output else None

    def get(self, name: str, absent: Any) -> Any:
        return self.timeline.value(self.producer(name), absent)


class Materials:
    def __init__(self, answer: Answer, timeline: Timeline) -> None:
        self.answer, self.timeline = answer, timeline
        self.bound: dict[Sdf.Path, Look | None] = {}
        self.plain: dict[Color | None, Look] = {None: Look(), (): Look("displayColor", {"base_color": np.ones(3)})}
        self.plain[()].color_name = "displayColor"
        self.indices: dict[tuple[Look, tuple[str, ...]], int] = {}

    def look(self, prim: Usd.Prim, mesh: Usd.Prim) -> Look:
        """Of a mesh, or of a subset of its faces."""
        unread = None
        for purpose in UsdShade.Tokens.full, UsdShade.Tokens.preview:
            material, binding = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial(purpose)
            if material and shared_path(material.GetPrim()) not in self.bound:
                self.bound[shared_path(material.GetPrim())] = self.read(material)
            if material and (look := self.bound[shared_path(material.GetPrim())]):
                return look
            unread = unread or material or (binding and binding.GetTargets())
        if unread:
            self.answer.warn("a material that is missing, or has no UsdPreviewSurface, is left out", prim)
        color = display_color(self.timeline, mesh)
        if color not in self.plain:
            self.plain[color] = Look("displayColor", {"base_color": np.clip(np.array(color), 0, 1)})
        return self.plain[color]

    def index(self, look: Look, uv_names: tuple[str, ...]) -> int:
        if look.name and (look, uv_names) not in self.indices:
            textures = {
                key: texture | {"uv_set": uv_names.index(texture["uv_set"])}
                for key, texture in look.textures.items()
                if texture["uv_set"] in uv_names
            }
            values = {key: np.pad(np.ravel(value), (0, 3))[:3].tolist() for key, value in look.values.items()}
            record = {"name": look.name, "values": values, "textures": textures}
            self.indices[look, uv_names] = self.answer.add("materials", record)
        return self.indices.get((look, uv_names), -1)

    def read(self, material: UsdShade.Material) -> Look | None:
        shaders = (material.ComputeSurfaceSource(context)[0] for context in ("", "mtlx"))
        nodes = (Node(self.timeline, shader.GetPrim()) for shader in shaders if shader)
        surface = next((node for node in nodes if node.kind == "UsdPreviewSurface"), None)
        if not surface:
            return None
        look = Look(material.GetPrim().GetName())
        is_specular = surface.get("useSpecularWorkflow", 0)
        for name, (key, absent, highest) in INPUTS.items():
            if name not in (("metallic", "specular") if is_specular else ("specularColor",)):
                value = self.read_input(look, key, surface.source(name), surface.get(name, absent))
                look.values[key] = np.clip(np.resize(np.array(value, float), np.shape(absent)), 0, highest)
        look.values["specular"] = 2 * look.values.get("specular", np.array(0.5))
        # With an endless index, which 0 stands for, the specular colour is the reflectance itself.
        look.values["ior"] = np.array(0 if is_specular else min(max(surface.get("ior", 1.5), 1), 10))
        self.read_normal(look, surface.source("normal"))
        self.read_opacity(look, surface)
        if surface.source("displacement") or surface.get("displacement", 0):
            self.answer.warn("displacement is left out", material.GetPrim())
        return look

    def read_opacity(self, look: Look, surface: Node) -> None:
        """An even opacity makes a pane, which keeps its reflections and passes the rest of the light untinted."""
        cutoff, alpha = surface.get("opacityThreshold", 0), look.values["alpha"]
        look.values["alpha_cutoff"] = np.clip(cutoff, 0, 1)
        varies = look.color_name or {"alpha", "base_color"} & look.textures.keys()
        if alpha < 1 and cutoff <= 0 and not varies and surface.get("opacityMode", "") != "presence":
            color = look.values["base_color"] * alpha + 1 - alpha
            look.values |= {"base_color": color, "transmission": np.minimum((1 - alpha) / color.mean(), 1)}
            look.values |= {"alpha": np.array(1), "thin": np.array(1)}

    def read_input(self, look: Look, key: str, source: Node | None, value: Any) -> Any:
        """Gives the value, which any texture or vertex colours multiply."""
        if not source:
            return value
        if source.kind == "UsdPrimvarReader" and key == "base_color":
            look.color_name = str(source.get("varname", ""))
            return 1
        if source.kind != "UsdUVTexture" or source.output not in CHANNELS:
            self.answer.warn(f"the shader '{source.kind}' for {key} is left out", source.shader.GetPrim())
            return value
        chosen = slice(0, 3) if source.output == "rgb" else "rgba".index(source.output)
        if not self.add_texture(look, key, source):
            return np.array(source.get("fallback", (0, 0, 0, 1)))[chosen]
        scale, bias = np.array(source.get("scale", (1,) * 4))[chosen], np.array(source.get("bias", (0,) * 4))[chosen]
        if not bias.any():
            return scale
        # The host computes value * (1 - invert * texel).
        if np.all(bias > 0) and np.ptp(scale / bias) < 1e-6 and np.all(scale != 0):
            look.textures[key]["invert"] = -float(np.mean(scale / bias))
            return bias
        self.answer.warn("the bias of a texture is left out", source.shader.GetPrim())
        return scale

    def read_normal(self, look: Look, source: Node | None) -> None:
        """A map that is decoded as usual has the scale 2."""
        if source and source.kind == "UsdUVTexture" and self.add_texture(look, "normal", source):
            look.textures["normal"]["is_color"] = 0
            look.values["normal"] = np.array([*np.array(source.get("scale", (2,) * 4))[:2] / 2, 1])
        elif source:
            self.answer.warn("a normal that is not from a texture is left out", source.shader.GetPrim())

    def add_texture(self, look: Look, key: str, source: Node) -> bool:
        file = source.producer("file")
        image = self.answer.image(file, self.timeline.first) if file else None
        if image is None:
            return False
        matrix, coordinates, seen = np.eye(3), source.source("st"), []
        while coordinates and coordinates.kind == "UsdTransform2d" and coordinates.shader.GetPath() not in seen:
            angle = math.radians(coordinates.get("rotation", 0))
            (u, v), (x, y) = coordinates.get("scale", (1, 1)), coordinates.get("translation", (0, 0))
            cosine, sine = math.cos(angle), math.sin(angle)
            matrix = matrix @ [(cosine * u, -sine * v, x), (sine * u, cosine * v, y), (0, 0, 1)]
            seen.append(coordinates.shader.GetPath())
            coordinates = coordinates.source("in")
        wraps = [source.get(name, "") for name in ("wrapS", "wrapT")]
        if "black" in wraps:
            self.answer.warn("a texture's black border is left out, and its edge goes on", source.shader.GetPrim())
        space = source.get("sourceColorSpace", "auto")
        is_color = space == "sRGB" or (space != "raw" and key in ("base_color", "emission", "specular_color"))
        look.textures[key] = {
            "image": image,
            "is_color": int(is_color and source.output != "a"),
            "channel": CHANNELS.index(source.output) if source.output in CHANNELS else 0,
            "uv_set": str(coordinates.get("varname", "st")) if coordinates else "st",
            "wraps": [WRAPS.get(wrap, 0) for wrap in wraps],
            "rows": matrix[:2].ravel().tolist(),
        }
        return True
