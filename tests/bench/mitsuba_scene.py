"""Translates a scene for Mitsuba 3, whose variant must be set first.

Mitsuba's emitters shine from their fronts alone, so a scene agrees only if their backs are hidden. It has no sun
with a disc, so that is a far sphere. It chooses among emitters by the weights given here.
"""

import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np
from meshes import Mesh, load_mesh
from scene_file import WHITE, Camera, Material, Model, PointLight, Scene, Sun, Volume

Plugin = dict[str, Any]
SUN_DISTANCE = 1e4


def rgb(values: Any) -> Plugin:
    return {"type": "rgb", "value": [float(value) for value in values]}


def scattering(material: Material, color: Plugin) -> Plugin:
    """The BSDF that equals the material, or else the nearest."""
    indices = {"int_ior": material.ior, "ext_ior": 1.0}
    rough, lobe = ("rough", {"distribution": "ggx", "alpha": material.roughness**2}) if material.roughness else ("", {})
    if material.kind == "pane":
        return {"type": "thindielectric", "specular_transmittance": color, **indices}
    if material.kind == "glass":
        tint = {"specular_transmittance": color} if material.texture or material.color != WHITE else {}
        return {"type": rough + "dielectric", **tint, **indices, **lobe}
    fronts = {
        "diffuse": {"type": "diffuse", "reflectance": color},
        "metal": {"type": rough + "conductor", "material": "none", "specular_reflectance": color, **lobe},
        "plastic": {"type": rough + "plastic", "diffuse_reflectance": color, **indices, **lobe},
    }
    return {"type": "twosided", "front": fronts[material.kind]}


def opacity(path: Path) -> Plugin:
    """The image's alpha channel, or its red if it has none."""
    image = mi.Bitmap(str(path))
    channel = np.atleast_3d(np.array(image))[..., -1 if image.has_alpha() else 0]
    grey = mi.Bitmap(np.ascontiguousarray(channel))
    return {"type": "bitmap", "bitmap": grey, "raw": True}


def bsdf(material: Material | None, colored: bool = False) -> Plugin:
    if not material:
        return {"type": "null"}
    color = rgb(material.color)
    if material.texture:
        color = {"type": "bitmap", "filename": str(material.texture)}
    elif colored:
        color = {"type": "mesh_attribute", "name": "face_color"}
    solid = scattering(material, color)
    if material.alpha_texture or material.alpha < 1:
        alpha = opacity(material.alpha_texture) if material.alpha_texture else material.alpha
        return {"type": "mask", "opacity": alpha, "solid": solid}
    return solid


def medium(volume: Volume) -> Plugin:
    extinction = np.maximum(np.add(volume.absorption, volume.scattering), 1e-9)
    phase = {"type": "hg", "g": volume.anisotropy}
    return {
        "type": "homogeneous",
        "sigma_t": rgb(extinction),
        "albedo": rgb(volume.scattering / extinction),
        "phase": phase,
    }


def placed(mesh: Mesh, matrix: np.ndarray) -> Mesh:
    linear, offset = matrix[:3, :3].astype(np.float32), matrix[:3, 3].astype(np.float32)
    triangles = mesh.triangles if np.linalg.det(linear) > 0 else mesh.triangles[:, ::-1]
    normals = None
    if mesh.normals is not None:
        normals = mesh.normals @ np.linalg.inv(linear)
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-20)
    return Mesh(mesh.points @ linear.T + offset, triangles, mesh.uvs, mesh.colors, normals)


def joined(parts: list[Mesh]) -> Mesh:
    """Of built-in shapes, which all have texture coordinates and no colours."""
    if len(parts) == 1:
        return parts[0]
    firsts = np.cumsum([0] + [len(part.points) for part in parts])
    return Mesh(
        np.concatenate([part.points for part in parts]),
        np.concatenate([part.triangles + first for part, first in zip(parts, firsts)]),
        np.concatenate([part.uvs for part in parts if part.uvs is not None]),
    )


def area(mesh: Mesh) -> float:
    a, b, c = mesh.points[mesh.triangles.T]
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)


def make_mesh(source: Mesh, model: Model, reach: float) -> Any:
    material, properties = model.material, mi.Properties()
    properties["bsdf"] = mi.load_dict(bsdf(material, source.colors is not None))
    if material and material.emits:
        weight = float(np.mean(material.emission)) * area(source) / 4 / reach**2
        properties["emitter"] = mi.load_dict(
            {"type": "area", "radiance": rgb(material.emission), "sampling_weight": weight}
        )
    if model.interior:
        properties["interior"] = mi.load_dict(medium(model.interior))
    uvs = source.uvs if material and (material.texture or material.alpha_texture) else None
    smooth = model.smooth or source.normals is not None
    mesh = mi.Mesh("mesh", len(source.points), len(source.triangles), properties, smooth, uvs is not None)
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"] = np.asarray(source.points, np.float32).ravel()
    buffers["faces"] = np.asarray(source.triangles, np.uint32).ravel()
    if uvs is not None:
        buffers["vertex_texcoords"] = (uvs * (1, -1) + (0, 1)).astype(np.float32).ravel()
    buffers.update()
    if source.normals is not None:
        # New positions make Mitsuba work out normals of its own, so the file's follow in a second update.
        buffers["vertex_normals"] = np.asarray(source.normals, np.float32).ravel()
        buffers.update()
    if source.colors is not None:
        mesh.add_attribute("face_color", 3, source.colors[source.triangles[:, 0]].ravel().tolist())
    return mesh


