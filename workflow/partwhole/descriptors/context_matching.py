"""The least shape-context cost between one outline and the views of many models.

A match costs the mean chi-squared distance under the best one-to-one assignment of 100 points. Only each
model's least cost is wanted, so a view is dropped as soon as a lower bound on its cost passes the best so
far.
"""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.assignment import ASCENTS, ONE, ROWS, STEP, ascend, first_prices, solve
from partwhole.descriptors.lanes import HIGHEST, LANES, full, load, maximum, store
from partwhole.descriptors.shape_context_2d import BINS, POINTS, mirrored
from partwhole.jit import helper, kernel

GROUP = 4  # bins that are summed in one step. A histogram is padded to whole groups with a spare bin
OTHERS = POINTS - 1  # a histogram is its counts over this, so that there are few enough values to tabulate


class Matcher:
    """Holds one outline's contexts (100, 60), ready to meet many. `mirror` also tries its mirror image."""

    def __init__(self, contexts: Array, mirror: bool = False) -> None:
        images = [contexts, mirrored(contexts)] if mirror else [contexts]
        self._tables = [_cost_table(image) for image in images]

    def least_costs(self, packed: Arrays, views: Array, at_most: Array | None = None) -> Array:
        """Each model's least cost (T,) over the views that a mask (T, views) picks.

        Gives `at_most` (T,), by default infinity, where no view is cheaper.
        """
        best = np.full(len(views), np.inf) if at_most is None else at_most.copy()
        most = views.sum(axis=1).max()
        problems, bounds, ascents = _aligned(most, ROWS), np.empty(most, int), np.empty(most, int)
        for table in self._tables:
            _search(table, packed["bins"], packed["starts"], views, problems, bounds, ascents, best)
        return best


def pack_views(models: Iterable[Array]) -> Arrays:
    """The non-empty bins of each model's contexts (views, 100, 60), as `least_costs` wants them."""
    bins, sizes = zip(*map(_pack, models))
    starts = np.concatenate([[0], *sizes]).cumsum()
    return {"bins": np.concatenate(bins), "starts": starts}


def _pack(contexts: Array) -> tuple[Array, Array]:
    """Each histogram's (bin, count) pairs, and how many there are."""
    counts = contexts.reshape(-1, BINS)
    used = np.count_nonzero(counts, axis=1)
    counts = np.hstack([counts, np.arange(GROUP - 1) < (-used % GROUP)[:, None]])
    rows, bins = np.nonzero(counts)
    pairs = np.column_stack([np.minimum(bins, BINS), counts[rows, bins]]).astype(np.uint8)
    return pairs, used + -used % GROUP


def _cost_table(contexts: Array) -> Array:
    """Row h (BINS + 1) + b holds what a count of h in bin b adds to the cost of meeting each of the contexts.

    Row 0 holds the cost of meeting an empty histogram, which those add to.
    """
    counts = np.zeros((BINS + 1, LANES), np.intp)
    counts[:BINS, :POINTS] = contexts.T
    table = _aligned(POINTS, BINS + 1)
    _chi_squared_terms().take(counts, axis=1, out=table, mode="clip")
    table[:, BINS] = table[:, :, POINTS:] = 0
    table[0, 0] = np.rint(counts.sum(axis=0) * ONE / (2 * OTHERS))
    table[0, 0, POINTS:] = HIGHEST
    return table.reshape(-1, LANES)


@cache
def _chi_squared_terms() -> Array:
    """[h, g]: half of (g - h)^2 / (g + h), less its value for h = 0."""
    h, g = np.ogrid[:POINTS, :POINTS]
    terms = (g - h) ** 2 / np.maximum(g + h, 1) - g
    return np.rint(terms * ONE / (2 * OTHERS)).astype(np.int16)


def _aligned(count: int, rows: int) -> Array:
    """An empty int16 array (count, rows, LANES) that begins on a cache line; a vector across two is slow."""
    shape = count, rows, LANES
    memory = np.empty(math.prod(shape) + 32, np.int16)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + math.prod(shape)].reshape(shape)


@kernel
def _search(
    table: Array,
    bins: Array,
    starts: Array,
    views: Array,
    problems: Array,
    bounds: Array,
    ascents: Array,
    best: Array,
) -> None:
    """Branch and bound: always work on the view with the lowest bound, until none is below the best cost."""
    for model in range(len(views)):
        count = 0
        for view in range(views.shape[1]):
            if views[model, view]:
                _fill_costs(table, bins, starts, (model * views.shape[1] + view) * POINTS, problems[count])
                bounds[count], ascents[count] = first_prices(problems[count]), 0
                count += 1
        limit = int(min(best[model], 2.0) * ONE * POINTS + 0.5)
        while count:
            i = 0
            for other in range(count):
                i = other if bounds[other] < bounds[i] else i
            if bounds[i] >= limit:
                break
            if ascents[i] < ASCENTS:
                bounds[i] = max(bounds[i], ascend(problems[i], ascents[i]))
                ascents[i] += 1
                continue
            cost, bounds[i] = solve(problems[i], limit), limit
            if cost < limit:
                limit, best[model] = cost, cost / (ONE * POINTS)


@helper
def _fill_costs(table: Array, bins: Array, starts: Array, first: int, costs: Array) -> None:
    """A row for each of a view's histograms, which are numbered from `first`."""
    for j in range(POINTS):
        row = load(table, 0)
        for group in range(starts[first + j] // GROUP, starts[first + j + 1] // GROUP):
            for k in range(GROUP):
                pair = np.uint64(GROUP * group + k)
                row = row + load(table, bins[pair, 1] * (BINS + 1) + bins[pair, 0])
        store(costs, j, maximum(row + full(STEP // 2), full(0)) & full(-STEP))  # to the nearest step
