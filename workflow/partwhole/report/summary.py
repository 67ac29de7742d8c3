"""A run's results, averaged in each way that the tables and the report show them."""

from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.evaluation.measures import MAIN_MEASURES, MEASURES, RECALLS, Truth, average, average_by_class
from partwhole.report.tables import Row


@dataclass(frozen=True)
class Summary:
    protocol: str
    method: str
    run: str
    rules: str
    truth: Truth
    scores: Arrays  # from `score_queries`
    seconds: Array  # (Q,)
    answered: Array  # (Q,)
    kinds: Array  # (Q,) such as the cut that each scan got
    first: Array  # (Q,) the column that ranks first

    def key(self) -> Row:
        return {"protocol": self.protocol, "method": self.method, "run": self.run, "rules": self.rules}

    def metrics(self) -> Row:
        plain, weighted = average(self.scores), average(self.scores, self.truth.partiality)
        return (
            self.key()
            | {name: float(plain[name]) for name in MAIN_MEASURES}
            | {f"w{name}": float(weighted[name]) for name in MAIN_MEASURES}
            | {"source_first": _source_first(self.scores["MQR"])}
            | {"query_ms": float(1000 * self.seconds.mean())}
            | {"median_ms": float(1000 * np.median(self.seconds))}
            | {name: float(plain[name]) for name in ("E", "DCG")}
            | {f"w{name}": float(weighted[name]) for name in ("E", "DCG")}
            | {"queries": len(self.seconds), "unanswered": int((~self.answered).sum())}
        )

    def per_class(self) -> list[Row]:
        return self._split("class", self.truth.query_classes)

    def per_kind(self) -> list[Row]:
        return self._split("kind", self.kinds)

    def _split(self, column: str, groups: Array) -> list[Row]:
        return [
            self.key()
            | {column: group}
            | {name: float(means[name]) for name in MEASURES}
            | {"source_first": _source_first(self.scores["MQR"][groups == group])}
            for group, means in average_by_class(self.scores, groups).items()
        ]

    def precision_recall(self) -> list[Row]:
        plain, weighted = (average(self.scores, p)["precision"] for p in (None, self.truth.partiality))
        return [
            self.key() | {"recall": float(recall), "precision": float(p), "wprecision": float(w)}
            for recall, p, w in zip(RECALLS, plain, weighted)
        ]


def _source_first(ranks: Array) -> float:
    return np.nan if np.isnan(ranks).all() else float(np.mean(ranks == 1))
