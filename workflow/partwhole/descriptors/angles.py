"""Angles in single precision, for the kernels that bin millions of them."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from partwhole.jit import helper

# In a kernel, a plain number would widen the sum that it is in to double precision.
single: Callable[[Any], float] = cast(Any, np.float32)
ZERO, HALF, ONE, TINY = single(0), single(0.5), single(1), single(1e-30)
# Abramowitz and Stegun's 4.4.49, over pi: the odd powers' coefficients, from the highest.
SERIES = tuple(
    single(term / np.pi)
    for term in (
        *(0.0028662257, -0.0161657367, 0.0429096138, -0.07528964),
        *(0.1065626393, -0.1420889944, 0.1999355085, -0.3333314528, 1),
    )
)


@helper
def half_turns(y: float, x: float) -> float:
    """atan2(y, x) / pi, from -1 to 1, without branches. Gives 0 for (0, 0)."""
    tangent = min(abs(x), abs(y)) / max(abs(x), abs(y), TINY)
    square, angle = tangent * tangent, ZERO
    for term in SERIES:
        angle = angle * square + term
    angle *= tangent
    angle = HALF - angle if abs(y) > abs(x) else angle
    angle = ONE - angle if x < ZERO else angle
    return -angle if y < ZERO else angle
