#!/usr/bin/env python3
"""Fails if today's public headers break a plugin that was built against those of version 1.

It asks clang for every struct's layout, and for every constant and function. Then it plants breaking changes in
the old headers, each of which it must notice.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TODAY = [HERE / "../../plugins/include", HERE / "../../plugins/sdk/include"]

# Text of device.h, what replaces it, and whether old plugins survive that.
PLANTED = [
    ("uint32_t first_sample;", "uint64_t first_sample;", False),
    ("uint32_t first_sample;", "uint32_t added; uint32_t first_sample;", False),
    ("uint32_t x, y, width, height;", "uint32_t y, x, width, height;", False),
    ("uint32_t x, y, width, height;", "uint32_t x, y, width, height, depth;", False),
    ("void (*close)(rs_device *device);", "void (*close)(rs_device *device, bool now);", False),
    ("RS_ERROR_MEMORY = 3", "RS_ERROR_MEMORY = 5", False),
    ("#define RS_TILE_SIZE 32", "#define RS_TILE_SIZE 64", False),
    ("} rs_conversion;", "uint32_t in_the_padding; } rs_conversion;", False),
    ("} rs_job;", "uint64_t added; } rs_job;", True),
    ("#define RS_ABI_MINOR 0", "#define RS_ABI_MINOR 1\n#define RS_ADDED 1", True),
]


@dataclass
class Layout:
    fields: list[tuple[int, str]]  # The offset; the type and name.
    size: int


@dataclass
class Interface:
    structs: dict[str, Layout]
    names: dict[str, str]  # The value of a constant or macro; the type of a function.


def clang(folders: list[Path], *options: str) -> str:
    command = ["clang", "-x", "c", "-", *(f"-I{folder}" for folder in folders), *options]
    source = "#include <raysplit/backend.h>\n#include <raysplit/compat_c.h>\n"
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def read_interface(folders: list[Path]) -> Interface:
    layouts = clang(folders, "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete")
    structs = {}
    for name, body, size in re.findall(r"\| struct (rs_\w+)\n(.*?)\[sizeof=(\d+)", layouts, re.DOTALL):
        fields = re.findall(r"(\d+) \|   (\S.*)", body)
        structs[name] = Layout([(int(offset), text) for offset, text in fields], int(size))
    text = clang(folders, "-E", "-dD")
    names = dict(re.findall(r"#define (RS_\w+)(.*)", text) + re.findall(r"\b(RS_\w+) = (\w+)", text))
    tree = clang(folders, "-fsyntax-only", "-Xclang", "-ast-dump", "-Xclang", "-ast-dump-filter=rs_")
    names.update(re.findall(r"FunctionDecl .* (rs_\w+) '(.*)'", tree))
    del names["RS_ABI_MINOR"]
    return Interface(structs, names)


def struct_breaks(name: str, old: Layout, new: Layout) -> list[str]:
    breaks = [f"{name} no longer has '{text}' at {at}" for at, text in old.fields if (at, text) not in new.fields]
    grows = old.fields[0] == (0, "uint32_t size")
    if not grows and new.size != old.size:
        breaks.append(f"{name} has no size field, and may not grow")
    for at, text in new.fields:
        if at < old.size and (at, text) not in old.fields:
            breaks.append(f"{name} has '{text}' at {at}, within its first {old.size} bytes")
    return breaks


def find_breaks(old: Interface, new: Interface) -> list[str]:
    breaks = [
        f"{name} was '{value.strip()}', and is '{new.names.get(name, 'gone').strip()}'"
        for name, value in old.names.items()
        if "".join(new.names.get(name, "gone").split()) != "".join(value.split())
    ]
    for name, layout in old.structs.items():
        breaks += struct_breaks(name, layout, new.structs.get(name, Layout([], 0)))
    return breaks


def misjudged_changes(old: Interface) -> list[str]:
    header = (HERE / "include/raysplit/device.h").read_text()
    misjudged = []
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "raysplit").mkdir()
        for before, after, harmless in PLANTED:
            (Path(folder) / "raysplit/device.h").write_text(header.replace(before, after))
            breaks = find_breaks(old, read_interface([Path(folder), HERE / "include"]))
            if before not in header or harmless == bool(breaks):
                misjudged.append(f"the planted change to '{after}' was misjudged")
    return misjudged


def main() -> int:
    old = read_interface([HERE / "include"])
    faults = find_breaks(old, read_interface(TODAY)) + misjudged_changes(old)
    print("\n".join(faults) or f"{len(old.structs)} structs and {len(old.names)} names are as in version 1")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
