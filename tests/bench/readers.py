#!/usr/bin/env python3
"""Times `render info` on generated files: against assimp, and at two sizes a factor of ten apart.

Times are the least CPU seconds of several runs, memory is the peak resident size, and each answer is checked.
"""

import argparse
import json
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import numpy as np

# Writes a file of about that many items, and gives facts that `render info` must report.
Writer = Callable[[BinaryIO, int], dict]


def terrain(triangles: int) -> tuple[np.ndarray, np.ndarray]:
    """A rolling grid of exactly that many triangles, which must be a multiple of 1,000."""
    columns, rows = 500, triangles // 1000
    y, x = np.mgrid[: rows + 1, : columns + 1].astype("f4") / 100
    points = np.stack([x, y, np.sin(x) * np.cos(y)], -1).reshape(-1, 3)
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    return points, (first + [0, 1, columns + 2, 0, columns + 2, columns + 1]).reshape(-1, 3).astype("<u4")


def write_rows(file: BinaryIO, form: str, rows: np.ndarray) -> None:
    for start in range(0, len(rows), 100_000):
        block = rows[start : start + 100_000]
        file.write((form * len(block) % tuple(block.ravel().tolist())).encode())


def write_ply(file: BinaryIO, count: int, form: str = "binary_little_endian") -> dict:
    points, faces = terrain(count)
    file.write(
        f"ply\nformat {form} 1.0\nelement vertex {len(points)}\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {count}\nproperty list uchar int vertex_indices\nend_header\n".encode()
    )
    if form == "ascii":
        write_rows(file, "%f %f %f\n", points)
        write_rows(file, "3 %d %d %d\n", faces)
    else:
        records = np.full(count, 3, [("count", "u1"), ("corners", "<u4", 3)])
        records["corners"] = faces
        file.write(points.tobytes() + records.tobytes())
    return {"triangles": count}


def write_obj(file: BinaryIO, count: int, textured: bool = False) -> dict:
    points, faces = terrain(count)
    write_rows(file, "v %f %f %f\n", points)
    if textured:
        write_rows(file, "vt %f %f\n", points[:, :2])
        write_rows(file, "vn %f %f %f\n", points)
        write_rows(file, "f" + " %d/%d/%d" * 3 + "\n", np.repeat(faces + 1, 3, 1))
    else:
        write_rows(file, "f %d %d %d\n", faces + 1)
    return {"triangles": count}


def write_mtl(file: BinaryIO, count: int) -> dict:
    with open(Path(file.name).with_suffix(".mtl"), "wb") as library:
        write_rows(library, "newmtl m%d\nKd 0.5 0.5 0.5\nNs 10\n", np.arange(count))
    file.write(f"mtllib {Path(file.name).stem}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n".encode())
    write_rows(file, "usemtl m%d\nf 1 2 3\n", np.arange(count))
    return {"materials": count}


def write_stl(file: BinaryIO, count: int, text: bool = False) -> dict:
    points, faces = terrain(count)
    if text:
        file.write(b"solid a\n")
        form = "facet normal 0 0 1\nouter loop\n" + "vertex %f %f %f\n" * 3 + "endloop\nendfacet\n"
        write_rows(file, form, points[faces])
        file.write(b"endsolid a\n")
    else:
        records = np.zeros(count, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
        records["corners"] = points[faces]
        file.write(struct.pack("<80xI", count) + records.tobytes())
    return {"triangles": count}


def write_glb(file: BinaryIO, count: int, nodes: int = 1, points_only: bool = False) -> dict:
    points, faces = terrain(count)
    data = points.tobytes() + faces.tobytes()
    corners = {"componentType": 5125, "type": "SCALAR", "count": 3 * count, "byteOffset": points.nbytes}
    primitive = {"attributes": {"POSITION": 0}, **({"mode": 0} if points_only else {"indices": 1})}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(points)},
            {"bufferView": 0, **corners},
        ],
        "meshes": [{"primitives": [primitive]}] * nodes,
        "nodes": [{"mesh": i, "translation": [i, 0, 0]} for i in range(nodes)],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON") + text)
    file.write(struct.pack("<I4s", len(data), b"BIN") + data)
    return {"points": len(points)} if points_only else {"triangles": count * nodes}


