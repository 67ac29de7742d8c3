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

    def key(self) -> Row:
        return {"protocol": self.protocol, "method": self.method, "run": self.run, "rules": self.rules}

    def metrics(self) -> Row:
        plain, weighted = average(self.scores), average(self.scores, self.truth.partiality)
        ranks = self.scores["MQR"]
        return (
            self.key()
            | {name: float(plain[name]) for name in MAIN_MEASURES}
            | {f"w{name}": float(weighted[name]) for name in MAIN_MEASURES}
            | {"source_first": np.nan if np.isnan(ranks).all() else float(np.mean(ranks == 1))}
            | {"query_ms": float(1000 * self.seconds.mean())}
            | {name: float(plain[name]) for name in ("E", "DCG")}
            | {f"w{name}": float(weighted[name]) for name in ("E", "DCG")}
            | {"queries": len(ranks), "unanswered": int((~self.answered).sum())}
        )

    def per_class(self) -> list[Row]:
        return [
            self.key() | {"class": label} | {name: float(means[name]) for name in MEASURES}
            for label, means in average_by_class(self.scores, self.truth.query_classes).items()
        ]

    def precision_recall(self) -> list[Row]:
        plain, weighted = (average(self.scores, p)["precision"] for p in (None, self.truth.partiality))
        return [
            self.key() | {"recall": float(recall), "precision": float(p), "wprecision": float(w)}
            for recall, p, w in zip(RECALLS, plain, weighted)
        ]
