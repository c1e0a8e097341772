"""Renders a scene file with Cycles, from Blender 3.4 on, with unbiased settings.

    blender -b --factory-startup -P cycles_render.py -- SCENE.ini --image 32 1 out.exr
    python cycles_render.py -- SCENE.ini --image 32 1 out.exr      (a Python that has bpy)

The time reported is that of the render call, which builds the BVH. Start-up and reading the scene are left out.
"""

import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

sys.path.insert(0, str(Path(__file__).resolve().parent))  # Blender does not look beside a script.
from meshes import load_mesh
from peer import clocks, images_wanted, peer_parser, report
from scene_file import BLACK, Camera, Material, Model, PointLight, Scene, Sun, Volume

Y_UP_TO_Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")


def set_if_known(owner: Any, **settings: Any) -> None:
    """For settings that only some versions have."""
    for name, value in settings.items():
        if hasattr(owner, name):
            setattr(owner, name, value)


def empty_tree(owner: Any) -> Any:
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return owner.node_tree


def connect(tree: Any, value: Any, socket: Any) -> None:
    if isinstance(value, bpy.types.Node):
        value = value.outputs[0]
    if isinstance(value, bpy.types.NodeSocket):
        tree.links.new(value, socket)
    else:
        socket.default_value = (*value, 1) if isinstance(value, tuple) else value


def add_node(tree: Any, kind: str, **inputs: Any) -> Any:
    node = tree.nodes.new("ShaderNode" + kind)
    for name, value in inputs.items():
        connect(tree, value, node.inputs[name])
    return node


def combine(tree: Any, kind: str, *inputs: Any) -> Any:
    """For the nodes that add and mix shaders, whose inputs share one name."""
    node = add_node(tree, kind)
    for value, socket in zip(inputs, node.inputs):
        connect(tree, value, socket)
    return node


def image_node(tree: Any, kind: str, path: Path) -> Any:
    node = add_node(tree, kind)
    node.image = bpy.data.images.load(str(path), check_existing=True)
    return node


def alpha_socket(tree: Any, path: Path) -> Any:
    """The image's alpha channel, or its red if it has none."""
    node = add_node(tree, "TexImage")
    node.image = bpy.data.images.load(str(path))
    has_alpha = node.image.depth in (16, 32)
    node.image.colorspace_settings.name = "Non-Color"
    return node.outputs["Alpha"] if has_alpha else add_node(tree, "SeparateColor", Color=node).outputs["Red"]


def glossy_node(tree: Any, roughness: float) -> Any:
    kind = "BsdfGlossy" if bpy.app.version < (4, 0) else "BsdfAnisotropic"
    node = add_node(tree, kind, Color=(1, 1, 1), Roughness=roughness)
    node.distribution = "GGX"
    return node


def scattering_node(tree: Any, material: Material, colored: bool) -> Any:
    """The cheapest closure that equals the material, or else the nearest."""
    color: Any = material.color
    if material.texture:
        color = image_node(tree, "TexImage", material.texture)
    if colored:
        color = add_node(tree, "Attribute")
        color.attribute_name = "palette"
    if material.kind == "diffuse":
        return add_node(tree, "BsdfDiffuse", Color=color)
    if material.kind == "glass":
        return add_node(tree, "BsdfGlass", Color=color, Roughness=material.roughness, IOR=material.ior)
    if material.kind == "pane":
        # Cycles has no thin glass, so this reflects at every angle what a pane's two faces do head on.
        one_face = ((material.ior - 1) / (material.ior + 1)) ** 2
        clear, mirror = add_node(tree, "BsdfTransparent", Color=color), glossy_node(tree, material.roughness)
        return combine(tree, "MixShader", 2 * one_face / (1 + one_face), clear, mirror)
    if material.is_white_polished_metal:
        return glossy_node(tree, material.roughness)
    specular = "Specular" if bpy.app.version < (4, 0) else "Specular IOR Level"
    inputs = {"Base Color": color, specular: material.specular / 2, "Metallic": float(material.kind == "metal")}
    return add_node(tree, "BsdfPrincipled", Roughness=material.roughness, IOR=material.ior, **inputs)


