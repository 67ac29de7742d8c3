"""A protocol's rows and columns, each method's distances, and their scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from partwhole.arrays import Array, Arrays, under
from partwhole.evaluation.benchmark import Benchmark
from partwhole.io import store
from partwhole.report.summary import Scores, Summary


def write_benchmark(path: Path, benchmark: Benchmark) -> None:
    store.write(path, {name: array for name, array in vars(benchmark).items() if array is not None})


def read_benchmark(path: Path) -> Benchmark:
    return Benchmark(**store.read(path))


@dataclass(frozen=True)
class Matrices:
    """A method's answers to Q scans, against T targets."""

    distances: Arrays  # (Q, T) by run
    seconds: Arrays  # (Q,) by run
    answered: Array  # (Q,) false where the scan was too small for the method

    def write(self, path: Path, **more: Array) -> None:
        record = {"runs": np.array(list(self.distances)), "answered": self.answered, **more}
        for run, distances in self.distances.items():
            record |= {f"distances/{run}": distances, f"seconds/{run}": self.seconds[run]}
        store.write(path, record)

    @classmethod
    def read(cls, path: Path, runs: list[str] | None = None) -> Self:
        """All the runs, or those named."""
        runs = runs or store.read(path, ["runs"])["runs"].tolist()
        names = [f"{kind}/{run}" for kind in ("distances", "seconds") for run in runs]
        record = store.read(path, ["answered", *names])
        return cls(under("distances", record), under("seconds", record), record["answered"])


def write_scores(path: Path, scores: Iterable[Scores]) -> None:
    def flattened(each: Scores) -> store.Record:
        fields = dict(vars(each))
        return {f"measures/{name}": values for name, values in fields.pop("measures").items()} | fields

    store.write_each(path, map(flattened, scores))


def read_scores(path: Path) -> list[Scores]:
    return [
        Scores(
            method=str(record["method"]),
            run=str(record["run"]),
            rules=str(record["rules"]),
            measures=under("measures", record),
            seconds=record["seconds"],
            answered=record["answered"],
            first=record["first"],
        )
        for record in store.read_each(path)
    ]


def read_summaries(variants: list[str], scores: list[Path], truths: list[Path]) -> list[Summary]:
    """Each file of scores comes with the variant that asked for it, and with its protocol's truth."""
    benchmarks = {path: read_benchmark(path) for path in set(truths)}
    summaries = []
    for number, (variant, path, truth) in enumerate(zip(variants, scores, truths)):
        protocol, repeated = path.parent.name, path in scores[:number]
        summaries += [
            Summary(variant, protocol, benchmarks[truth], each, repeated) for each in read_scores(path)
        ]
    return summaries
