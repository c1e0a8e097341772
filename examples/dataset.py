#!/usr/bin/env python3
"""Makes a data set: models in random poses, light and worlds, as images, masks, boxes and a COCO file."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np

import raysplit


def annotate(mask: np.ndarray) -> dict[str, Any]:
    """COCO's box, area and run lengths, which go down the columns and start with the background."""
    rows, columns = np.nonzero(mask)
    edges = np.flatnonzero(np.diff(mask.ravel(order="F"), prepend=False))
    box = [columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1]
    runs = {"size": mask.shape, "counts": np.diff([0, *edges, mask.size]).tolist()}
    return {"bbox": list(map(int, box)), "area": len(rows), "segmentation": runs, "iscrowd": 0}


def random_pose(random: np.random.Generator, bounds: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Fits a model into a sphere of radius 1 around a place, and turns it any way."""
    turn, triangle = np.linalg.qr(random.normal(size=(3, 3)))
    turn *= np.sign(np.diag(triangle))
    linear = turn * np.linalg.det(turn) * 2 / np.linalg.norm(bounds[1] - bounds[0])
    return np.vstack([np.column_stack([linear, place - linear @ bounds.mean(axis=0)]), [0, 0, 0, 1]])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("models", nargs="+", type=Path, help="each is one class")
parser.add_argument("--output", type=Path, default=Path("dataset"))
parser.add_argument("--images", type=int, default=20)
options = parser.parse_args()
options.output.mkdir(parents=True)
random = np.random.default_rng(0)

scene = raysplit.Scene()
for number, path in enumerate(options.models, 1):
    scene.set(f"object {number}", file=path, class_id=number)
scene.set("object floor", shape="quad", scale=1000, material="floor")
scene.set("material floor", roughness=0.8)
scene.set("light lamp", type="sphere", radius=0.5)
scene.set("world", preset="sky")
side = int(np.ceil(np.sqrt(len(options.models))))
places = np.array([(2 * x - side + 1, 1, 2 * z - side + 1) for x in range(side) for z in range(side)])
coco: dict[str, list[dict[str, Any]]] = {"images": [], "annotations": []}
coco["categories"] = [{"id": number, "name": path.stem} for number, path in enumerate(options.models, 1)]

with raysplit.Renderer() as renderer:
    models = [entry for entry in renderer.render(scene, size=(1, 1), samples=1).objects.values() if entry.class_id]
    for image in range(1, options.images + 1):
        for model, place in zip(models, random.permutation(places)):
            scene.set(f"object {model.name}", matrix=random_pose(random, model.bounds, place))
        scene.set("camera", position=side * random.uniform((-2, 1.5, 2), (2, 3, 3)), look_at=(0, 1, 0))
        scene.set("light lamp", position=random.uniform((-5, 5, -5), (5, 8, 5)), radiance=random.uniform(0, 100),
                  temperature=random.uniform(2700, 8000))
        scene.set("world", sun_elevation=random.uniform(10, 80), rotation=random.uniform(0, 360))
        scene.set("material floor", base_color=random.uniform(0.1, 0.6, 3))
        frame = renderer.render(scene, size=(320, 240), samples=16, seed=image, passes=["object_id"])
        frame.save(options.output / f"{image:05}.png")
        np.save(options.output / f"{image:05}.mask.npy", frame["object_id"].astype(np.uint16))
        coco["images"].append({"id": image, "file_name": f"{image:05}.png", "width": frame.width,
                               "height": frame.height})
        for model in models:
            if (mask := frame["object_id"] == model.id).any():
                coco["annotations"].append({"id": len(coco["annotations"]) + 1, "image_id": image,
                                            "category_id": model.class_id, **annotate(mask)})
(options.output / "coco.json").write_text(json.dumps(coco))
