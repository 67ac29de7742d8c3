"""Each model's gallery of views."""

from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Arrays
from partwhole.descriptors.occupancy import frame_changes, occupancy
from partwhole.geometry.frames import axes_towards, fibonacci_directions
from partwhole.geometry.render import render
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Undescribable
from partwhole.settings import setting
from partwhole.shapes.shape import Shape


@dataclass(frozen=True)
class Gallery(Describer):
    name = "gallery"
    section = "viewfit"
    stores_queries = False

    views: int = setting(160, minimum=1, maximum=2000)
    resolution: int = setting(72, minimum=8, maximum=1024)
    grid: int = setting(12, minimum=2, maximum=20)

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        """`views` (views, grid^3)"""
        radius = np.linalg.norm(model.vertices, axis=1).max()
        cameras = axes_towards(fibonacci_directions(self.views))
        views = [
            occupancy(render(model, axes, self.resolution, radius).points(), self.grid) for axes in cameras
        ]
        return {"views": np.array(views, np.float16)}

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        """`frames` (12, grid^3)"""
        vector = occupancy(scan.vertices, self.grid)
        if not vector.any():
            raise Undescribable
        return {"frames": vector[frame_changes(self.grid)]}
