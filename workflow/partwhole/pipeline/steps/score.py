"""Score each query of a method's runs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from partwhole.arrays import Arrays
from partwhole.evaluation.measures import MEASURES, RULES, Truth, score_queries
from partwhole.io import store
from partwhole.report.summary import Summary


def run(protocol: str, method: str, truth: Path, matrix: Path, output: Path) -> None:
    listed = store.read(truth)
    facts = as_truth(listed)
    shared: dict[str, Any] = {"protocol": protocol, "method": method, **store.read(matrix, ["answered"])}
    shared |= {name: value for name, value in vars(facts).items() if value is not None} | {
        "kinds": listed["kind"]
    }

    def records() -> Iterator[store.Record]:
        for name in store.read(matrix, ["runs"])["runs"]:
            distances, seconds = store.read(matrix, [f"distances/{name}", f"seconds/{name}"]).values()
            for rules in RULES:
                scores = score_queries(distances, facts, rules)
                about = {"run": name, "rules": rules, "seconds": seconds, "first": distances.argmin(axis=1)}
                yield shared | scores | about

    store.write_each(output, records())


def read_summaries(paths: list[Path]) -> list[Summary]:
    return [
        Summary(
            protocol=str(record["protocol"]),
            method=str(record["method"]),
            run=str(record["run"]),
            rules=str(record["rules"]),
            truth=as_truth(record),
            scores={name: record[name] for name in (*MEASURES, "precision")},
            **{name: record[name] for name in ("seconds", "answered", "kinds", "first")},
        )
        for path in paths
        for record in store.read_each(path)
    ]


def as_truth(record: Arrays) -> Truth:
    return Truth(
        record["target_classes"], record["query_classes"], record.get("sources"), record["partiality"]
    )
