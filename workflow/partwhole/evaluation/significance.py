"""How sure a figure is. Scans of one model are alike, so the model is the unit that is resampled."""

import math

import numpy as np
from scipy import stats

from partwhole.arrays import Array

RESAMPLES = 2000


def interval(scores: Array, models: Array, seed: int) -> tuple[float, float]:
    """A 95% bootstrap interval for the mean of scores (Q,), whose queries come from `models` (Q,)."""
    totals, counts = _by_model(scores, models)
    if len(totals) < 2:
        return math.nan, math.nan
    low, high = stats.bootstrap(
        (totals, counts),
        lambda totals, counts, axis: totals.sum(axis) / counts.sum(axis),
        paired=True,
        n_resamples=RESAMPLES,
        batch=200,
        method="percentile",
        rng=np.random.default_rng(seed),
    ).confidence_interval
    return float(low), float(high)


def paired_test(first: Array, second: Array, models: Array) -> float:
    """The two-sided p-value of a t-test on each model's mean difference between two runs' scores (Q,)."""
    totals, counts = _by_model(first - second, models)
    differences = totals / counts
    if len(differences) < 2:
        return math.nan
    if np.ptp(differences) < 1e-12:  # the test would divide by no spread
        return float(abs(differences[0]) < 1e-12)
    return float(stats.ttest_1samp(differences, 0).pvalue)


def _by_model(scores: Array, models: Array) -> tuple[Array, Array]:
    known = ~np.isnan(scores)
    numbers = np.unique(models[known], return_inverse=True)[1]
    return np.bincount(numbers, scores[known]), np.bincount(numbers)
