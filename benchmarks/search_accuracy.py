"""How well `partwhole.search` does on simulated scans, including what the workflow does not measure.

That is: verdicts, the accuracy of transforms, and merged, sparse and depth-camera scans. With --strangers,
each scan searches a library that lacks its whole class, so every verified answer is wrong. Prints a table.
"""

import argparse
import os
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

import partwhole
from cases import Case, cases_of, sublibrary
from partwhole.arrays import Array
from partwhole.evaluation.measures import Truth, score_queries
from partwhole.geometry.mesh.bvh import Bvh, build_bvh, nearest_on_mesh
from partwhole.io.models import read_normalized
from partwhole.pipeline.plan.models import Model, find_models, split_unseen
from partwhole.shapes.shape import Shape

KINDS = ["posed", "noisy", "occluded", "sensor", "merged", "sparse", "depth", "unseen"]
SHARES = ["source first", "NN", "MAP", "verified", "ambiguous", "aligned, if first"]
FOLDS = 4  # each library of strangers lacks a quarter of the classes


def is_aligned(case: Case, to_model: Array, surface: Bvh) -> bool:
    """Within 0.5% of the model's size from its surface (RMS), noise aside, and 2% of the true scale."""
    change = to_model @ np.linalg.inv(case.to_model)
    found, true = (
        np.mean(
            nearest_on_mesh(surface, Shape(case.on_model[::20]).transformed(each).vertices, np.inf)[0] ** 2
        )
        for each in (change, np.eye(4))
    )
    return bool(found - true <= 0.005**2 and abs(np.cbrt(np.linalg.det(change)) - 1) <= 0.02)


def measure(
    path: Path, labels: dict[str, str], models: list[Model], kinds: list[str], views: int
) -> list[dict]:
    library, rows = partwhole.Library(path), []
    for source in models:
        model, to_file = read_normalized(source.file)
        surface = build_bvh(model)
        for case in (case for kind in kinds for case in cases_of(model, to_file[0, 0], kind, views)):
            row = {"case": case.name} | dict.fromkeys(SHARES[:5], 0)
            rows.append(row)
            try:
                result = library.search(case.scan, len(library.models), **case.options)
            except partwhole.InputError:
                continue  # too small to search with, which counts as a miss
            first, verified = result.matches[0], [match.model for match in result.matches if match.verified]
            ranked = np.array([labels[match.model] for match in result.matches])
            scores = score_queries(np.arange(len(ranked))[None], Truth(ranked, np.array([source.label])))
            row |= {name: np.nan_to_num(scores[name][0]) for name in ("NN", "MAP")}
            row |= {"source first": first.model == source.path, "verified": source.path in verified}
            row |= {"ambiguous": result.verdict == "ambiguous", "seconds": result.seconds}
            if verified and source.path not in verified:
                row["wrong"] = f"{case.name}: {source.path} as {first.model}"
            if first.model == source.path:
                row["aligned, if first"] = first.transform is not None and is_aligned(
                    case, np.linalg.inv(to_file) @ first.transform, surface
                )
    return rows


def print_table(rows: list[dict]) -> None:
    table = defaultdict(lambda: defaultdict(list))
    for row in rows:
        for name, value in row.items():
            table[row["case"]][name].append(value)
    print(f"| Case | Scans | {' | '.join(SHARES)} | Wrongly verified | Median ms |")
    print("|---" * (len(SHARES) + 4) + "|")
    for name, values in sorted(table.items()):
        cells = " | ".join(f"{np.mean(values[column]):.3f}" if values[column] else "" for column in SHARES)
        time = 1000 * np.median(values["seconds"])
        print(f"| {name} | {len(values['NN'])} | {cells} | {len(values['wrong'])} | {time:.1f} |")
    wrong = [row["wrong"] for row in rows if "wrong" in row]
    print(f"\nWrongly verified: {len(wrong)} of {len(rows)}, {len(wrong) / len(rows):.2%}", *wrong, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("kinds", nargs="*", default=KINDS)
    parser.add_argument("--views", type=int, default=20)
    parser.add_argument("--strangers", action="store_true")
    parser.add_argument("--libraries", type=Path, help="keep the libraries in this folder")
    parser.add_argument("--cores", type=int, default=os.cpu_count())
    parser.add_argument("--dinov2", action="store_true")
    arguments = parser.parse_args()
    models = find_models(arguments.dataset)
    labels = {model.path: model.label for model in models.values()}
    with tempfile.TemporaryDirectory() as scratch:
        whole = (arguments.libraries or Path(scratch)) / "all.h5"
        partwhole.index(arguments.dataset, whole, dinov2=arguments.dinov2, cores=arguments.cores)

        def without(scanned: list[str], name: str) -> Path:
            kept = [model.path for key, model in models.items() if key not in scanned]
            return sublibrary(whole, arguments.dataset, kept, Path(scratch, f"{name}.h5"))

        own = [kind for kind in arguments.kinds if kind != "unseen"]
        jobs = [(whole, list(models), own)]  # a library, the models to scan, and how
        if arguments.strangers:
            folds = (sorted(set(labels.values()))[fold::FOLDS] for fold in range(FOLDS))
            left_out = ([key for key, model in models.items() if model.label in fold] for fold in folds)
            jobs = [(without(keys, str(fold)), keys, own) for fold, keys in enumerate(left_out)]
        elif "unseen" in arguments.kinds:
            other_half = split_unseen(models, seed=0)[1]
            jobs.append((without(other_half, "half"), other_half, ["unseen"]))
        shares = Parallel(arguments.cores)(
            delayed(measure)(
                path, labels, [models[key] for key in keys[start :: arguments.cores]], kinds, arguments.views
            )
            for path, keys, kinds in jobs
            for start in range(arguments.cores)
        )
    print_table([row for rows in shares for row in rows])


if __name__ == "__main__":
    main()
