"""Paired tests of MAP between every two runs of a protocol."""

from itertools import combinations

import numpy as np

from partwhole.arrays import Array
from partwhole.evaluation.significance import by_model, holm, paired_test
from partwhole.report.summary import Summary, ranked
from partwhole.report.tables import Row

SIDES = ("first", "second")
COLUMNS = (
    "protocol",
    *(f"{side}_{name}" for side in SIDES for name in ("variant", "method", "run", "MAP")),
    "difference",
    "p",
    "p_holm",
)


class PairedTests:
    """`p` and `p_holm` (R, R) are for the R runs, in their order; the diagonal is NaN."""

    def __init__(self, runs: list[Summary]) -> None:
        self.runs = runs
        means = [by_model(run.scores.measures["MAP"], run.benchmark.models) for run in runs]
        p_values = np.array([paired_test(*pair) for pair in combinations(means, 2)])
        self.p, self.p_holm = self._square(p_values), self._square(holm(p_values))

    def _square(self, of_pairs: Array) -> Array:
        square = np.full((len(self.runs),) * 2, np.nan)
        rows, columns = np.triu_indices(len(self.runs), 1)
        square[rows, columns] = square[columns, rows] = of_pairs
        return square

    def rows(self) -> list[Row]:
        rows = []
        for (i, first), (j, second) in combinations(enumerate(self.runs), 2):
            sides = [(run.variant, *run.identity().values(), run.metrics["MAP"]) for run in (first, second)]
            difference = first.metrics["MAP"] - second.metrics["MAP"]
            cells = (first.protocol, *sides[0], *sides[1], difference, self.p[i, j], self.p_holm[i, j])
            rows.append(dict(zip(COLUMNS, cells)))
        return rows


def paired_tests(summaries: list[Summary]) -> list[Row]:
    """A row for each pair, the better run first. Each protocol's pairs are corrected together."""
    rows = []
    for protocol in dict.fromkeys(summary.protocol for summary in summaries):
        rows += PairedTests(ranked([each for each in summaries if each.protocol == protocol])).rows()
    return rows
