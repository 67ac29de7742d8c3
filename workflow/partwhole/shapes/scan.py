"""The Scan type."""

from dataclasses import dataclass, field

import numpy as np

from partwhole.arrays import Array
from partwhole.shapes.shape import Shape


@dataclass(frozen=True, eq=False)
class Scan:
    """What was measured, and what is known of the sensor."""

    shape: Shape  # the object, and whatever else no mask has taken away
    background: Array = field(default_factory=lambda: np.empty((0, 3)))  # (M, 3) what a mask took away
    viewpoint: Array | None = None  # (3,) where the sensor was
    pixels: Array | None = None  # (H, W) those of the sensor's grid that gave the shape's points, row by row
    unit: float | None = None  # in metres
