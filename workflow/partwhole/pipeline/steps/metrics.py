"""Write the tables of measures."""

from pathlib import Path

from partwhole.pipeline.steps.score import read_summaries
from partwhole.report.tables import write_csv


def run(scores: list[Path], metrics: Path, classes: Path, kinds: Path, curves: Path) -> None:
    summaries = read_summaries(scores)
    write_csv(metrics, [summary.metrics() for summary in summaries])
    write_csv(classes, [row for summary in summaries for row in summary.per_class()])
    write_csv(kinds, [row for summary in summaries for row in summary.per_kind()])
    write_csv(curves, [row for summary in summaries for row in summary.precision_recall()])
