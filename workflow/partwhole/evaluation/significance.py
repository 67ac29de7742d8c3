"""How sure a figure is. Scans of one model are alike, so the model is the unit that is resampled."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

from partwhole.arrays import Array

RESAMPLES = 2000
RESAMPLES_AT_ONCE = 200  # bounds the memory
NO_SPREAD = 1e-12  # differences closer than this are the same but for rounding


@dataclass(frozen=True)
class ModelMeans:
    """A score, averaged over the scans of each of M models."""

    models: Array  # (M,) sorted
    means: Array  # (M,)
    counts: Array  # (M,) of scans


def by_model(scores: Array, models: Array) -> ModelMeans:
    """For scores (Q,) whose queries come from `models` (Q,). Those that are NaN are left out."""
    known = ~np.isnan(scores)
    names, numbers, counts = np.unique(models[known], return_inverse=True, return_counts=True)
    return ModelMeans(names, np.bincount(numbers, scores[known]) / counts, counts)


def interval(scores: ModelMeans, seed: int) -> tuple[float, float]:
    """A 95% percentile bootstrap interval for the mean over all scans."""
    if len(scores.models) < 2:
        return math.nan, math.nan
    low, high = stats.bootstrap(
        (scores.means, scores.counts),
        lambda means, counts, axis: np.average(means, axis, weights=counts),
        paired=True,
        n_resamples=RESAMPLES,
        batch=RESAMPLES_AT_ONCE,
        method="percentile",
        rng=np.random.default_rng(seed),
    ).confidence_interval
    return float(low), float(high)


def paired_test(first: ModelMeans, second: ModelMeans) -> float:
    """The two-sided p-value of Student's paired t-test, on the models that both runs scanned."""
    _, ours, theirs = np.intersect1d(first.models, second.models, assume_unique=True, return_indices=True)
    differences = first.means[ours] - second.means[theirs]
    if len(differences) < 2:
        return math.nan
    if np.ptp(differences) < NO_SPREAD:  # the test would divide by it
        return float(abs(differences[0]) < NO_SPREAD)
    return float(stats.ttest_1samp(differences, 0).pvalue)


def holm(p_values: Array) -> Array:
    """The p-values (N,), corrected for their number by Holm's step-down method. NaN is not counted."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    tests_left = np.arange(len(order), 0, -1)
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(tests_left * p_values[order]).clip(max=1)
    return corrected
