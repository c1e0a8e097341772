import base64
import json
import struct
import subprocess
from pathlib import Path

from kit import ReaderTest


def put_sheet(side: int, with_faces: bool = True) -> None:
    """Writes a.drc: a unit square of that many vertices a side, whose colours are bytes."""
    faces = [(i, i + 1, i + side + 1, i + side) for i in range(side * (side - 1) * with_faces) if (i + 1) % side]
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {side * side}\n"
    header += "".join(f"property float {name}\n" for name in "xyz")
    header += "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
    header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\n" * with_faces + "end_header\n"
    places = [(i % side / (side - 1), i // side / (side - 1)) for i in range(side * side)]
    Path("a.ply").write_bytes(
        header.encode()
        + b"".join(struct.pack("<3f3B", x, y, 0, 255, 51, 0) for x, y in places)
        + b"".join(struct.pack("<B4i", 4, *face) for face in faces)
    )
    command = ["draco_encoder", "-i", "a.ply", "-o", "a.drc"] + ["-point_cloud"] * (not with_faces)
    subprocess.run(command, check=True, capture_output=True)


def put_gltf(**members: int) -> None:
    """Wraps a.drc in an unlit a.gltf. Draco gives the counts, so the accessors' own do not matter."""
    stream, attributes = Path("a.drc").read_bytes(), {"POSITION": 0, "COLOR_0": 1}
    extensions = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": attributes}}
    document = {
        "asset": {"version": "2.0"},
        "extensionsRequired": list(extensions),
        "buffers": [{"byteLength": len(stream), "uri": "data:;base64," + base64.b64encode(stream).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": len(stream)}],
        "accessors": [
            {"componentType": 5126, "count": 1, "type": "VEC3"},
            {"componentType": 5121, "count": 1, "type": "VEC3", "normalized": True},
            {"componentType": 5125, "count": 1, "type": "SCALAR"},
        ],
        "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
        "meshes": [{"primitives": [{"attributes": attributes, "extensions": extensions, "material": 0, **members}]}],
        "nodes": [{"mesh": 0}],
    }
    Path("a.gltf").write_text(json.dumps(document))


class Draco(ReaderTest):
    def test_a_mesh_may_have_more_than_65535_vertices(self) -> None:
        put_sheet(257)
        put_gltf(indices=2)
        for name in "a.drc", "a.gltf":
            found = self.info(name)
            self.assert_near([found["triangles"], found["area"], *found["bounds_max"]], [2 * 256**2, 1, 1, 1, 0], 1e-4)

    def test_colours_in_bytes_and_no_indices(self) -> None:
        put_sheet(3)
        put_gltf()
        view = ["--set", "camera.position=0.5 0.5 0.2", "--set", "camera.look_at=0.5 0.5 0"]
        self.assert_near(self.mean_color("a.gltf", *view), [1, 0.2, 0], 1e-3)

    def test_points(self) -> None:
        put_sheet(20, with_faces=False)
        put_gltf(mode=0)
        self.assertEqual(self.info("a.gltf")["points"], 400)
        found = self.info("a.drc")
        self.assert_near([found["points"], *found["mean_rgb"]], [400, 1, 0.2, 0], 1e-6)

    def test_refusals(self) -> None:
        put_sheet(20, with_faces=False)
        stream = Path("a.drc").read_bytes()
        Path("vast.drc").write_bytes(stream[:11] + struct.pack("<i", 2_000_000_000) + stream[15:])
        self.assert_refused(["info", "vast.drc"], "vast.drc", "damaged")
        put_sheet(20)
        self.assert_damage_is_refused("a.drc", 4)
        put_gltf(indices=2)
        self.assert_absence_is_refused("a.gltf", "./dev readers")