def noise(count: int) -> bytes:
    return np.random.default_rng(1).integers(100, 140, count, "u1").tobytes()


def write_hdr(file: BinaryIO, count: int) -> dict:
    file.write(f"#?RADIANCE\n\n-Y {count // 4000} +X 4000\n".encode() + noise(4 * count))
    return {"size": [4000, count // 4000]}


def write_tga(file: BinaryIO, count: int) -> dict:
    file.write(struct.pack("<2xB9xHHBx", 2, 4000, count // 4000, 24) + noise(3 * count))
    return {"size": [4000, count // 4000]}


def write_converted(file: BinaryIO, count: int, *settings: str) -> dict:
    """An image in the format of the file's extension, as OpenImageIO's oiiotool writes it."""
    if not shutil.which("oiiotool"):
        sys.exit(f"{Path(file.name).name} needs oiiotool: apt install openimageio-tools")
    with open(f"{file.name}.tga", "wb") as source:
        expected = write_tga(source, count)
    subprocess.run(["oiiotool", source.name, *settings, "-o", file.name], check=True)
    return expected


def write_svo(file: BinaryIO, count: int, render: str) -> dict:
    """A terrain of that many triangles, with about twenty voxels for each."""
    with open(f"{file.name}.ply", "wb") as source:
        write_ply(source, count)
    command = [render, "voxelize", source.name, "-o", file.name, "--voxel-size", "0.0017", "--smooth", "--json"]
    return {"voxels": json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["voxels"]}


def write_xyz(file: BinaryIO, count: int) -> dict:
    write_rows(file, "%f %f %f\n", terrain(2 * count)[0][:count])
    return {"points": count}


def write_las(file: BinaryIO, count: int) -> dict:
    file.write(struct.pack("<4s20xBB68xHIIBHI20x3d72x", b"LASF", 1, 2, 227, 227, 0, 0, 20, count, *[0.001] * 3))
    records = np.zeros(count, [("position", "<i4", 3), ("rest", "u1", 8)])
    records["position"] = terrain(2 * count)[0][:count] * 1000
    file.write(records.tobytes())
    return {"points": count}


def write_nrrd(file: BinaryIO, count: int) -> dict:
    size = [200, 200, count // 40_000]
    file.write("NRRD0004\ntype: uint8\ndimension: 3\nsizes: {} {} {}\nencoding: raw\n\n".format(*size).encode())
    file.write(noise(count))
    return {"size": size}


def write_vol(file: BinaryIO, count: int) -> dict:
    size = [200, 200, count // 40_000]
    file.write(struct.pack("<3sB5i6f", b"VOL", 3, 1, *size, 1, 0, 0, 0, 1, 1, 1))
    file.write(np.ones(count, "<f4").tobytes())
    return {"size": size}


def write_vox(file: BinaryIO, count: int) -> dict:
    cells = np.ones((count, 4), "u1")
    cells[:, :3] = np.stack(np.unravel_index(np.arange(count), (250, 200, 200)), -1)
    chunks = struct.pack("<4s5i4s3i", b"SIZE", 12, 0, 250, 200, 200, b"XYZI", 4 + cells.nbytes, 0, count)
    file.write(struct.pack("<4si4s2i", b"VOX ", 150, b"MAIN", 0, len(chunks) + cells.nbytes))
    file.write(chunks + cells.tobytes())
    return {"voxels": count}


def write_scene(file: BinaryIO, count: int) -> dict:
    """Each object has a material of its own."""
    for i in range(count):
        file.write(f"[material m{i}]\nroughness = {i / count}\n".encode())
        file.write(f"[object o{i}]\nshape = cube\nmaterial = m{i}\ntranslate = {i % 300} 0 {i // 300}\n".encode())
    return {"objects": count}


def list_cases(render: str) -> list[tuple[str, Writer, int]]:
    """A file's name, its writer, and the larger of its two sizes."""
    return [
        ("binary.ply", write_ply, 5_000_000),
        ("plain.obj", write_obj, 5_000_000),
        ("text.ply", lambda file, count: write_ply(file, count, "ascii"), 2_000_000),
        ("textured.obj", lambda file, count: write_obj(file, count, True), 2_000_000),
        ("materials.obj", write_mtl, 200_000),
        ("binary.stl", write_stl, 5_000_000),
        ("text.stl", lambda file, count: write_stl(file, count, True), 1_000_000),
        ("mesh.glb", write_glb, 5_000_000),
        ("nodes.glb", lambda file, count: write_glb(file, 1000, count), 200_000),
        ("points.glb", lambda file, count: write_glb(file, 2 * count, points_only=True), 2_000_000),
        ("image.hdr", write_hdr, 20_000_000),
        ("image.tga", write_tga, 20_000_000),
        ("coded.hdr", write_converted, 20_000_000),
        ("image.png", write_converted, 20_000_000),
        ("image.jpg", write_converted, 20_000_000),
        ("scans.jpg", lambda *given: write_converted(*given, "--attrib", "jpeg:progressive", "1"), 20_000_000),
        ("image.webp", write_converted, 20_000_000),
        ("zip.exr", lambda *given: write_converted(*given, "-d", "half"), 20_000_000),
        ("dwa.exr", lambda *given: write_converted(*given, "-d", "half", "--compression", "dwaa"), 20_000_000),
        ("points.xyz", write_xyz, 2_000_000),
        ("points.las", write_las, 5_000_000),
        ("grid.nrrd", write_nrrd, 40_000_000),
        ("grid.vol", write_vol, 20_000_000),
        ("model.vox", write_vox, 5_000_000),
        ("model.svo", lambda file, count: write_svo(file, count, render), 2_000_000),
        ("scene.ini", write_scene, 100_000),
    ]


AGAINST_ASSIMP = {"binary.ply": 5, "plain.obj": 3}


def measure(command: list) -> tuple[float, float, str]:
    """Seconds, megabytes and the output. A child of this large process would inherit its peak; time's does not."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], check=False, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(done.stderr)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout


def time_reader(render: str, path: Path, expected: dict) -> tuple[float, float]:
    seconds, megabytes, output = measure([render, "info", path, "--json", "--threads", "1"])
    if not expected.items() <= json.loads(output).items():
        sys.exit(f"{path.name}: expected {expected}, but got {output}")
    return seconds, megabytes


def time_in_turn(options: argparse.Namespace, counts: dict[Path, int], write: Writer) -> list[tuple[float, float]]:
    """The best of each file. They take turns, so that a slow spell of the machine falls on all alike."""
    expected = {}
    for path, count in counts.items():
        with open(path, "wb") as file:
            expected[path] = write(file, count)
    rounds = [[time_reader(options.render, *case) for case in expected.items()] for _ in range(options.runs)]
    return [min(results) for results in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the files to time; all by default")
    parser.add_argument("--render", default="build/render")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    met = True
    cases = list_cases(options.render)
    if unknown := set(options.names) - {case[0] for case in cases}:
        parser.error(f"no such file to time: {', '.join(unknown)}")
    for name, write, count in (case for case in cases if case[0] in options.names or not options.names):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            small, large = time_in_turn(options, {Path(folder, f"small_{name}"): count // 10, path: count}, write)
            growth = [large[i] / small[i] for i in range(2)]
            met &= max(growth) <= 12
            print(
                f"{name:14} {count:>11,} {large[0]:6.2f} s {large[1]:5.0f} MB; "
                f"{growth[0]:4.1f} and {growth[1]:4.1f} times those of a tenth",
                flush=True,
            )
            if name in AGAINST_ASSIMP and shutil.which("assimp"):
                seconds, megabytes, _ = min(measure(["assimp", "info", path, "--raw"]) for _ in range(2))
                met &= seconds >= AGAINST_ASSIMP[name] * large[0] and large[1] < 250
                print(f"{'  assimp':26} {seconds:6.2f} s {megabytes:5.0f} MB; {seconds / large[0]:4.1f} times as long")
    sys.exit(0 if met else "a target was missed")


if __name__ == "__main__":
    main()
