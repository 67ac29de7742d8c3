"""Exact 100 x 100 assignment, in steps that each give a lower bound, so that a solve can be abandoned.

Any prices u on the rows give a bound: sum_i min_j (cost_ji - u_j) + sum_j u_j. Subgradient ascent raises it,
and shortest augmenting paths then finish from there.

A problem is one int16 array (ROWS, LANES): its costs, with HIGHEST in the spare lanes, then the rows named
below. Costs are multiples of STEP from 0 to ONE. The bits below STEP are free to carry a row's place in its
block, so that a plain minimum down the columns also says where it lies.
"""

import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.lanes import (
    HIGHEST,
    Lanes,
    arange,
    clip,
    first,
    full,
    load,
    lowest,
    maximum,
    minimum,
    store,
    total,
    where,
)
from partwhole.descriptors.shape_context_2d import POINTS
from partwhole.jit import helper

STEP_BITS = 4
ONE, STEP = 1 << 14, 1 << STEP_BITS
BLOCK = 10  # rows; at most STEP

ROW_PRICE = POINTS
DRIFT = POINTS + 1  # each row price's last move, for momentum
DEMAND = POINTS + 2  # how many columns want each row
OFFSET = POINTS + 3  # what a sweep adds to each row: its place in its block, less its price
PRICE = POINTS + 4  # of each column: its least cost after the rows' prices
VIA = POINTS + 5  # the row that each column wants, or that its shortest path comes from
LEAST = POINTS + 6  # each row's least cost after the columns' prices
OWNER = POINTS + 7  # each column's row
MATE = POINTS + 8  # each row's column
ROWS = POINTS + 9

# These set only the speed. ASCENTS x SWEEPS steps bring the bound within about 2% of the answer.
ASCENTS, SWEEPS = 14, 2
FIRST_MOVE, DECAY = 0.012 * ONE, 0.9  # of a price, for each column too many or too few that wants its row
MOMENTUM = 11  # sixteenths
MAX_DEMAND = 5  # columns
MAX_DRIFT = 2000  # so that MOMENTUM times it fits 16 bits


@helper
def first_prices(problem: Array) -> int:
    """Price each row at its least cost, and give the bound that follows."""
    store(problem, ROW_PRICE, full(0))
    store(problem, DRIFT, full(0))
    for j in range(POINTS):
        problem[ROW_PRICE, j] = min(lowest(load(problem, j)), ONE - STEP)
    return _sweep(problem)


@helper
def ascend(problem: Array, done: int) -> int:
    """Move the prices against the demand, having been called `done` times before, and give a bound."""
    best, move = 0, FIRST_MOVE * DECAY ** (done * SWEEPS)
    for _ in range(SWEEPS):
        store(problem, DEMAND, full(0))
        for i in range(POINTS):
            problem[DEMAND, np.uint16(problem[VIA, i])] += 1
        push = full(int(move)) * (full(1) - minimum(load(problem, DEMAND), full(MAX_DEMAND)))
        carried = (load(problem, DRIFT) * full(MOMENTUM) + full(8)) >> full(4)
        drift = clip(carried + push, MAX_DRIFT)
        store(problem, DRIFT, drift)
        store(problem, ROW_PRICE, _without_spare(clip(load(problem, ROW_PRICE) + drift, ONE - STEP)))
        best, move = max(best, _sweep(problem)), move * DECAY
    return best


@helper
def _sweep(problem: Array) -> int:
    """The bound at the rows' present prices. Fills in PRICE and VIA."""
    prices = load(problem, ROW_PRICE) & full(-STEP)
    store(problem, OFFSET, arange() % full(BLOCK) - prices)
    least, block = full(HIGHEST), full(0)
    for start in range(0, POINTS, BLOCK):
        in_block = full(HIGHEST)
        for j in range(BLOCK):
            in_block = minimum(
                in_block, load(problem, start + j) + full(problem[OFFSET, np.uint64(start + j)])
            )
        block = where(in_block < least, full(start), block)
        least = minimum(least, in_block)
    store(problem, VIA, block + (least & full(STEP - 1)))
    least = _without_spare(least & full(-STEP))
    store(problem, PRICE, least)
    return total(least) + total(prices)


@helper
def solve(problem: Array, limit: int) -> int:
    """The least total cost, or else a bound on it of `limit` or more. It uses the problem up."""
    # Paths need more room than 16 bits leave, so all is divided by STEP.
    prices = load(problem, PRICE) >> full(STEP_BITS)
    store(problem, PRICE, prices)
    store(problem, OWNER, full(-1))
    store(problem, MATE, full(-1))
    bound = total(prices)
    for j in range(POINTS):
        costs = where(arange() < full(POINTS), load(problem, j) >> full(STEP_BITS), full(HIGHEST))
        store(problem, j, costs)
        least = problem[LEAST, j] = lowest(costs - prices)
        column = first(costs - prices == full(least))
        if problem[OWNER, column] < 0:
            problem[OWNER, column], problem[MATE, j] = j, column
        bound += least
    for j in range(POINTS):
        if problem[MATE, j] < 0 and bound * STEP < limit:
            bound += _augment(problem, j) - problem[LEAST, j]
    return bound * STEP


@helper
def _augment(problem: Array, start: int) -> int:
    """Match one more row along a shortest path (Jonker and Volgenant), and give that path's length."""
    reach, via = full(HIGHEST), full(start)
    closed = where(arange() < full(POINTS), full(-HIGHEST), full(HIGHEST))
    j, offset = start, 0
    while True:
        through_j = load(problem, j) - load(problem, PRICE) + full(offset)
        via = where(through_j < reach, full(j), via)
        reach = minimum(reach, through_j)
        still_open = maximum(reach, closed)
        length = lowest(still_open)
        column = first(still_open == full(length))
        j = problem[OWNER, column]
        if j < 0:
            break
        closed = where(arange() == full(column), full(HIGHEST), closed)
        offset = length - (problem[j, column] - problem[PRICE, column])
    store(problem, PRICE, _without_spare(load(problem, PRICE) + minimum(reach - full(length), full(0))))
    store(problem, VIA, via)
    while j != start:
        j = problem[OWNER, column] = problem[VIA, column]
        problem[MATE, j], column = column, problem[MATE, j]
    return length


@helper
def _without_spare(values: Lanes) -> Lanes:
    return where(arange() < full(POINTS), values, full(0))
