"""Grouping items by a small whole number, such as their cell or their vertex."""

import numpy as np

from partwhole.arrays import Array
from partwhole.jit import kernel


def group_by(keys: Array, count: int) -> tuple[Array, Array]:
    """A stable counting sort of keys (N,) below `count`: `order` (N,) and `starts` (count + 1,), uint32.

    The items with key k are order[starts[k] : starts[k + 1]].
    """
    order, starts = np.empty(len(keys), np.uint32), np.zeros(count + 2, np.uint32)
    _counting_sort(np.ascontiguousarray(keys, np.uint32), order, starts)
    return order, starts[:-1]


@kernel
def _counting_sort(keys: Array, order: Array, starts: Array) -> None:
    # Counts are kept two places up. Summing makes them the starts one place up, and filling moves those down.
    for key in keys:
        starts[key + 2] += 1
    for k in range(1, len(starts)):
        starts[k] += starts[k - 1]
    for i in range(len(keys)):
        order[starts[keys[i] + 1]] = i
        starts[keys[i] + 1] += 1