def surface_node(tree: Any, material: Material, colored: bool) -> Any:
    node = scattering_node(tree, material, colored)
    if material.emits:
        glow = add_node(tree, "Emission", Color=material.emission, Strength=1)
        reflects = (material.kind, material.color) != ("diffuse", BLACK)
        node = combine(tree, "AddShader", node, glow) if reflects else glow
    if material.alpha_texture or material.alpha < 1:
        alpha = alpha_socket(tree, material.alpha_texture) if material.alpha_texture else material.alpha
        node = combine(tree, "MixShader", alpha, add_node(tree, "BsdfTransparent"), node)
    return node


def volume_node(tree: Any, volume: Volume) -> Any:
    peak = max(*volume.absorption, 1e-9)
    absorb = add_node(tree, "VolumeAbsorption", Color=tuple(1 - a / peak for a in volume.absorption), Density=peak)
    scatter = add_node(tree, "VolumeScatter", Color=volume.scattering, Density=1, Anisotropy=volume.anisotropy)
    return combine(tree, "AddShader", absorb, scatter)


def make_material(model: Model, colored: bool) -> Any:
    material = bpy.data.materials.new("material")
    set_if_known(material.cycles, homogeneous_volume=True)
    if model.source in ("cube", "sphere") and model.material and model.material.emits:
        set_if_known(material.cycles, emission_sampling="FRONT")
    tree, shaders = empty_tree(material), {}
    if model.material:
        shaders["Surface"] = surface_node(tree, model.material, colored)
    if model.interior:
        shaders["Volume"] = volume_node(tree, model.interior)
    add_node(tree, "OutputMaterial", **shaders)
    return material


