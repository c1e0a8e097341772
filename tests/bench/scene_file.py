"""Reads the part of the scene format that the peers can render, and refuses the rest.

Where they have no equal of a material they get their nearest, and the scene lists that among its approximations.
"""

from __future__ import annotations

import configparser
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

Triple = tuple[float, ...]
WHITE, BLACK = (1, 1, 1), (0, 0, 0)
# Above this, the peers' single-scattering GGX loses light that ours keeps.
ROUGHEST_METAL = 0.2
FOLDER_SCENE = "scene.ini"


def scene_name(path: Path) -> str:
    """A folder's scene is named after the folder."""
    return path.absolute().parent.resolve().name if path.name == FOLDER_SCENE else path.stem


class Section:
    """Keys leave as they are read, so those left over are unsupported."""

    def __init__(self, path: Path, name: str, keys: dict[str, str]) -> None:
        self.path, self.name, self.keys = path, name, keys
        self.approximations: set[str] = set()

    def text(self, key: str, default: str = "") -> str:
        return self.keys.pop(key, "") or default

    def number(self, key: str, default: float) -> float:
        return float(self.text(key) or default)

    def flag(self, key: str) -> bool:
        return self.text(key) in ("true", "yes", "on", "1")

    def triple(self, key: str, default: str = "") -> Triple:
        values = tuple(map(float, self.text(key, default).replace(",", " ").split()))
        self.require(len(values) in (1, 3), f"{key} must be given, as one number or three")
        return values * (3 // len(values))

    def file(self, key: str) -> Path | None:
        name = self.text(key)
        return self.path.parent / name if name else None

    def require(self, condition: bool, rule: str) -> None:
        if not condition:
            sys.exit(f"{self.path}: [{self.name}] cannot be given to the peers: {rule}")

    def approximate(self, condition: bool, what: str) -> None:
        if condition:
            self.approximations.add(what)


@dataclass(frozen=True)
class Material:
    kind: str  # diffuse, plastic (gloss over diffuse), metal, glass or pane (thin glass)
    color: Triple
    texture: Path | None = None
    roughness: float = 0
    ior: float = 1.5
    specular: float = 0
    emission: Triple = BLACK
    alpha: float = 1
    alpha_texture: Path | None = None

    @property
    def emits(self) -> bool:
        return any(self.emission)

    @property
    def is_white_polished_metal(self) -> bool:
        return self.kind == "metal" and self.color == WHITE and not self.texture and self.roughness <= ROUGHEST_METAL


@dataclass(frozen=True)
class Volume:
    absorption: Triple
    scattering: Triple
    anisotropy: float


@dataclass(frozen=True)
class Model:
    """What objects can share. Without a material, it is an invisible boundary, or a glTF file with its own."""

    source: str | Path  # a shape's name, or a file
    smooth: bool
    material: Material | None
    interior: Volume | None

    @property
    def is_gltf(self) -> bool:
        return isinstance(self.source, Path) and self.source.suffix.lower() in (".glb", ".gltf")


@dataclass
class Sun:
    direction: Triple
    irradiance: Triple
    angle: float


@dataclass
class PointLight:
    position: Triple
    intensity: Triple


class Camera:
    def __init__(self, section: Section) -> None:
        self.position, self.look_at = section.triple("position"), section.triple("look_at")
        self.up, self.fov = section.triple("up", "0 1 0"), section.number("fov", 40)
        self.aperture_radius = section.number("aperture_radius", 0)
        distance = float(np.linalg.norm(np.subtract(self.look_at, self.position)))
        self.focus_distance = section.number("focus_distance", distance)


def read_material(section: Section) -> Material:
    color, texture = section.triple("base_color", "0.8"), section.file("base_color_texture")
    roughness, specular = section.number("roughness", 0.5), section.number("specular", 1)
    metallic, transmission = section.number("metallic", 0), section.number("transmission", 0)
    alpha, alpha_texture = section.number("alpha", 1), section.file("alpha_texture")
    ior, emission = section.number("ior", 1.5), section.triple("emission", "0")
    section.require({metallic, transmission} <= {0, 1}, "lobes must not be blended")
    section.require(color == WHITE or not texture, "a textured material must have base_color = 1")
    section.require(alpha == 1 or not alpha_texture, "alpha must be a number or a texture, not both")
    if metallic:
        kind = "metal"
    elif transmission:
        kind = "pane" if section.flag("thin") else "glass"
    else:
        kind = "plastic" if specular else "diffuse"
    if kind == "diffuse":
        roughness = 0  # It has no effect, and equal materials are merged.
    material = Material(kind, color, texture, roughness, ior, specular, emission, alpha, alpha_texture)
    is_clear = color == WHITE and not texture and not roughness
    section.approximate(kind == "plastic", "gloss over diffuse")
    section.approximate(kind == "metal" and not material.is_white_polished_metal, "coloured or rough metal")
    section.approximate(kind == "glass" and not is_clear, "coloured or rough glass")
    section.approximate(kind == "pane", "thin glass")
    section.approximate(alpha < 1 or bool(alpha_texture), "alpha")
    section.approximate(material.emits and (kind, color) != ("diffuse", BLACK), "emitters that reflect")
    return material


def read_volume(section: Section) -> Volume:
    absorption, scattering = section.triple("absorption", "0"), section.triple("scattering", "0")
    return Volume(absorption, scattering, section.number("anisotropy", 0))


def read_light(section: Section) -> Sun | PointLight:
    kind = section.text("type")
    section.require(kind in ("sun", "point"), "a light must be a sun or a point")
    if kind == "point":
        return PointLight(section.triple("position", "0"), section.triple("intensity", "1"))
    return Sun(section.triple("direction", "0 -1 0"), section.triple("irradiance", "1"), section.number("angle", 0.53))


def read_model(section: Section, materials: dict[str, Material], volumes: dict[str, Volume]) -> Model:
    source = section.file("file") or section.text("shape")
    surface, interior = section.text("material"), section.text("interior")
    section.require(not interior or interior in volumes, "its interior must be a volume of this file")
    smooth = section.flag("smooth") or source == "sphere"
    model = Model(source, smooth, materials.get(surface), volumes.get(interior))
    if model.is_gltf:
        section.require(not (surface or interior or smooth), "a glTF file must keep its own materials and normals")
        section.approximate(True, "glTF materials")
    else:
        section.require(surface == "none" or surface in materials, "it must name a material of this file")
    if isinstance(source, Path) and source.suffix == ".vox":
        section.require(model.material == Material("diffuse", WHITE), "voxels must be white and diffuse")
    return model


def read_placement(section: Section) -> np.ndarray:
    linear = np.diag(section.triple("scale", "1"))
    for axis, angle in enumerate(np.radians(section.triple("rotate", "0"))):
        about_x = [[1, 0, 0], [0, np.cos(angle), -np.sin(angle)], [0, np.sin(angle), np.cos(angle)]]
        linear = np.roll(about_x, axis, (0, 1)) @ linear
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, section.triple("translate", "0")
    return matrix


class Scene:
    def __init__(self, path: Path) -> None:
        parser = configparser.ConfigParser(inline_comment_prefixes=(";", "#"), interpolation=None)
        parser.read_dict({"render": {}, "film": {}, "camera": {}, "world": {}})
        parser.read_string(path.read_text(), str(path))
        sections = {name: Section(path.resolve(), name, dict(parser[name])) for name in parser.sections()}

        def named(kind: str) -> dict[str, Section]:
            return {name.split(None, 1)[1]: each for name, each in sections.items() if name.startswith(kind + " ")}

        render, film, world = sections["render"], sections["film"], sections["world"]
        film.require(film.text("filter") == "box", "the filter must be box")
        self.size = int(render.number("width", 960)), int(render.number("height", 540))
        self.max_bounces = int(render.number("max_bounces", 12))
        for overridden in "samples", "seed":
            render.text(overridden)
        self.camera = Camera(sections["camera"])
        self.world_color, self.world_image = world.triple("color", "0"), world.file("image")
        self.world_strength = world.number("strength", 1)
        self.lights = [read_light(section) for section in named("light").values()]
        materials = {name: read_material(section) for name, section in named("material").items()}
        volumes = {name: read_volume(section) for name, section in named("volume").items()}
        self.placements: dict[Model, list[np.ndarray]] = {}
        for section in named("object").values():
            self.placements.setdefault(read_model(section, materials, volumes), []).append(read_placement(section))
        for section in sections.values():
            section.require(not section.keys, f"they have no equal of {', '.join(section.keys)}")
        self.approximations = sorted({what for section in sections.values() for what in section.approximations})
        self.has_gltf = any(model.is_gltf for model in self.placements)
