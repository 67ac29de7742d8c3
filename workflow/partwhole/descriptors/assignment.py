"""Exact 100 x 100 assignment, in steps that each give a lower bound, so that a solve can be abandoned.

Any prices v on the columns give a bound: sum_j min_i (cost_ji - v_i) + sum_i v_i.

Costs, from 0 to 1, are integers: 20 bits of fraction, above 7 bits that hold the column's number. So a plain
minimum over a row, which vectorises, also says where it lies. A problem is one int32 array (ROWS, LANES):
its costs, then the rows named below.
"""

import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.shape_context_2d import POINTS
from partwhole.jit import helper

LANES = 112  # POINTS, rounded up to whole vectors
INDEX = 127
STEP = INDEX + 1
ONE = STEP << 20
NEVER = 1 << 30  # longer than any path
LOWEST, HIGHEST = -(2**31), 2**31 - 1

PRICE = POINTS  # of each column
LEAST = POINTS + 1  # each row's least cost after prices, with its column
DRIFT = POINTS + 2  # each price's last move, for momentum
DEMAND = POINTS + 3  # how many rows want each column
REACH = POINTS + 4  # the shortest path so far to each column,
CLOSED = POINTS + 5  # whether that is final,
VIA = POINTS + 6  # and the row that it comes from
OWNER = POINTS + 7  # each column's row
MATE = POINTS + 8  # each row's column
ROWS = POINTS + 9

# These set only the speed. ASCENTS x SWEEPS steps bring the bound within about 0.1% of the answer.
ASCENTS, SWEEPS = 12, 4
FIRST_STEP, DECAY, MOMENTUM, MAX_DEMAND = 0.012, 0.93, 0.75, 5


@helper
def first_prices(work: Array) -> int:
    """Subtract each row's minimum, price each column at its own, and give the bound that follows."""
    for i in range(LANES):
        work[PRICE, i], work[REACH, i], work[DRIFT, i] = 0 if i < POINTS else -NEVER, NEVER, 0
    _bound(work)
    for j in range(POINTS):
        least = work[LEAST, j] & ~INDEX
        for i in range(LANES):
            work[REACH, i] = min(work[REACH, i], np.int32(work[j, i] - least))
    for i in range(POINTS):
        work[PRICE, i] = work[REACH, i] & ~INDEX
    return _bound(work)


@helper
def ascend(work: Array, done: int) -> int:
    """Subgradient ascent with momentum, having been called `done` times. Gives a bound."""
    best, step = 0, FIRST_STEP * ONE * DECAY ** (done * SWEEPS)
    for _ in range(SWEEPS):
        for i in range(LANES):
            work[DEMAND, i] = 0
        for j in range(POINTS):
            work[DEMAND, np.uint32(work[LEAST, j] & INDEX)] += 1
        for i in range(POINTS):
            push = np.float32(step) * np.float32(1 - min(work[DEMAND, i], MAX_DEMAND))
            work[DRIFT, i] = np.int32(np.float32(MOMENTUM * DECAY) * np.float32(work[DRIFT, i]) + push)
            work[PRICE, i] += work[DRIFT, i] & ~INDEX
        best, step = max(best, _bound(work)), step * DECAY
    return best


@helper
def solve(work: Array, limit: int) -> int:
    """The least total cost, or else a bound on it of `limit` or more."""
    bound = _bound(work)
    for i in range(LANES):
        work[OWNER, i] = work[MATE, i] = -1
    for j in range(POINTS):
        i = work[LEAST, j] & INDEX
        if work[OWNER, i] < 0:
            work[OWNER, i], work[MATE, j] = j, i
    for j in range(POINTS):
        if work[MATE, j] < 0 and bound < limit:
            bound += _augment(work, j) - (work[LEAST, j] & ~INDEX)
    return bound


@helper
def _bound(work: Array) -> int:
    """The bound at the present prices. Leaves each row's best offer in LEAST."""
    total = 0
    for j in range(POINTS):
        least = np.int32(HIGHEST)
        for i in range(LANES):
            least = min(least, np.int32(work[j, i] - work[PRICE, i]))
        work[LEAST, j] = least
    for j in range(POINTS):
        total += (work[LEAST, j] & ~INDEX) + work[PRICE, j]
    return total


@helper
def _augment(work: Array, start: int) -> int:
    """Match one more row along a shortest path (Jonker and Volgenant), and give that path's length."""
    for i in range(LANES):
        work[REACH, i], work[CLOSED, i] = HIGHEST, LOWEST
    j, offset = start, np.int32(0)
    while True:
        nearest, costs = np.int32(HIGHEST), work[np.uint32(j)]
        for i in range(LANES):
            reach, old, via = np.int32(costs[i] - work[PRICE, i] + offset), work[REACH, i], work[VIA, i]
            work[VIA, i] = np.int32(j) if reach < old else via
            work[REACH, i] = min(reach, old)
            nearest = min(nearest, max(min(reach, old), work[CLOSED, i]))
        column = np.uint32(nearest & INDEX)
        j = work[OWNER, column]
        if j < 0:
            break
        work[CLOSED, column] = HIGHEST
        offset = np.int32(nearest - (work[np.uint32(j), column] - work[PRICE, column]))
    length = np.int32(nearest & ~INDEX)
    for i in range(POINTS):
        work[PRICE, i] += min((work[REACH, i] & ~INDEX) - length, 0)
    while j != start:
        j = work[OWNER, column] = work[VIA, column]
        work[MATE, j], column = column, np.uint32(work[MATE, j])
    return int(length)
