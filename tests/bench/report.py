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
from noise import APPROXIMATE_TOLERANCE
from renderers import OURS

WRONG, UNREAD = "disagrees", "cannot read it"
PLOT_COLUMNS = 5


@dataclass
class Results:
    conditions: dict[str, str]
    versions: dict[str, str] = field(default_factory=dict)
    # By scene: what the other renderers have no equal of, and the peers that cannot read it.
    approximations: dict[str, list[str]] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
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


def excuse(results: Results, scene: str, name: str) -> str:
    """Why a renderer has no figure."""
    return UNREAD if name in results.left_out[scene] else WRONG


def cell(figures: dict[str, float], name: str, form: str) -> str:
    return format(figures[name], form) + ("" if name == OURS else f" ({figures[name] / figures[OURS]:.1f}x)")


def comparison(title: str, about: str, form: str, scenes: dict[str, dict[str, float]], results: Results) -> str:
    names = results.versions
    leads = {scene: ratio for scene, figures in scenes.items() if (ratio := lead(figures))}
    rows = [
        [scene]
        + [cell(figures, name, form) if name in figures else excuse(results, scene, name) for name in names]
        + [f"{leads[scene]:.2f}" if scene in leads else ""]
        for scene, figures in scenes.items()
    ]
    text = table(title, about, ["Scene", *names.values(), "Best peer / raysplit"], rows)
    if len(leads) > 1:
        worst = min(leads, key=leads.__getitem__)
        text += (
            f"\nThe median is {statistics.median(leads.values()):.2f}, and the worst {leads[worst]:.2f} ({worst}).\n"
        )
    return text


def noise_tables(results: Results) -> list[str]:
    scenes, names = results.equal_noise, results.versions
    about = (
        "Seconds to the least noise that any peer reached, read from each renderer's curve. Those of raysplit are of"
        " the whole process; those of Cycles and Mitsuba leave out start-up, reading the scene and compiling kernels."
    )
    seconds = {scene: each.seconds for scene, each in scenes.items()}
    last = {
        scene: {name: (curve.seconds[-1], curve.noise[-1]) for name, curve in each.curves.items()}
        for scene, each in scenes.items()
    }
    rows = [
        [scene]
        + ["{:.2f} s, {:.3g}".format(*points[n]) if n in points else excuse(results, scene, n) for n in names]
        + [f"{ratio:.2f}" if (ratio := lead({name: math.prod(point) for name, point in points.items()})) else ""]
        for scene, points in last.items()
    ]
    about_last = (
        "Time and noise at the highest sample count; the last column compares their products. Noise is the relative"
        " variance between two seeds, less the worst 0.1% of pixels."
    )
    return [
        comparison("Time to equal noise", about, ".2f", seconds, results),
        table("At equal samples", about_last, ["Scene", *names.values(), "Best peer / raysplit"], rows),
    ]


def first_image_tables(results: Results) -> list[str]:
    scenes = results.first_image
    about = f"Seconds of the whole process, for {FIRST_SAMPLES} samples at the scene's own size."
    seconds = {scene: each.seconds for scene, each in scenes.items()}
    memory = {scene: {name: size / 2**20 for name, size in each.peak_bytes.items()} for scene, each in scenes.items()}
    return [
        comparison("Time to the first image", about, ".2f", seconds, results),
        comparison("Peak memory", "Resident MiB of the same processes.", ".0f", memory, results),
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


def approximations_note(scenes: dict[str, list[str]]) -> str:
    return (
        "## Nearest materials\n\nCycles and Mitsuba have no equal of these, and render their nearest. So in these"
        f" scenes the mean of their image may differ from ours by {APPROXIMATE_TOLERANCE:.0%}, its blocks are not"
        " compared, and it is scaled to our mean before its noise is measured.\n\n"
    ) + "".join(f"- {scene}: {', '.join(what)}\n" for scene, what in scenes.items())


def markdown(results: Results) -> str:
    parts = ["# Benchmark\n", "".join(f"- {key}: {value}\n" for key, value in results.conditions.items())]
    if results.equal_noise:
        parts += noise_tables(results)
    if results.first_image:
        parts += first_image_tables(results)
    if results.approximations:
        parts.append(approximations_note(results.approximations))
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
