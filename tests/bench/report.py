"""Writes the benchmark's results: tables in Markdown, every figure in JSON, and a plot of error against time."""

import json
import math
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter
from measures import FIRST_SAMPLES, EqualNoise, FirstImage, Sort
from renderers import OURS

WRONG = "disagrees"
PLOT_COLUMNS = 5


@dataclass
class Results:
    conditions: dict[str, str]
    versions: dict[str, str] = field(default_factory=dict)
    equal_noise: dict[str, EqualNoise] = field(default_factory=dict)
    first_image: dict[str, FirstImage] = field(default_factory=dict)
    shader_sort: dict[str, Sort] = field(default_factory=dict)


def table(title: str, about: str, heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = ["| " + " | ".join(cells) + " |" for cells in (heads, ["---", *["--:"] * (len(heads) - 1)], *rows)]
    return f"## {title}\n\n{about}\n\n" + "\n".join(lines) + "\n"


def lead(figures: dict[str, float]) -> float | None:
    """The best peer's figure over ours."""
    theirs = [figure for name, figure in figures.items() if name != OURS]
    return min(theirs) / figures[OURS] if theirs else None


def cell(figures: dict[str, float], name: str, form: str) -> str:
    if name not in figures:
        return WRONG
    return format(figures[name], form) + ("" if name == OURS else f" ({figures[name] / figures[OURS]:.1f}x)")


def comparison(title: str, about: str, form: str, scenes: dict[str, dict[str, float]], names: dict[str, str]) -> str:
    leads = {scene: ratio for scene, figures in scenes.items() if (ratio := lead(figures))}
    rows = [
        [scene] + [cell(figures, name, form) for name in names] + [f"{leads[scene]:.2f}" if scene in leads else ""]
        for scene, figures in scenes.items()
    ]
    text = table(title, about, ["Scene", *names.values(), "Best peer / raysplit"], rows)
    if len(leads) > 1:
        worst = min(leads, key=leads.__getitem__)
        text += (
            f"\nThe median is {statistics.median(leads.values()):.2f}, and the worst {leads[worst]:.2f} ({worst}).\n"
        )
    return text


def noise_tables(scenes: dict[str, EqualNoise], names: dict[str, str]) -> list[str]:
    about = (
        "Seconds to the least noise that any peer reached, read from each renderer's curve. Ours are those of the whole"
        " process; the peers' leave out start-up, reading the scene and compiling kernels."
    )
    seconds = {scene: each.seconds for scene, each in scenes.items()}
    last = {
        scene: {name: (curve.seconds[-1], curve.noise[-1]) for name, curve in each.curves.items()}
        for scene, each in scenes.items()
    }
    rows = [
        [scene]
        + ["{:.2f} s, {:.3g}".format(*points[name]) if name in points else WRONG for name in names]
        + [f"{ratio:.2f}" if (ratio := lead({name: math.prod(point) for name, point in points.items()})) else ""]
        for scene, points in last.items()
    ]
    about_last = (
        "Time and noise at the highest sample count; the last column compares their products. Noise is the relative"
        " variance between two seeds, less the worst 0.1% of pixels."
    )
    return [
        comparison("Time to equal noise", about, ".2f", seconds, names),
        table("At equal samples", about_last, ["Scene", *names.values(), "Best peer / raysplit"], rows),
    ]


def first_image_tables(scenes: dict[str, FirstImage], names: dict[str, str]) -> list[str]:
    about = f"Seconds of the whole process, for {FIRST_SAMPLES} samples at the scene's own size."
    seconds = {scene: each.seconds for scene, each in scenes.items()}
    memory = {scene: {name: size / 2**20 for name, size in each.peak_bytes.items()} for scene, each in scenes.items()}
    return [
        comparison("Time to the first image", about, ".2f", seconds, names),
        comparison("Peak memory", "Resident MiB of the same processes.", ".0f", memory, names),
    ]


def sort_table(devices: dict[str, Sort]) -> str:
    rows = [
        [device, *(f"{s:.2f}" for s in each.seconds.values()), f"{each.seconds['on'] / each.seconds['off']:.2f}"]
        if each.seconds
        else [device, WRONG, WRONG, WRONG, ""]
        for device, each in devices.items()
    ]
    about = "Seconds of the whole process on the scene of 400 materials. Every setting must give the same bits."
    return table(
        "Shader sort", about, ["Device", "Default", "Queued, unsorted", "Queued, sorted", "Sorted / unsorted"], rows
    )


def markdown(results: Results) -> str:
    parts = ["# Benchmark\n", "".join(f"- {key}: {value}\n" for key, value in results.conditions.items())]
    if results.equal_noise:
        parts += noise_tables(results.equal_noise, results.versions)
    if results.first_image:
        parts += first_image_tables(results.first_image, results.versions)
    if results.shader_sort:
        parts.append(sort_table(results.shader_sort))
    return "\n".join(parts)


def plot(results: Results, path: Path) -> None:
    scenes = {scene: each for scene, each in results.equal_noise.items() if each.curves}
    if not scenes:
        return
    rows = math.ceil(len(scenes) / PLOT_COLUMNS)
    columns = math.ceil(len(scenes) / rows)
    figure, lines = Figure((max(3 * columns, 6), 2.6 * rows + 0.8), layout="constrained"), {}
    for place, (scene, each) in enumerate(scenes.items()):
        axes = figure.add_subplot(rows, columns, place + 1, title=scene)
        axes.axhline(math.sqrt(each.target), color="0.6", linestyle=":")
        for name, curve in each.curves.items():
            color = f"C{list(results.versions).index(name)}"
            (lines[results.versions[name]],) = axes.loglog(curve.seconds, np.sqrt(curve.noise), "o-", color=color)
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(FormatStrFormatter("%g"))
            axis.set_minor_formatter(NullFormatter())
    figure.supxlabel("Seconds")
    figure.supylabel("Relative RMS error")
    figure.legend(lines.values(), lines.keys(), loc="outside upper center", ncols=max(columns, 2), frameon=False)
    figure.savefig(path, dpi=110)


def write_report(results: Results, folder: Path) -> None:
    (folder / "results.json").write_text(json.dumps(asdict(results), indent=1) + "\n")
    (folder / "results.md").write_text(markdown(results))
    (folder / "error_against_time.png").unlink(missing_ok=True)
    plot(results, folder / "error_against_time.png")
