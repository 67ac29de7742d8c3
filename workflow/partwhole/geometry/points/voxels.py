"""Grouping points by the cube that they lie in."""

import math

import numpy as np

from partwhole.arrays import Array
from partwhole.jit import kernel

SIDE = 1 << 20  # cubes along each axis; beyond that the grid repeats


@kernel
def voxel_numbers(points: Array, size: float) -> Array:
    """For each point (N, 3), the number (N,) of its cube. Cubes are numbered as they first occur."""
    slots = 1 << int(math.log2(len(points) + 1) + 2)
    keys, numbers = np.empty(len(points), np.int64), np.empty(len(points), np.int64)
    table, count = np.full(slots, -1, np.int32), 0
    for i in range(len(points)):
        key = 0
        for axis in range(3):
            key = key * SIDE + (math.floor(points[i, axis] / size) & (SIDE - 1))
        slot = (key * 0x2545F4914F6CDD1D >> 36) & (slots - 1)  # multiplicative hashing
        while table[slot] >= 0 and keys[table[slot]] != key:
            slot = (slot + 1) & (slots - 1)
        if table[slot] < 0:
            table[slot], keys[count] = count, key
            count += 1
        numbers[i] = table[slot]
    return numbers


def voxel_counts(points: Array, size: float) -> Array:
    """How many of the points (N, 3) share each one's cube, (N,)."""
    numbers = voxel_numbers(points, size)
    return np.bincount(numbers)[numbers]
