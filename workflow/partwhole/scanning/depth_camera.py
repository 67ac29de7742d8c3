"""A structured-light depth camera, such as a Kinect. Lengths are in millimetres.

Depth is measured as a disparity, so its noise and its steps grow with the square of the depth (Khoshelham and
Elberink, 2012). The projector stands beside the camera, so things cast shadows in which nothing is measured.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from partwhole.arrays import Array
from partwhole.geometry.frames import unit
from partwhole.geometry.images.render import render
from partwhole.shapes.camera import Camera
from partwhole.shapes.shape import Shape

NEAREST = 200.0  # faces that come nearer are not drawn
JUMP = 0.02  # of the depth: a larger step between neighbouring pixels is an edge


class DepthFrame(NamedTuple):
    depths: Array  # (H, W) along z; 0 where nothing was measured
    faces: Array  # (H, W) the face that each pixel truly sees, or -1


@dataclass(frozen=True)
class DepthCamera:
    width: int = 640
    height: int = 480
    focal_length: float = 580.0  # in pixels, as are the disparities
    baseline: float = 75.0  # from the camera to the projector, along x
    noise: float = 0.04  # the disparity's standard deviation, which is 0.9 mm at 1 m
    window: float = 1.0  # the matching window makes neighbours' noise alike, over this many pixels
    warp: float = 0.03  # a slow error of calibration, in the disparity
    step: float = 0.125  # of the disparity
    edge_jitter: float = 0.6  # in pixels
    grazing: float = 72.0  # degrees of tilt at which half of the pixels drop out
    flying: float = 0.25  # the share of pixels on an edge that land between its two sides

    def camera(self) -> Camera:
        return Camera(self.focal_length, self.focal_length, (self.width - 1) / 2, (self.height - 1) / 2)

    def capture(self, scene: Shape, rng: np.random.Generator) -> DepthFrame:
        """`scene` is in the camera's frame."""
        depths, faces = self.exact(scene)
        lit = ~self._in_shadow(depths) & self._returns_light(scene, faces, rng)
        depths = self._flying_pixels(self._jittered(np.where(lit, depths, 0), rng), rng)
        measured = depths > 0
        disparities = self.focal_length * self.baseline / np.where(measured, depths, 1)
        disparities += self.noise * self._field(self.window, rng) + self.warp * self._field(20, rng)
        if self.step:
            disparities = np.round(disparities / self.step) * self.step
        depths = self.focal_length * self.baseline / disparities.clip(1e-6)
        return DepthFrame(np.where(measured, depths, 0), faces)

    def exact(self, scene: Shape) -> DepthFrame:
        """What a perfect camera would give."""
        in_front = np.flatnonzero(scene.vertices[scene.faces, 2].min(axis=1) > NEAREST)
        # `render` looks at the origin, from z at a distance. One of a focal length makes its pixels ours.
        seen = Shape(scene.vertices * [1, 1, -1] + [0, 0, self.focal_length], scene.faces[in_front])
        side = max(self.width, self.height)
        image = render(seen, np.eye(3), side, side / 2, self.focal_length)
        left, top = (side - self.width) // 2, (side - self.height) // 2
        crop = slice(left, left + self.width), slice(top, top + self.height)
        heights, faces = image.height[crop].T, image.face[crop].T
        depths = self.focal_length / (1 + heights / self.focal_length)
        return DepthFrame(np.where(faces >= 0, depths, 0), np.append(in_front, -1)[faces])

    def _in_shadow(self, depths: Array) -> Array:
        """A pixel is in shadow if one to its right takes its column, or an earlier one, in the projector."""
        disparities = self.focal_length * self.baseline / np.where(depths > 0, depths, np.inf)
        columns = np.where(depths > 0, np.arange(self.width) - disparities, np.inf)
        return np.minimum.accumulate(columns[:, ::-1], axis=1)[:, ::-1] < columns

    def _returns_light(self, scene: Shape, faces: Array, rng: np.random.Generator) -> Array:
        rays = unit(self.camera().back_project(np.ones(faces.shape)))
        cosines = np.abs(np.vecdot(unit(scene.area_vectors())[faces], rays))
        return np.degrees(np.arccos(cosines.clip(0, 1))) < self.grazing + 4 * self._field(2, rng)

    def _jittered(self, depths: Array, rng: np.random.Generator) -> Array:
        shifts = self.edge_jitter * np.array([self._field(2, rng), self._field(2, rng)])
        moved = ndimage.map_coordinates(depths, np.indices(depths.shape) + shifts, order=0, mode="nearest")
        return np.where(np.abs(moved - depths) > JUMP * depths, moved, depths)

    def _flying_pixels(self, depths: Array, rng: np.random.Generator) -> Array:
        behind = ndimage.maximum_filter(depths, 3)
        flying = (depths > 0) & (behind - depths > JUMP * depths) & (rng.random(depths.shape) < self.flying)
        return depths + flying * rng.random(depths.shape) * (behind - depths)

    def _field(self, reach: float, rng: np.random.Generator) -> Array:
        """Normal noise (H, W) of unit variance, alike over `reach` pixels."""
        coarseness = max(int(reach), 1)
        field = rng.normal(size=(self.height // coarseness + 1, self.width // coarseness + 1))
        field = ndimage.gaussian_filter(field, reach / coarseness)
        field = ndimage.zoom(field, coarseness, order=1) if coarseness > 1 else field
        return field[: self.height, : self.width] / field.std()
