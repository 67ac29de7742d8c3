"""The Scan type."""

from dataclasses import dataclass

from partwhole.shapes.shape import Shape


@dataclass(frozen=True, eq=False)
class Scan:
    """What was measured, and what is known of the sensor."""

    shape: Shape
    size_counts: bool = False  # its lengths can be compared with the models'
