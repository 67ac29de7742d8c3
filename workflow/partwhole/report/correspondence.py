"""The tables and pictures of the correspondence benchmark."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from partwhole.arrays import Array
from partwhole.evaluation.geodesic import THRESHOLDS, MatchedPair, correct_shares
from partwhole.report.exhibits import Exhibit, Picture, Table
from partwhole.report.figures import plot
from partwhole.report.tables import Row, read_csv
from partwhole.shapes.shape import Shape
from partwhole.view.correspondence import carried_colours

KEY = ("run", "mode", "kind")
AREA_BINS = 6
# Places in THRESHOLDS, which are hundredths
TABULATED, PLOTTED = (5, 10, 25), slice(26)
CAPTIONS = {
    "pck.svg": "The share of points within each distance of the truth",
    "missing_area.svg": "Error against the area that the part lacks",
    "colours_median.png": "Colours carried from a whole to the part of each kind with the median error",
    "colours_worst.png": "The same, for the worst part of each kind",
}

Meshes = dict[str, list[Shape]]  # by name: a shape, then its parts


def metrics(pairs: list[MatchedPair]) -> list[Row]:
    rows = []
    for key, group in _grouped(pairs, *KEY).items():
        shares = _pck(group)
        row: Row = dict(zip(KEY, key), pairs=len(group), error=_error(group))
        row |= {f"PCK {THRESHOLDS[place]:.2f}": float(shares[place]) for place in TABULATED}
        row["AUC"] = float(np.trapezoid(shares, THRESHOLDS))
        row["seconds"] = float(np.mean([pair.seconds for pair in group]))
        rows.append(row)
    return rows


def per_pair(pairs: list[MatchedPair]) -> list[Row]:
    columns = (*KEY, "whole", "part", "number", "missing", "seconds")
    return [{name: getattr(pair, name) for name in columns} | {"error": _error([pair])} for pair in pairs]


def pck_curves(pairs: list[MatchedPair]) -> list[Row]:
    return [
        dict(zip(KEY, key), distance=distance, share=share)
        for key, group in _grouped(pairs, *KEY).items()
        for distance, share in zip(THRESHOLDS.tolist(), _pck(group).tolist())
    ]


def pictures(pairs: list[MatchedPair], meshes: Meshes) -> list[Picture]:
    """Of the mode `default`, or else of the first."""
    by_mode = _grouped(pairs, "mode")
    shown = by_mode.get(("default",)) or by_mode[pairs[0].mode,]
    curves = {
        " ".join(key): (THRESHOLDS[PLOTTED], _pck(group)[PLOTTED])
        for key, group in _grouped(shown, "run", "kind").items()
    }
    by_area = {" ".join(key): _by_area(group) for key, group in _grouped(shown, "run", "mode").items()}
    contents = [
        plot(curves, "Distance along the whole", "PCK", ylim=(0, 1.02)),
        plot(by_area, "Missing area", "Error x 100"),
        _colours(shown, meshes, quantile=0.5),
        _colours(shown, meshes, quantile=1.0),
    ]
    return [Picture(name, caption, content) for (name, caption), content in zip(CAPTIONS.items(), contents)]


def read_exhibits(folder: Path) -> list[Exhibit]:
    """What the benchmark left there, for the report. Nothing, if it was not run."""
    if not (folder / "metrics.csv").exists():
        return []
    rows = read_csv(folder / "metrics.csv")
    files = [file for name in CAPTIONS if (file := folder / "figures" / name).exists()]
    saved = [Picture(f"correspondence_{file.name}", CAPTIONS[file.name], file.read_bytes()) for file in files]
    return [*saved, Table("correspondence", "Errors by run, mode and kind of part", rows)]


def _grouped(pairs: list[MatchedPair], *names: str) -> dict[tuple[str, ...], list[MatchedPair]]:
    groups = defaultdict(list)
    for pair in pairs:
        groups[tuple(getattr(pair, name) for name in names)].append(pair)
    return dict(groups)


def _pck(pairs: list[MatchedPair]) -> Array:
    return correct_shares(np.concatenate([pair.errors for pair in pairs]))


def _error(pairs: list[MatchedPair]) -> float:
    return 100 * float(np.concatenate([pair.errors for pair in pairs]).mean())


def _by_area(pairs: list[MatchedPair]) -> tuple[list[float], list[float]]:
    missing = np.array([pair.missing for pair in pairs])
    bins = np.array_split(np.argsort(missing), min(AREA_BINS, len(pairs)))
    return [missing[each].mean() for each in bins], [_error([pairs[i] for i in each]) for each in bins]


def _colours(pairs: list[MatchedPair], meshes: Meshes, quantile: float) -> bytes:
    """The part of each kind with that quantile of the error, for the first run and the first whole."""
    first = pairs[0]
    parts = []
    for group in _grouped(_grouped(pairs, "run", "whole")[first.run, first.whole], "kind").values():
        ranked = sorted(group, key=lambda pair: _error([pair]))
        chosen = ranked[round(quantile * (len(ranked) - 1))]
        parts.append((meshes[chosen.part][chosen.number], chosen.found))
    return carried_colours(meshes[first.whole][0], parts)
