"""A pinhole depth camera, as OpenCV and BOP have it: x to the right, y down and z ahead."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array


class Camera(NamedTuple):
    fx: float  # focal lengths, in pixels
    fy: float
    cx: float  # the principal point; pixel centres are whole numbers
    cy: float
    depth_scale: float = 1.0  # a pixel's depth is its value times this

    def back_project(self, depths: Array) -> Array:
        """The point (H, W, 3) of each pixel's depth (H, W)."""
        rows, columns = np.arange(len(depths))[:, None], np.arange(depths.shape[1])
        return np.dstack(
            [(columns - self.cx) / self.fx * depths, (rows - self.cy) / self.fy * depths, depths]
        )
