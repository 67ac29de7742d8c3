"""Four kinds of local descriptor at a shape's keypoints."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.fpfh import fpfh
from partwhole.descriptors.spin_image import polar_spin_images, rectangular_spin_images
from partwhole.geometry.points.grid import make_grid
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer
from partwhole.methods.shared.former import WithFormerSettings
from partwhole.methods.shared.keypoints import Keypoints, Surface
from partwhole.methods.shared.support import Support
from partwhole.settings import Config, setting
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

KINDS = ("rsi", "psi", "sc", "fpfh")


@dataclass(frozen=True)
class LocalFeatures(Describer, WithFormerSettings):
    name = "features"
    section = "bof"
    stores_queries = False  # the shape contexts alone are 2.4 MB a scan
    former: ClassVar[Config] = {"fpfh_angle": 180.0}

    keypoints: Keypoints = Keypoints()
    support: Support = Support()
    descriptors: tuple[str, ...] = setting(KINDS, enum=list(KINDS))
    keypoint_count: int = setting(300, minimum=1, maximum=10_000)
    spin_width: int = setting(8, minimum=1, maximum=64)
    fpfh_samples: int = setting(2000, minimum=10, maximum=1_000_000)
    fpfh_angle: float = setting(80.0, exclusiveMinimum=0, maximum=180)  # degrees
    seed: int = 0

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        return self.describe_query(model, shared, Clock())

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        """An array (K, D) for each of `descriptors`."""
        surface = Surface.of(scan, shared).strongest(self.keypoint_count)
        sampling, turning, thinning = np.random.default_rng(self.seed).spawn(3)
        points, normals = sample_surface(surface.mesh, self.support.samples, sampling)
        few = thinning.choice(len(points), min(self.fpfh_samples, len(points)), replace=False)
        radius = self.support.radius
        spin = make_grid(points, radius), surface.keypoints, surface.normals, self.spin_width
        describe: dict[str, Callable[[], Array]] = {
            "rsi": lambda: rectangular_spin_images(*spin),
            "psi": lambda: polar_spin_images(*spin),
            "sc": lambda: self.support.shape_contexts(surface, points, turning),
            "fpfh": lambda: fpfh(points[few], normals[few], surface.keypoints, radius, self.fpfh_angle),
        }
        found = {}
        for kind in self.descriptors:
            with clock.only(kind):
                found[kind] = describe[kind]()
        return found
