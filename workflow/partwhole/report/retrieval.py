"""The tables and plots of the retrieval benchmark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from partwhole.arrays import Arrays
from partwhole.evaluation.measures import MAIN_MEASURES, RECALLS, average
from partwhole.evaluation.significance import interval, paired_test
from partwhole.report import figures
from partwhole.report.exhibits import Exhibit, Picture, Table
from partwhole.report.summary import Summary
from partwhole.report.tables import Row, read_csv

PARTIALITY_BINS = 6


@dataclass(frozen=True)
class Protocol:
    name: str
    scans: Arrays  # its list of queries and targets
    summaries: list[Summary]
    sweep: list[Row]  # of omega; empty without fusion
    seed: int

    @cached_property
    def ranked(self) -> list[Summary]:
        runs = (summary for summary in self.summaries if summary.rules == "paper")
        return sorted(runs, key=lambda summary: -summary.metrics()["MAP"])

    @cached_property
    def best(self) -> dict[str, Summary]:
        """Each method's best run, in the config's order so that colours hold from plot to plot."""
        methods = dict.fromkeys(summary.method for summary in self.summaries)
        firsts = (next(summary for summary in self.ranked if summary.method == method) for method in methods)
        return {f"{summary.method} {summary.run}": summary for summary in firsts}

    def leaderboard(self) -> Table:
        rows: list[Row] = []
        models = self.scans["models"]
        for summary in self.ranked:
            metrics, row = summary.metrics(), {"method": summary.method, "run": summary.run}
            low, high = zip(*(interval(summary.scores[name], models, self.seed) for name in ("MAP", "NN")))
            p = paired_test(summary.scores["MAP"], self.ranked[0].scores["MAP"], models) if rows else math.nan
            rows.append(
                row
                | {"MAP": metrics["MAP"], "MAP_low": low[0], "MAP_high": high[0], "p": p}
                | {"NN": metrics["NN"], "NN_low": low[1], "NN_high": high[1]}
                | {
                    name: metrics[name]
                    for name in ("FT", "ST", "MQR", "source_first", "query_ms", "unanswered")
                }
            )
        caption = f"{self.name}: {len(models):,} scans against {len(self.scans['targets']):,} models"
        return Table(f"{self.name}_leaderboard", caption, rows)

    def beside_the_paper(self) -> list[Table]:
        published = {
            (row["method"], row["run"]): row for row in read_csv(Path(__file__).with_name("published.csv"))
        }
        ours = [summary.metrics() for summary in self.summaries if summary.rules == "legacy"]
        tables = {
            "measures": ("Measures and time", (*MAIN_MEASURES, "query_ms")),
            "weighted": ("Measures weighted by partiality", [f"w{name}" for name in MAIN_MEASURES]),
        }
        note = f"for the protocol {self.name} and the legacy rules. Published figures are for other meshes"
        return [
            Table(
                f"{self.name}_paper_{name}",
                f"{title}, {note}",
                [_beside(row, published, columns) for row in ours],
            )
            for name, (title, columns) in tables.items()
        ]

    def details(self) -> list[Exhibit]:
        curves = {run: (RECALLS, average(summary.scores)["precision"]) for run, summary in self.best.items()}
        per_class = {run: summary.per_class() for run, summary in self.best.items()}
        classes = [row["class"] for row in next(iter(per_class.values()))]
        by_class = {run: [row["MAP"] for row in rows] for run, rows in per_class.items()}
        plots = {
            "precision_recall": (
                "Precision and recall of each method's best run",
                figures.plot(curves, "Recall", "Precision", ylim=(0, 1.02)),
            ),
            "time": ("Accuracy against time, for every run", self._against_time()),
            "partiality": ("Accuracy against how much of its model a scan shows", self._against_partiality()),
            "scans": (
                "How much of their models the scans show",
                figures.histogram(self.scans["partiality"], "Partiality", "Scans"),
            ),
            "classes": ("MAP by class", figures.by_category(by_class, classes, "MAP")),
            "confusion": (
                f"The class of the first match, for {self.ranked[0].method} {self.ranked[0].run}",
                self._confusion(),
            ),
        }
        if self.sweep:
            omegas = [row["omega"] for row in self.sweep]
            lines = {name: (omegas, [row[name] for row in self.sweep]) for name in ("NN", "FT", "MAP")}
            plots["omega"] = "Fusion", figures.plot(lines, "omega: the weight of the first run", "Score")
        rows = [
            {"class": label} | dict(zip(by_class, maps)) for label, *maps in zip(classes, *by_class.values())
        ]
        exhibits: list[Exhibit] = [Picture(f"{self.name}_{name}.svg", *each) for name, each in plots.items()]
        exhibits.append(Table(f"{self.name}_classes", "MAP by class", rows))
        columns = ("method", "run", "kind", "source_first", "NN", "MAP")
        kinds = [
            {name: row[name] for name in columns}
            for s in self.best.values()
            for row in s.per_kind()
            if row["kind"]
        ]
        return exhibits + [Table(f"{self.name}_kinds", "By kind of scan", kinds)] * bool(kinds)

    def _against_time(self) -> bytes:
        runs: dict[str, tuple[list[float], list[float]]] = {
            summary.method: ([], []) for summary in self.summaries
        }
        for row in map(Summary.metrics, self.ranked):
            if row["query_ms"] > 0:  # a matrix made elsewhere has no time
                runs[row["method"]][0].append(row["query_ms"])
                runs[row["method"]][1].append(row["MAP"])
        return figures.plot(runs, "CPU ms a scan", "MAP", joined=False, xscale="log", ylim=(0, 1.02))

    def _against_partiality(self) -> bytes:
        shares = self.scans["partiality"]
        bins = np.array_split(np.argsort(shares), min(PARTIALITY_BINS, len(shares)))
        lines = {
            run: (
                [shares[each].mean() for each in bins],
                [summary.scores["MAP"][each].mean() for each in bins],
            )
            for run, summary in self.best.items()
        }
        return figures.plot(lines, "Partiality: scan area over model area", "MAP", ylim=(0, 1.02))

    def _confusion(self) -> bytes:
        labels, of_target = np.unique(self.scans["target_classes"], return_inverse=True)
        counts = np.zeros((len(labels),) * 2)
        np.add.at(
            counts, (np.searchsorted(labels, self.scans["query_classes"]), of_target[self.ranked[0].first]), 1
        )
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        return figures.heat_map(shares, labels.tolist(), "First match", "Scan")


def _beside(row: Row, published: dict[tuple[str, str], Row], columns: Sequence[str]) -> Row:
    theirs, both = (
        published.get((row["method"], row["run"]), {}),
        {"method": row["method"], "run": row["run"]},
    )
    for name in columns:
        both |= {name: row[name], f"{name}_published": theirs.get(name, math.nan)}
    return both


def across_protocols(protocols: list[Protocol]) -> list[Exhibit]:
    """The runs that are their methods' best in the first protocol, in all of them."""
    if len(protocols) < 2:
        return []
    scores = [{f"{s.method} {s.run}": s.metrics()["MAP"] for s in each.ranked} for each in protocols]
    maps = {run: [each.get(run, math.nan) for each in scores] for run in protocols[0].best}
    names = [protocol.name for protocol in protocols]
    return [
        Picture("protocols.svg", "MAP under each protocol", figures.by_category(maps, names, "MAP")),
        Table(
            "protocols",
            "MAP under each protocol",
            [{"run": run} | dict(zip(names, row)) for run, row in maps.items()],
        ),
    ]
