"""Reads a USD stage with OpenUSD, and prints what host/formats/usd/answer.h describes."""

from typing import BinaryIO

from pxr import Usd, UsdGeom

from .answer import Answer
from .timeline import Timeline
from .variants import select_variant
from .walk import Walk


def convert(path: str, out: BinaryIO, variant: str | None = None) -> None:
    stage = Usd.Stage.Open(path, Usd.Stage.LoadAll)
    variants = select_variant(stage, variant)
    answer = Answer(path, out)
    for error in stage.GetCompositionErrors():
        # The rest would quote the other file, which the model may have no right to read.
        answer.warn("part of it is left out: " + str(error).partition(" -- ")[0].partition("\n")[0].strip())
    timeline = Timeline(stage, answer)
    Walk(answer, timeline).write(stage)
    for layer in stage.GetUsedLayers():
        answer.note_file(layer.realPath)
    answer.finish(
        variants=variants,
        z_up=int(UsdGeom.GetStageUpAxis(stage) == "Z"),
        metres_per_unit=UsdGeom.GetStageMetersPerUnit(stage) if UsdGeom.StageHasAuthoredMetersPerUnit(stage) else 0,
        frame_rate=timeline.frame_rate,
        sample_rate=timeline.sample_rate,
    )