def make_mesh(model: Model) -> Any:
    """Copies whole arrays, which takes less time and memory than Blender's importers."""
    source, mesh = load_mesh(model.source), bpy.data.meshes.new("mesh")
    corners = np.asarray(source.triangles, np.int32).ravel()
    normals = source.normals
    mesh.vertices.add(len(source.points))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(source.triangles))
    mesh.vertices.foreach_set("co", np.asarray(source.points, np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.foreach_set("loop_start", np.arange(0, len(corners), 3, dtype=np.int32))
    if bpy.app.version < (3, 6):
        mesh.polygons.foreach_set("loop_total", np.full(len(source.triangles), 3, np.int32))
    mesh.polygons.foreach_set("use_smooth", np.full(len(source.triangles), model.smooth or normals is not None))
    if source.uvs is not None and model.material and (model.material.texture or model.material.alpha_texture):
        mesh.uv_layers.new().data.foreach_set("uv", source.uvs[corners].astype(np.float32).ravel())
    if source.colors is not None:
        rgba = np.insert(source.colors, 3, 1, axis=1).astype(np.float32)
        mesh.attributes.new("palette", "FLOAT_COLOR", "POINT").data.foreach_set("color", rgba.ravel())
    mesh.materials.append(make_material(model, source.colors is not None))
    del source, corners
    mesh.update(calc_edges=True)
    if normals is not None:
        set_if_known(mesh, use_auto_smooth=True)
        mesh.normals_split_custom_set_from_vertices(normals.tolist())
    return mesh


def place(data: Any, matrix: Any) -> Any:
    item = bpy.data.objects.new(data.name, data)
    item.matrix_world = Y_UP_TO_Z_UP @ matrix
    set_if_known(item.cycles, shadow_terminator_geometry_offset=0)
    set_if_known(item, shadow_terminator_geometry_offset=0)
    bpy.context.scene.collection.objects.link(item)
    return item


def add_gltf(path: Path, matrix: Any) -> None:
    """Blender's importer reads the meshes and materials, and turns them to its own up axis. Lights stay off."""
    known = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(path))
    for item in set(bpy.data.objects) - known:
        item.hide_render |= item.type == "LIGHT"
        if not item.parent:
            item.matrix_world = Y_UP_TO_Z_UP @ matrix @ Y_UP_TO_Z_UP.inverted() @ item.matrix_basis


def add_light(source: Sun | PointLight) -> None:
    if isinstance(source, Sun):
        light = bpy.data.lights.new("sun", "SUN")
        light.color, light.energy, light.angle = source.irradiance, 1, math.radians(source.angle)
        matrix = Vector(source.direction).to_track_quat("-Z", "Y").to_matrix().to_4x4()
    else:
        # Cycles gives a point lamp of energy E the radiant intensity E / 4 pi.
        light = bpy.data.lights.new("point", "POINT")
        light.color, light.energy, light.shadow_soft_size = source.intensity, 4 * math.pi, 0
        matrix = Matrix.Translation(source.position)
    place(light, matrix).visible_camera = False


def add_camera(source: Camera) -> None:
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit, camera.clip_start, camera.clip_end = "VERTICAL", 1e-3, 1e6
    camera.angle_y = math.radians(source.fov)
    if source.aperture_radius:
        camera.dof.use_dof, camera.dof.focus_distance = True, source.focus_distance
        camera.dof.aperture_fstop = camera.lens * 1e-3 / (2 * source.aperture_radius)
    back = (Vector(source.position) - Vector(source.look_at)).normalized()
    right = Vector(source.up).cross(back).normalized()
    turn = Matrix((right, back.cross(right), back)).transposed()
    bpy.context.scene.camera = place(camera, Matrix.LocRotScale(source.position, turn, None))


def add_world(scene: Scene) -> None:
    bpy.context.scene.world = bpy.data.worlds.new("world")
    tree = empty_tree(bpy.context.scene.world)
    color = image_node(tree, "TexEnvironment", scene.world_image) if scene.world_image else scene.world_color
    add_node(tree, "OutputWorld", Surface=add_node(tree, "Background", Color=color, Strength=scene.world_strength))


def configure(scene: Scene, size: tuple[int, int], threads: int) -> None:
    """No clamp, blur, adaptive sampling or denoising."""
    render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = size
    render.use_compositing = render.use_sequencer = False
    if threads:
        render.threads_mode, render.threads = "FIXED", threads
    render.image_settings.file_format = "OPEN_EXR"
    render.image_settings.color_mode, render.image_settings.color_depth = "RGB", "16"
    cycles.pixel_filter_type = "BOX"
    cycles.use_adaptive_sampling = cycles.use_denoising = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    for kind in "max", "diffuse", "glossy", "transmission", "volume":
        setattr(cycles, kind + "_bounces", scene.max_bounces)
    cycles.transparent_max_bounces = 256
    set_if_known(cycles, use_light_tree=True)


def main() -> None:
    options = peer_parser(__doc__).parse_args(sys.argv[sys.argv.index("--") + 1 :])
    scene = Scene(options.scene)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    configure(scene, options.size or scene.size, options.threads)
    add_camera(scene.camera)
    add_world(scene)
    for light in scene.lights:
        add_light(light)
    for model, matrices in scene.placements.items():
        mesh = None if model.is_gltf else make_mesh(model)
        for matrix in matrices:
            if mesh:
                place(mesh, Matrix(matrix.tolist()))
            else:
                add_gltf(Path(model.source), Matrix(matrix.tolist()))
    for samples, seed, path in images_wanted(options):
        bpy.context.scene.cycles.samples, bpy.context.scene.cycles.seed = samples, seed
        start = clocks()
        bpy.ops.render.render()
        report("Cycles " + bpy.app.version_string, samples, clocks() - start)
        bpy.data.images["Render Result"].save_render(path)


if __name__ == "__main__":
    main()
