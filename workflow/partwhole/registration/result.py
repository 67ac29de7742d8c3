"""The outcome of laying a scan on a model."""

from typing import NamedTuple

from partwhole.arrays import Array


class Registration(NamedTuple):
    transform: Array  # (4, 4) from the scan to the normalised model
    error: float  # RMS distance of the scan from the model's surface, in the normalised model's units
    verified: bool
