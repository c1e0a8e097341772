"""Collects the sections of a generated scene, and writes its assets."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import make_assets
import numpy as np


class Writer:
    def __init__(self, folder: Path) -> None:
        self.folder, self.random, self.sections = folder, np.random.default_rng(0), dict[str, str]()
        self.section("render", width=160, height=120, samples=256, max_bounces=32)
        self.section("film", filter="box")

    def section(self, name: str, **keys: Any) -> None:
        def words(value: Any) -> str:
            return value if isinstance(value, str) else " ".join(f"{number:.5g}" for number in np.ravel(value))

        self.sections[name] = f"[{name}]\n" + "".join(f"{key} = {words(value)}\n" for key, value in keys.items())

    def named(self, kind: str, **keys: Any) -> str:
        name = f"{kind[0]}{len(self.sections)}"
        self.section(f"{kind} {name}", **keys)
        return name

    def asset(self, name: str, write: Callable[..., None], *arguments: int) -> str:
        path = self.folder / "assets" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path, *arguments)
        return f"assets/{name}"

    def matte(self, color: Any, **keys: Any) -> str:
        return self.named("material", base_color=color, specular=0, **keys)

    def glossy(self, color: Any, roughness: float, **keys: Any) -> str:
        return self.named("material", base_color=color, roughness=roughness, **keys)

    def pattern(self, seed: int) -> str:
        return self.asset(f"pattern{seed}.png", make_assets.write_pattern, seed)

    def patterned(self, seed: int) -> str:
        return self.matte(1, base_color_texture=self.pattern(seed))

    def glass(self, ior: float) -> str:
        return self.named("material", base_color=1, transmission=1, roughness=0, ior=ior)

    def metal(self, roughness: float, color: Any = 1) -> str:
        return self.named("material", base_color=color, metallic=1, roughness=roughness)

    def put(self, source: str, material: str, scale: Any, at: Any = 0, rotate: Any = 0, **keys: Any) -> None:
        keys["file" if "." in source else "shape"] = source
        self.named("object", **keys, material=material, scale=scale, rotate=rotate, translate=at)

    def block(self, material: str, low: tuple[float, ...], high: tuple[float, ...]) -> None:
        self.put("cube", material, np.subtract(high, low), np.add(low, high) / 2)

    def daylight(self, direction: tuple[float, ...], gain: float = 1) -> None:
        self.section("world", color=(0.4, 0.5, 0.7), strength=gain)
        self.named("light", type="sun", direction=direction, irradiance=np.multiply((3, 2.6, 2.1), gain), angle=2)
