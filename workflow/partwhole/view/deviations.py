"""Colours for how far each point of a scan lies from its model."""

import numpy as np

from partwhole.arrays import Array

# By deviation, in tolerances: blue within one, and yellow to red beyond, which colour-blind eyes tell apart.
WITHIN = {0.0: (40, 90, 200), 1.0: (150, 210, 240)}
BEYOND = {1.0: (255, 220, 0), 3.0: (200, 0, 0)}
IGNORED = (170, 170, 170)


def deviation_colours(deviations: Array, tolerance: float, ignored: Array) -> Array:
    """Colours (N, 3), uint8, for deviations (N,). The `ignored` (N,) are grey."""
    shares = deviations / tolerance
    within, beyond = (
        np.column_stack([np.interp(shares, list(ramp), channel) for channel in zip(*ramp.values())])
        for ramp in (WITHIN, BEYOND)
    )
    colours = np.where(shares[:, None] <= 1, within, beyond).round().astype(np.uint8)
    colours[ignored & (shares > 1)] = IGNORED
    return colours
