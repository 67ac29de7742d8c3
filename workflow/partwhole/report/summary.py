"""A run's results, averaged in each way that the tables and the report show them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.evaluation.benchmark import Benchmark
from partwhole.evaluation.measures import MAIN_MEASURES, MEASURES, RECALLS, average, average_by_class
from partwhole.recognition.rerank import is_diffused
from partwhole.report.tables import Row

FURTHER_MEASURES = ("E", "DCG")


@dataclass(frozen=True)
class Scores:
    """How one run did on each of Q scans."""

    method: str
    run: str
    rules: str
    measures: Arrays  # from `score_queries`
    seconds: Array  # (Q,)
    answered: Array  # (Q,)
    first: Array  # (Q,) the column that ranks first


@dataclass(frozen=True)
class Summary:
    variant: str  # blank for the main settings
    protocol: str
    benchmark: Benchmark
    scores: Scores
    repeated: bool = False  # the variant changes nothing for this run, so an earlier one has it too

    @property
    def label(self) -> str:
        name = f"{self.scores.method} {self.scores.run}"
        return f"{self.variant}: {name}" if self.variant else name

    @property
    def family(self) -> tuple[str, str, bool]:
        """Runs that differ only in a method's own settings. The report follows the best of each family."""
        return self.variant, self.scores.method, is_diffused(self.scores.method, self.scores.run)

    def identity(self) -> Row:
        return {"method": self.scores.method, "run": self.scores.run}

    @cached_property
    def metrics(self) -> Row:
        measures, seconds = self.scores.measures, self.scores.seconds
        plain, weighted = average(measures), average(measures, self.benchmark.partiality)

        def means(names: tuple[str, ...]) -> Row:
            row = {name: float(plain[name]) for name in names}
            return row | {f"w{name}": float(weighted[name]) for name in names}

        return self._row(
            **means(MAIN_MEASURES),
            source_first=_source_first(measures["MQR"]),
            query_ms=float(1000 * seconds.mean()),
            median_ms=float(1000 * np.median(seconds)),
            **means(FURTHER_MEASURES),
            queries=len(seconds),
            unanswered=int((~self.scores.answered).sum()),
        )

    def per_class(self) -> list[Row]:
        return self._split("class", self.benchmark.query_classes)

    def per_kind(self) -> list[Row]:
        return self._split("kind", self.benchmark.kind)

    def precision_recall(self) -> list[Row]:
        plain = average(self.scores.measures)["precision"]
        weighted = average(self.scores.measures, self.benchmark.partiality)["precision"]
        return [
            self._row(recall=recall, precision=precision, wprecision=wprecision)
            for recall, precision, wprecision in zip(RECALLS.tolist(), plain.tolist(), weighted.tolist())
        ]

    def _split(self, column: str, groups: Array) -> list[Row]:
        rows = []
        for group, means in average_by_class(self.scores.measures, groups).items():
            cells: Row = {column: group} | {name: float(means[name]) for name in MEASURES}
            ranks = self.scores.measures["MQR"][groups == group]
            rows.append(self._row(**cells, source_first=_source_first(ranks)))
        return rows

    def _row(self, **cells: object) -> Row:
        key = {"protocol": self.protocol, **self.identity(), "rules": self.scores.rules}
        return key | cells | {"variant": self.variant}


def ranked(summaries: list[Summary]) -> list[Summary]:
    """The distinct runs under the paper's rules, best MAP first."""
    runs = (each for each in summaries if each.scores.rules == "paper" and not each.repeated)
    return sorted(runs, key=lambda summary: -summary.metrics["MAP"])


def _source_first(ranks: Array) -> float:
    return np.nan if np.isnan(ranks).all() else float(np.mean(ranks == 1))
