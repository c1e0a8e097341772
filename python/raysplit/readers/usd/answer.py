"""Gathers what the host gets. Arrays are printed as they come, and the JSON that points into them last."""

import io
import json
import os
import struct
import zipfile
from typing import Any, BinaryIO

import numpy as np
from pxr import Ar, Sdf, Usd

Record = dict[str, Any]


def read_packed(path: str) -> bytes:
    """Of a file in a USDZ, which may itself lie in one."""
    package, member = Ar.SplitPackageRelativePathInner(path)
    with zipfile.ZipFile(io.BytesIO(read_packed(package)) if Ar.IsPackageRelativePath(package) else package) as archive:
        if archive.getinfo(member).compress_type != zipfile.ZIP_STORED:
            raise ValueError(f"{member} is compressed, which USDZ forbids")
        return archive.read(member)


class Answer:
    def __init__(self, path: str, out: BinaryIO) -> None:
        self.folder, self.out, self.size = os.path.dirname(path), out, 0
        self.lists: dict[str, list[Record]] = {
            name: [] for name in ("images", "materials", "meshes", "parts", "cameras", "lights", "worlds")
        }
        self.files: dict[str, None] = {}
        self.warnings: dict[str, str] = {}
        self.images: dict[str, int] = {}

    def add(self, kind: str, record: Record) -> int:
        self.lists[kind].append(record)
        return len(self.lists[kind]) - 1

    def array(self, values: Any, kind: type) -> list[int]:
        """Gives its offset and its size in bytes."""
        data = np.ascontiguousarray(values, kind).tobytes()
        place, padding = [self.size, len(data)], -len(data) % 8
        self.out.write(data)
        self.out.write(bytes(padding))
        self.size += len(data) + padding
        return place

    def places(self, matrices: np.ndarray) -> list[int]:
        """USD's matrices multiply rows, and the host's columns."""
        return self.array(np.swapaxes(matrices, -1, -2)[..., :3, :], np.float64)

    def warn(self, text: str, prim: Usd.Prim | None = None) -> None:
        """Each text is said once, with the first prim that it holds for."""
        self.warnings.setdefault(text, f"{prim.GetPath()}: {text}" if prim else text)

    def note_file(self, path: str) -> None:
        """The host refuses the model if it has used a file that is not its own."""
        if path:
            self.files[Ar.SplitPackageRelativePathOuter(path)[0]] = None

    def image(self, attribute: Usd.Attribute, time: Usd.TimeCode) -> int | None:
        """The host looks for a file itself, as for any format, unless that is inside a package."""
        asset = attribute.Get(time)
        if not isinstance(asset, Sdf.AssetPath) or not asset.path:
            return None
        if "<UDIM>" in asset.path:
            self.warn("textures in UDIM tiles are left out", attribute.GetPrim())
            return None
        path = asset.resolvedPath
        if not path:
            layer = next(spec.layer for spec in attribute.GetPropertyStack(time))
            path = os.path.join(os.path.dirname(Ar.SplitPackageRelativePathOuter(layer.realPath)[0]), asset.path)
        if path not in self.images:
            record: Record = {"name": path.removeprefix(self.folder + "/")}
            if asset.resolvedPath and Ar.IsPackageRelativePath(path):
                self.note_file(path)
                record["bytes"] = self.array(np.frombuffer(read_packed(path), np.uint8), np.uint8)
            self.images[path] = self.add("images", record)
        return self.images[path]

    def finish(self, **facts: Any) -> None:
        members = {**facts, **self.lists, "files": list(self.files), "warnings": list(self.warnings.values())}
        try:
            text = json.dumps(members, allow_nan=False, ensure_ascii=False).encode(errors="surrogateescape")
        except ValueError:
            raise ValueError("a number in it is not finite") from None
        self.out.write(text + struct.pack("<Q", len(text)))
