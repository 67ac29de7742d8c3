"""What the user says counts as the same shape."""

from typing import NamedTuple

from partwhole.arrays import Array


class Criteria(NamedTuple):
    scales: Array | None = None  # (T,) from the scan's lengths to each normalised model's, if size counts
    tolerance: float | None = None  # in the scan's units; by default it follows the noise