def is_instanced(model: Model, matrices: list[np.ndarray]) -> bool:
    """Built-in shapes are copied, and joined by material, as one BVH traces faster. Emitters cannot be instances."""
    plain = not model.interior and model.material is not None and not model.material.emits
    return plain and isinstance(model.source, Path) and len(matrices) > 1


def shapes(scene: Scene, reach: float) -> dict[str, Any]:
    found: dict[str, Any] = {}
    copies: dict[Model, list[Mesh]] = defaultdict(list)
    for number, (model, matrices) in enumerate(scene.placements.items()):
        mesh = load_mesh(model.source)
        if is_instanced(model, matrices):
            found[f"group{number}"] = {"type": "shapegroup", "mesh": make_mesh(mesh, model, reach)}
            for copy, matrix in enumerate(matrices):
                found[f"instance{number}_{copy}"] = {
                    "type": "instance",
                    "group": {"type": "ref", "id": f"group{number}"},
                    "to_world": mi.ScalarTransform4f(matrix.tolist()),
                }
        elif isinstance(model.source, str):
            copies[Model("", model.smooth, model.material, model.interior)] += [placed(mesh, m) for m in matrices]
        else:
            for copy, matrix in enumerate(matrices):
                found[f"mesh{number}_{copy}"] = make_mesh(placed(mesh, matrix), model, reach)
    for number, (model, parts) in enumerate(copies.items()):
        found[f"shapes{number}"] = make_mesh(joined(parts), model, reach)
    return found


def light(source: Sun | PointLight, reach: float) -> Plugin:
    if isinstance(source, PointLight):
        weight = float(np.mean(source.intensity)) / reach**2
        return {
            "type": "point",
            "position": source.position,
            "intensity": rgb(source.intensity),
            "sampling_weight": weight,
        }
    weight = float(np.mean(source.irradiance))
    if not source.angle:
        irradiance = rgb(source.irradiance)
        return {
            "type": "directional",
            "direction": source.direction,
            "irradiance": irradiance,
            "sampling_weight": weight,
        }
    sine = math.sin(math.radians(source.angle / 2))
    radiance = rgb(np.divide(source.irradiance, math.pi * sine**2))
    return {
        "type": "sphere",
        "center": (np.divide(source.direction, -np.linalg.norm(source.direction)) * SUN_DISTANCE).tolist(),
        "radius": SUN_DISTANCE * sine,
        "emitter": {"type": "area", "radiance": radiance, "sampling_weight": weight},
    }


def world(scene: Scene) -> dict[str, Plugin]:
    if scene.world_image:
        # Mitsuba's map is centred on +Z, and ours on +X.
        turn = mi.ScalarTransform4f().rotate((0, 1, 0), 90)
        image = mi.Bitmap(str(scene.world_image))
        weight = math.pi * scene.world_strength * float(np.array(image).mean())
        found = {"type": "envmap", "bitmap": image, "scale": scene.world_strength, "to_world": turn}
        return {"world": found | {"sampling_weight": weight}}
    radiance = np.multiply(scene.world_color, scene.world_strength)
    if not radiance.any():
        return {}
    return {"world": {"type": "constant", "radiance": rgb(radiance), "sampling_weight": float(radiance.mean())}}


def sensor(camera: Camera, size: tuple[int, int], samples: int) -> Plugin:
    """The sampler rounds the count up to fill its grid: 32 becomes 35."""
    lens = {"type": "thinlens", "aperture_radius": camera.aperture_radius, "focus_distance": camera.focus_distance}
    return (lens if camera.aperture_radius else {"type": "perspective"}) | {
        "fov": camera.fov,
        "fov_axis": "y",
        "to_world": mi.ScalarTransform4f().look_at(camera.position, camera.look_at, camera.up),
        "film": {"type": "hdrfilm", "width": size[0], "height": size[1], "rfilter": {"type": "box"}},
        "sampler": {"type": "multijitter", "sample_count": samples},
    }


def describe(scene: Scene) -> Plugin:
    """All but the sensor and the integrator. An emitter's weight is its irradiance at the view's distance."""
    if scene.has_gltf:
        sys.exit("Mitsuba does not read glTF")
    reach = math.dist(scene.camera.position, scene.camera.look_at)
    lights = {f"light{number}": light(source, reach) for number, source in enumerate(scene.lights)}
    return {"type": "scene", **shapes(scene, reach), **lights, **world(scene)}
