"""Retrieval measures, under the paper's definitions or as the track's own evaluator computed them.

Targets are ranked by rising distance, ties by index. C is the number of targets in the query's class.

    NN   precision at 1              FT  precision at C         ST  precision at 2 C
    MAP  mean precision at each of the C relevant targets
    MQR  1-based rank of the query's source model
    E    harmonic mean of precision and recall at 32
    DCG  discounted cumulative gain, over its best possible value

The `legacy` rules drop the first result and use C - 1, for everything but MQR. They also give an ST of 1
when all C - 1 come in fewer than 2 (C - 1) places.
"""

from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.errors import InputError

RULES = ("paper", "legacy")
MAIN_MEASURES = ("NN", "FT", "ST", "MAP", "MQR")
MEASURES = (*MAIN_MEASURES, "E", "DCG")
RECALLS = np.arange(11) / 10
E_RESULTS = 32


@dataclass(frozen=True)
class Truth:
    """What is known about Q queries and T targets."""

    target_classes: Array  # (T,)
    query_classes: Array  # (Q,)
    sources: Array | None = None  # (Q,) the column of each query's own model
    partiality: Array | None = None  # (Q,) from 0 to 1


def check_matrix(distances: Array, queries: int, targets: int) -> None:
    if distances.shape != (queries, targets):
        shape = " x ".join(map(str, distances.shape))
        hint = "; it looks transposed" if distances.shape == (targets, queries) else ""
        raise InputError(
            f"the matrix is {shape}, but there are {queries} queries and {targets} targets{hint}"
        )
    if np.isnan(distances).any():
        row, column = np.argwhere(np.isnan(distances))[0]
        raise InputError(f"the matrix holds NaN, first at row {row + 1}, column {column + 1}")


def score_queries(distances: Array, truth: Truth, rules: str = "paper") -> Arrays:
    """Each measure (Q,), and `precision` (Q, 11) at RECALLS, for distances (Q, T). NaN where undefined."""
    if rules not in RULES:
        raise InputError(f"rules must be one of {', '.join(RULES)}, not {rules!r}")
    queries = len(truth.query_classes)
    check_matrix(distances, queries, len(truth.target_classes))
    scores = {name: np.full(queries, np.nan) for name in MEASURES}
    scores["precision"] = np.full((queries, len(RECALLS)), np.nan)
    dropped = int(rules == "legacy")
    for label in np.unique(truth.query_classes):
        rows = np.flatnonzero(truth.query_classes == label)
        members = truth.target_classes == label
        order = np.argsort(distances[rows], axis=1, kind="stable")
        if truth.sources is not None:
            scores["MQR"][rows] = 1 + (order == truth.sources[rows, None]).argmax(axis=1)
        if (size := members.sum() - dropped) > 0:
            for name, values in _score_class(members[order[:, dropped:]], size, bool(dropped)).items():
                scores[name][rows] = values
    return scores


def _score_class(relevant: Array, size: int, legacy: bool) -> Arrays:
    """For rankings (Q, T) that say which results are relevant."""
    counted = relevant & (relevant.cumsum(axis=1) <= size)
    ranks = 1 + np.nonzero(counted)[1].reshape(len(relevant), size)
    precision = np.arange(1, size + 1) / ranks
    best_from_here = np.maximum.accumulate(precision[:, ::-1], axis=1)[:, ::-1]
    needed = np.maximum(np.ceil(RECALLS * size - 1e-9).astype(int), 1)
    second_tier = (ranks <= 2 * size).sum(axis=1) / (2 * size)
    results = min(E_RESULTS, relevant.shape[1])
    return {
        "NN": relevant[:, 0],
        "FT": (ranks <= size).mean(axis=1),
        "ST": np.where(legacy & (ranks[:, -1] < 2 * size), 1.0, second_tier),
        "MAP": precision.mean(axis=1),
        "E": 2 * (ranks <= results).sum(axis=1) / (results + size),
        "DCG": _gain(ranks) / _gain(np.arange(1, size + 1)),
        "precision": best_from_here[:, needed - 1],
    }


def _gain(ranks: Array) -> Array:
    return (1 / np.log2(np.maximum(ranks, 2))).sum(axis=-1)


def average(scores: Arrays, partiality: Array | None = None) -> Arrays:
    """The mean of each score over the queries that have it.

    Given their partiality p (Q,), queries are weighted by 1 - p, and for MQR by p.
    """
    means = {}
    for name, values in scores.items():
        known = ~np.isnan(values.reshape(len(values), -1)[:, 0])
        weights = known * (1.0 if partiality is None else partiality if name == "MQR" else 1 - partiality)
        with np.errstate(invalid="ignore"):
            means[name] = np.asarray(weights @ np.nan_to_num(values) / weights.sum())
    return means


def average_by_class(scores: Arrays, query_classes: Array) -> dict[str, Arrays]:
    """`average` for each class that has queries."""
    return {
        str(label): average({name: values[query_classes == label] for name, values in scores.items()})
        for label in np.unique(query_classes)
    }
