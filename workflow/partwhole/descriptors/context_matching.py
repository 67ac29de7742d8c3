"""The least shape-context cost between one outline and the views of many models.

A match costs the mean chi-squared distance under the best one-to-one assignment of 100 points. Only each
model's least cost is wanted, so a view is dropped as soon as a lower bound on its cost passes the best so
far.
"""

import math
from collections.abc import Iterable

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.assignment import ASCENTS, LANES, ONE, ROWS, STEP, ascend, first_prices, solve
from partwhole.descriptors.shape_context_2d import BINS, POINTS, mirrored
from partwhole.jit import helper, vector_kernel

GROUP = 4  # bins whose fractions share one division
EMPTY = 1e8  # stands for 1 / 0; its fourth power must fit a float32
# The query's table has a row of 1 / g for each bin and the spare one, then these two.
HALVES, SUMS = BINS + 1, BINS + 2


def pack_views(models: Iterable[Array]) -> Arrays:
    """The non-empty bins of each model's contexts (views, 100, 60), as `least_costs` wants them."""
    bins, sizes, totals = zip(*map(_pack, models))
    starts = np.concatenate([[0], *sizes]).cumsum()
    return {"bins": np.concatenate(bins), "starts": starts, "totals": np.concatenate(totals)}


def _pack(contexts: Array) -> tuple[Array, Array, Array]:
    """Each histogram's (bin, count) pairs, padded to whole groups with a spare bin."""
    counts = contexts.reshape(-1, BINS)
    used = np.count_nonzero(counts, axis=1)
    counts = np.hstack([counts, np.arange(GROUP - 1) < (-used % GROUP)[:, None]])
    rows, bins = np.nonzero(counts)
    pairs = np.column_stack([np.minimum(bins, BINS), counts[rows, bins]]).astype(np.uint8)
    return pairs, used + -used % GROUP, contexts.sum(axis=2, dtype=np.uint8).ravel()


def least_costs(
    query: Array, packed: Arrays, views: Array, at_most: Array | None = None, mirror: bool = False
) -> Array:
    """Each model's least cost (T,) for contexts (100, 60), over the views that a mask (T, views) picks.

    Gives `at_most` (T,), by default infinity, where no view is cheaper. `mirror` also tries the mirror image.
    """
    best = np.full(len(views), np.inf) if at_most is None else at_most.copy()
    table = _aligned((SUMS + 1, LANES), np.float32)
    work = _aligned((views.sum(axis=1).max(), ROWS, LANES), np.int32)
    for counts in (query, mirrored(query)) if mirror else (query,):
        totals = counts.sum(axis=1)
        table[:] = EMPTY
        np.divide(totals, counts.T, out=table[:BINS, :POINTS], where=counts.T > 0)
        table[HALVES] = np.pad(totals > 0, (0, LANES - POINTS)) / 2
        _search(table, packed["bins"], packed["starts"], packed["totals"], views, work, best)
    return best


def _aligned(shape: tuple[int, ...], dtype: type) -> Array:
    """An empty array of 4-byte items whose rows begin on cache lines; a vector across two loads slowly."""
    memory: Array = np.empty(math.prod(shape) + 16, dtype)
    return memory[-memory.ctypes.data % 64 // 4 :][: math.prod(shape)].reshape(shape)


@vector_kernel
def _search(
    table: Array, bins: Array, starts: Array, totals: Array, views: Array, work: Array, best: Array
) -> None:
    """Always work on the view with the lowest bound, until none is below the best cost."""
    bounds, ascents = np.empty(len(work), np.int64), np.empty(len(work), np.int64)
    for model in range(len(views)):
        count = 0
        for view in range(views.shape[1]):
            if views[model, view]:
                first = (model * views.shape[1] + view) * POINTS
                _fill_costs(table, bins, starts[first:], totals[first:], work[count])
                bounds[count], ascents[count] = first_prices(work[count]), 0
                count += 1
        limit = round(min(best[model], 2.0) * ONE * POINTS)
        while count and bounds[:count].min() < limit:
            i = bounds[:count].argmin()
            if ascents[i] < ASCENTS:
                bounds[i] = max(bounds[i], ascend(work[i], ascents[i]))
                ascents[i] += 1
                continue
            total, bounds[i] = solve(work[i], limit), limit
            if total < limit:
                limit, best[model] = total, total / (ONE * POINTS)


@helper
def _fill_costs(table: Array, bins: Array, starts: Array, totals: Array, costs: Array) -> None:
    """Half of sum (g - h)^2 / (g + h) is half of sum (g + h), less 2 sum 1 / (1/g + 1/h) over h's bins."""
    inverses, halves, sums = table, table[HALVES], table[SUMS]
    for j in range(POINTS):
        total = np.float32(totals[j])
        for i in range(LANES):
            sums[i] = 0
        for k in range(np.uint64(starts[j]), np.uint64(starts[j + 1]), GROUP):
            group = bins[k:]
            g0, h0 = inverses[group[0, 0]], total / group[0, 1]
            g1, h1 = inverses[group[1, 0]], total / group[1, 1]
            g2, h2 = inverses[group[2, 0]], total / group[2, 1]
            g3, h3 = inverses[group[3, 0]], total / group[3, 1]
            for i in range(LANES):
                a, b, c, d = g0[i] + h0, g1[i] + h1, g2[i] + h2, g3[i] + h3
                sums[i] += ((a + b) * (c * d) + (c + d) * (a * b)) / ((a * b) * (c * d))
        half = np.float32(0.5 if total else 0)
        for i in range(LANES):
            cost = (halves[i] + half - np.float32(2) * sums[i]) * np.float32(ONE // STEP) + np.float32(0.5)
            costs[j, i] = np.int32(cost) * STEP + i
