"""Gaps in a scan that may be holes which the model lacks. Each gives its pixels of the scan's outline."""

import numpy as np

from partwhole.arrays import Array
from partwhole.registration.outline import AGREES, GAP, SEEN_THROUGH, Comparison

COVERED = 0.8  # of an enclosed gap, that the model must cover
LARGEST = 2  # a hole may show at both of its ends


def enclosed_gaps(comparison: Comparison) -> int:
    """Those that the scan encloses, on a face towards the scanner. No error in the viewpoint makes one."""
    regions = _regions(comparison.ring | (comparison.states != AGREES))
    sizes = np.bincount(regions.ravel())
    is_hole = np.bincount(regions[_is_gap(comparison)], minlength=len(sizes)) >= COVERED * sizes
    return int(np.count_nonzero(is_hole[regions[comparison.ring]]))


def largest_gaps(comparison: Comparison) -> int:
    """The largest, wherever they lie. This needs an exact viewpoint."""
    lengths = np.bincount(_regions(_is_gap(comparison))[comparison.ring])[1:]
    return int(np.sort(lengths)[-LARGEST:].sum())


def _is_gap(comparison: Comparison) -> Array:
    return (comparison.states == GAP) | (comparison.states == SEEN_THROUGH)


def _regions(mask: Array) -> Array:
    from scipy.ndimage import label  # slow to import, and seldom needed

    return label(mask, np.ones((3, 3)))[0]
