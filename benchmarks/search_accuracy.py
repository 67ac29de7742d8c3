"""How well `partwhole.search` does on simulated scans, including what the workflow does not measure.

That is: the accuracy of transforms, how often `verified` is right, and scans merged from six views. Scans are
the workflow's own, passed as bare points. Prints a Markdown table.
"""

import argparse
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import open3d as o3d
from joblib import Parallel, delayed

import partwhole
from partwhole.arrays import Array
from partwhole.evaluation.measures import Truth, score_queries
from partwhole.io.models import read_normalized
from partwhole.library.query import Match
from partwhole.pipeline.plan.models import Model, find_models, split_unseen
from partwhole.scanning.raycast import PROTOCOLS, SCANNERS, Posed, RangeScan
from partwhole.shapes.shape import Shape

CASES = ["posed", "noisy", "occluded", "sensor", "merged", "unseen"]
COLUMNS = ["source first", "NN", "MAP", "verified, if right", "verified, if wrong", "aligned, if right"]
MERGES = 3  # of each model


def scans_of(model: Shape, case: str, views: int) -> Iterator[RangeScan]:
    if case != "merged":
        yield from SCANNERS[PROTOCOLS[case]]().scan(model, views)
        return
    every = list(Posed().scan(model))
    for group in np.random.default_rng(len(model.faces)).permutation(20)[: 6 * MERGES].reshape(-1, 6):
        points = np.concatenate([every[face].points for face in group])
        yield every[group[0]]._replace(points=points, on_model=np.ones(len(points), bool))


def is_aligned(scan: RangeScan, to_model: Array, surface: o3d.t.geometry.RaycastingScene) -> bool:
    """Within 0.5% of the model's size from its surface (RMS), at a scale within 2% of the truth."""
    points = Shape(scan.points[scan.on_model][::20]).transformed(to_model).vertices
    gaps = surface.compute_distance(points.astype(np.float32), 1).numpy()
    return bool(np.sqrt(np.mean(gaps**2)) <= 0.005 and abs(np.cbrt(np.linalg.det(to_model)) - 1) <= 0.02)


def measure(path: Path, labels: dict[str, str], models: list[Model], case: str, views: int) -> list[dict]:
    library, rows = partwhole.Library(path), []
    for source in models:
        model, to_file = read_normalized(source.file)
        surface = o3d.t.geometry.RaycastingScene(1)
        surface.add_triangles(model.vertices.astype(np.float32), model.faces.astype(np.uint32))
        for scan in scans_of(model, case, views):
            row = {"case": f"{case} {scan.kind}".strip(), "source first": 0, "NN": 0, "MAP": 0}
            rows.append(row)
            try:
                result = library.search(Shape(scan.points).transformed(scan.pose), len(library.models))
            except partwhole.InputError:
                continue  # too small to search with, which counts as a miss
            first: Match = result.matches[0]
            ranked = np.array([labels[match.model] for match in result.matches])
            scores = score_queries(np.arange(len(ranked))[None], Truth(ranked, np.array([source.label])))
            right = first.model == source.path
            row |= {
                "source first": right,
                "NN": scores["NN"][0],
                "MAP": scores["MAP"][0],
                "seconds": result.seconds,
            }
            row["verified, if right" if right else "verified, if wrong"] = first.verified
            if right:
                row["aligned, if right"] = first.transform is not None and is_aligned(
                    scan, np.linalg.inv(to_file) @ first.transform @ scan.pose, surface
                )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--views", type=int, default=20)
    parser.add_argument("--libraries", type=Path, help="keep the two libraries in this folder")
    parser.add_argument("--dinov2", action="store_true")
    arguments = parser.parse_args()
    models = find_models(arguments.dataset)
    labels = {model.path: model.label for model in models.values()}
    half, other_half = split_unseen(models, seed=0)
    with tempfile.TemporaryDirectory() as scratch:
        folder, links = arguments.libraries or Path(scratch), Path(scratch, "half")
        for key in half:
            (links / models[key].path).parent.mkdir(parents=True, exist_ok=True)
            (links / models[key].path).symlink_to(models[key].file)
        partwhole.index(arguments.dataset, folder / "all.h5", dinov2=arguments.dinov2)
        shutil.copy(folder / "all.h5", folder / "half.h5")  # an update drops the other half, and fits again
        partwhole.index(links, folder / "half.h5")

        print(f"| Case | Scans | {' | '.join(COLUMNS)} | Median ms |\n{'|---' * (len(COLUMNS) + 3)}|")
        cores = os.cpu_count() or 1
        for case in arguments.cases:
            path, keys = (
                (folder / "half.h5", other_half) if case == "unseen" else (folder / "all.h5", list(models))
            )
            shares = ([models[key] for key in keys[start::cores]] for start in range(cores))
            table = defaultdict(lambda: defaultdict(list))
            for rows in Parallel(cores)(
                delayed(measure)(path, labels, s, case, arguments.views) for s in shares
            ):
                for row in rows:
                    for name, value in row.items():
                        table[row["case"]][name].append(value)
            for name, values in sorted(table.items()):
                cells = " | ".join(
                    f"{np.mean(values[column]):.3f}" if values[column] else "" for column in COLUMNS
                )
                print(
                    f"| {name} | {len(values['NN'])} | {cells} | {1000 * np.median(values['seconds']):.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
