"""The tables and plots of the retrieval benchmark."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from partwhole.evaluation.benchmark import Benchmark
from partwhole.evaluation.measures import MAIN_MEASURES, RECALLS, average
from partwhole.evaluation.significance import by_model, interval
from partwhole.report import figures
from partwhole.report.exhibits import Exhibit, Picture, Table
from partwhole.report.gallery import Search
from partwhole.report.pairs import PairedTests
from partwhole.report.summary import Summary, ranked
from partwhole.report.tables import Row, read_csv

PARTIALITY_BINS = 6
SCORE_RANGE = (0, 1.02)  # leaves room for a mark at 1
PUBLISHED = Path(__file__).with_name("published.csv")


@dataclass(frozen=True)
class Protocol:
    name: str
    summaries: list[Summary]
    sweep: list[Row]  # of omega; empty without fusion
    searches: list[Search]
    seed: int

    @property
    def benchmark(self) -> Benchmark:
        """That of the main settings, or else of the first variant."""
        return self.summaries[0].benchmark

    @cached_property
    def ranked(self) -> list[Summary]:
        return ranked(self.summaries)

    @cached_property
    def tests(self) -> PairedTests:
        return PairedTests(self.ranked)

    @cached_property
    def best(self) -> dict[str, Summary]:
        """Each method's best run in each variant, with and without diffusion, by label.

        They are in the config's order, so that colours hold from plot to plot.
        """
        best: dict[object, Summary] = {}
        for run in self.ranked:
            best.setdefault(run.family, run)
        keys = dict.fromkeys(run.family for run in self.summaries if not run.repeated)
        return {best[key].label: best[key] for key in keys}

    def leaderboard(self) -> Table:
        rows = []
        for summary, p in zip(self.ranked, self.tests.p_holm[0].tolist()):
            row = summary.identity() | self._with_interval(summary, "MAP") | {"p": p}
            row |= self._with_interval(summary, "NN")
            others = ("FT", "ST", "MQR", "source_first", "query_ms", "unanswered", "variant")
            rows.append(row | {name: summary.metrics[name] for name in others})
        scans, targets = len(self.benchmark.models), len(self.benchmark.targets)
        return Table(
            f"{self.name}_leaderboard", f"{self.name}: {scans:,} scans against {targets:,} models", rows
        )

    def _with_interval(self, summary: Summary, measure: str) -> Row:
        low, high = interval(by_model(summary.scores.measures[measure], summary.benchmark.models), self.seed)
        return {measure: summary.metrics[measure], f"{measure}_low": low, f"{measure}_high": high}

    def beside_the_paper(self) -> list[Table]:
        published = {(row["method"], row["run"]): row for row in read_csv(PUBLISHED)}
        ours = [each for each in self.summaries if each.scores.rules == "legacy" and not each.repeated]

        def table(name: str, title: str, columns: Sequence[str]) -> Table:
            caption = (
                f"{title}, for the protocol {self.name} and the legacy rules. "
                "Published figures, in brackets, are for other meshes"
            )
            rows = [_beside(summary, published, columns) for summary in ours]
            return Table(f"{self.name}_paper_{name}", caption, rows)

        return [
            table("measures", "Measures and time", (*MAIN_MEASURES, "query_ms")),
            table("weighted", "Measures weighted by partiality", [f"w{name}" for name in MAIN_MEASURES]),
        ]

    def details(self) -> list[Exhibit]:
        exhibits = [
            self._precision_recall(),
            self._against_time(),
            self._against_partiality(),
            self._partialities(),
            *self._by_class(),
            self._confusion(),
            self._omega(),
            self._pairs(),
            self._by_kind(),
        ]
        return [exhibit for exhibit in exhibits if exhibit]

    def _plot(self, name: str, caption: str, svg: bytes) -> Picture:
        return Picture(f"{self.name}_{name}.svg", caption, svg)

    def _precision_recall(self) -> Picture:
        curves = {
            label: (RECALLS, average(run.scores.measures)["precision"]) for label, run in self.best.items()
        }
        svg = figures.plot(curves, "Recall", "Precision", ylim=SCORE_RANGE)
        return self._plot("precision_recall", "Precision and recall of each method's best run", svg)

    def _against_time(self) -> Picture:
        times, maps = defaultdict(list), defaultdict(list)
        for run in self.ranked:
            if run.metrics["query_ms"] > 0:  # a matrix made elsewhere has no time
                times[run.scores.method].append(run.metrics["query_ms"])
                maps[run.scores.method].append(run.metrics["MAP"])
        marks = {
            run.scores.method: (times[run.scores.method], maps[run.scores.method]) for run in self.summaries
        }
        svg = figures.plot(marks, "CPU ms a scan", "MAP", joined=False, xscale="log", ylim=SCORE_RANGE)
        return self._plot("time", "Accuracy against time, for every run", svg)

    def _against_partiality(self) -> Picture:
        lines = {}
        for label, run in self.best.items():
            shares, maps = run.benchmark.partiality, run.scores.measures["MAP"]
            bins = np.array_split(np.argsort(shares), min(PARTIALITY_BINS, len(shares)))
            lines[label] = [shares[each].mean() for each in bins], [maps[each].mean() for each in bins]
        svg = figures.plot(lines, "Partiality: scan area over model area", "MAP", ylim=SCORE_RANGE)
        return self._plot("partiality", "Accuracy against how much of its model a scan shows", svg)

    def _partialities(self) -> Picture:
        svg = figures.histogram(self.benchmark.partiality, "Partiality", "Scans")
        return self._plot("scans", "How much of their models the scans show", svg)

    def _by_class(self) -> tuple[Picture, Table]:
        classes = np.unique(self.benchmark.query_classes).tolist()
        maps = {label: [row["MAP"] for row in run.per_class()] for label, run in self.best.items()}
        rows = [
            {"class": name} | dict(zip(maps, of_class)) for name, *of_class in zip(classes, *maps.values())
        ]
        picture = self._plot("classes", "MAP by class", figures.by_category(maps, classes, "MAP"))
        return picture, Table(f"{self.name}_classes", "MAP by class", rows)

    def _confusion(self) -> Picture:
        best = self.ranked[0]
        labels, of_target = np.unique(best.benchmark.target_classes, return_inverse=True)
        of_query = np.searchsorted(labels, best.benchmark.query_classes)
        counts = np.zeros((len(labels),) * 2)
        np.add.at(counts, (of_query, of_target[best.scores.first]), 1)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        svg = figures.heat_map(shares, labels.tolist(), "First match", "Scan")
        return self._plot("confusion", f"The class of the first match, for {best.label}", svg)

    def _omega(self) -> Picture | None:
        if not self.sweep:
            return None
        omegas = [row["omega"] for row in self.sweep]
        lines = {name: (omegas, [row[name] for row in self.sweep]) for name in ("NN", "FT", "MAP")}
        return self._plot(
            "omega", "Fusion", figures.plot(lines, "omega: the weight of the first run", "Score")
        )

    def _pairs(self) -> Table | None:
        places = [place for place, run in enumerate(self.ranked) if run.label in self.best]
        rows = []
        for number, place in enumerate(places, 1):
            run = self.ranked[place]
            row = {"run": f"{number}. {run.label}", "MAP": run.metrics["MAP"]}
            against = self.tests.p_holm[place, places].tolist()
            rows.append(row | {f"p against {other}": p for other, p in enumerate(against, 1)})
        caption = "Paired tests of MAP between the methods' best runs, Holm-corrected for all pairs of runs"
        return Table(f"{self.name}_pairs", caption, rows) if len(rows) > 1 else None

    def _by_kind(self) -> Table | None:
        columns = ("method", "run", "kind", "source_first", "NN", "MAP", "variant")
        of_kinds = [row for run in self.best.values() for row in run.per_kind() if row["kind"]]
        rows = [{name: row[name] for name in columns} for row in of_kinds]
        return Table(f"{self.name}_kinds", "By kind of scan", rows) if rows else None


def _beside(ours: Summary, published: dict[tuple[str, str], Row], columns: Sequence[str]) -> Row:
    row, theirs = ours.identity(), published.get((ours.scores.method, ours.scores.run), {})
    for name in columns:
        row |= {name: ours.metrics[name], f"{name}_published": theirs.get(name, math.nan)}
    return row | {"variant": ours.variant}


def across_protocols(protocols: list[Protocol]) -> list[Exhibit]:
    """The runs that are their methods' best in the first protocol, in all of them."""
    if len(protocols) < 2:
        return []
    known = {
        (protocol.name, run.label): run.metrics["MAP"]
        for protocol in protocols
        for run in protocol.summaries
        if run.scores.rules == "paper"
    }
    names = [protocol.name for protocol in protocols]
    maps = {label: [known.get((name, label), math.nan) for name in names] for label in protocols[0].best}
    rows = [{"run": label} | dict(zip(names, of_run)) for label, of_run in maps.items()]
    caption = "MAP under each protocol"
    return [
        Picture("protocols.svg", caption, figures.by_category(maps, names, "MAP")),
        Table("protocols", caption, rows),
    ]
