"""Write the correspondence benchmark's tables and pictures."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from partwhole.arrays import Arrays
from partwhole.evaluation.geodesic import THRESHOLDS, correct_shares
from partwhole.io import store
from partwhole.report.exhibits import Exhibit, Picture, Table
from partwhole.report.figures import plot
from partwhole.report.tables import read_csv, write_csv
from partwhole.shapes.shape import Shape
from partwhole.view.correspondence import carried_colours

KEY = ("run", "mode", "kind")
AREA_BINS = 6
CAPTIONS = {
    "pck.svg": "The share of points within each distance of the truth",
    "missing_area.svg": "Error against the area that the part lacks",
    "colours_median.png": "Colours carried from a whole to the part of each kind with the median error",
    "colours_worst.png": "The same, for the worst part of each kind",
}


def run(
    matches: list[Path], shapes: list[Path], metrics: Path, pairs: Path, curves: Path, figures: Path
) -> None:
    records = [record for file in matches for record in store.read_each(file) if len(record["errors"])]
    groups = _grouped(records, KEY)
    rows, shares = [], {}
    for key, group in groups.items():
        errors = np.concatenate([record["errors"] for record in group])
        shares[key] = correct_shares(errors)
        rows.append(
            dict(zip(KEY, key))
            | {"pairs": len(group), "error": 100 * float(errors.mean())}
            | {f"PCK {THRESHOLDS[i]:.2f}": float(shares[key][i]) for i in (5, 10, 25)}
            | {"AUC": float(np.trapezoid(shares[key], THRESHOLDS))}
            | {"seconds": float(np.mean([record["seconds"] for record in group]))}
        )
    write_csv(metrics, rows)
    columns = (*KEY, "whole", "part", "number", "missing", "seconds")
    write_csv(
        pairs, [{name: each[name].item() for name in columns} | {"error": _error([each])} for each in records]
    )
    write_csv(
        curves,
        [
            dict(zip(KEY, key)) | {"distance": t, "share": s}
            for key in shares
            for t, s in zip(THRESHOLDS.tolist(), shares[key].tolist())
        ],
    )

    mode = "default" if any(key[1] == "default" for key in groups) else rows[0]["mode"]
    shown = [record for record in records if record["mode"] == mode]
    lines = {f"{key[0]} {key[2]}": (THRESHOLDS[:26], shares[key][:26]) for key in groups if key[1] == mode}
    meshes = {str(each[0]["name"]): each for each in (list(store.read_each(file)) for file in shapes)}
    contents = [
        plot(lines, "Distance along the whole", "PCK", ylim=(0, 1.02)),
        plot(
            {" ".join(key): _by_area(each) for key, each in _grouped(shown, KEY[:2]).items()},
            "Missing area",
            "Error x 100",
        ),
        *(_colours(shown, meshes, rank) for rank in (0.5, 1.0)),
    ]
    for (name, caption), content in zip(CAPTIONS.items(), contents):
        Picture(name, caption, content).save(figures)


def read_exhibits(folder: Path) -> list[Exhibit]:
    """What `run` wrote there, for the report."""
    rows = [row | {"pairs": int(row["pairs"])} for row in read_csv(folder / "metrics.csv")]
    files = [file for name in CAPTIONS if (file := folder / "figures" / name).exists()]
    pictures = [
        Picture(f"correspondence_{file.name}", CAPTIONS[file.name], file.read_bytes()) for file in files
    ]
    return [*pictures, Table("correspondence", "Errors by run, mode and kind of part", rows)]


def _grouped(records: list[Arrays], names: tuple[str, ...]) -> dict[tuple[str, ...], list[Arrays]]:
    groups = defaultdict(list)
    for record in records:
        groups[tuple(str(record[name]) for name in names)].append(record)
    return groups


def _error(records: list[Arrays]) -> float:
    return 100 * float(np.concatenate([record["errors"] for record in records]).mean())


def _by_area(records: list[Arrays]) -> tuple[list[float], list[float]]:
    missing = np.array([record["missing"] for record in records])
    bins = np.array_split(np.argsort(missing), min(AREA_BINS, len(records)))
    return [missing[each].mean() for each in bins], [_error([records[i] for i in each]) for each in bins]


def _colours(records: list[Arrays], meshes: dict[str, list[Arrays]], rank: float) -> bytes:
    """For the first run and the first whole."""
    parts = []
    for group in _grouped(next(iter(_grouped(records, ("run", "whole")).values())), ("kind",)).values():
        chosen = sorted(group, key=lambda record: _error([record]))[round(rank * (len(group) - 1))]
        part = meshes[str(chosen["part"])][chosen["number"]]
        parts.append((Shape(part["vertices"], part["faces"]), chosen["found"]))
    whole = meshes[str(records[0]["whole"])][0]
    return carried_colours(Shape(whole["vertices"], whole["faces"]), parts)
