"""Range scans of a normalised model, under each protocol."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import random_rotation, unit
from partwhole.geometry.images.render import render
from partwhole.scanning.effects import CUTS, occlude, on_table, stray_points
from partwhole.scanning.icosahedron import FACES, VERTICES, face_axes, spread_faces
from partwhole.settings import Configured, setting
from partwhole.shapes.shape import Shape

MIN_RESOLUTION, MAX_RESOLUTION = 8, 4096
CAMERA_DISTANCES = 2.0, 4.0
TABLE_SIDE = 2.0


class RangeScan(NamedTuple):
    """Only `points`, once moved by `pose`, may be shown to a method."""

    points: Array  # (N, 3) float32, in the model's frame
    on_model: Array  # (N,) false for the table and for stray points
    kind: str  # the cut that it got, or whether it has a table
    face: int  # of the icosahedron
    direction: Array  # (3,) towards the scanner
    spacing: float  # between rays
    pose: Array  # (4, 4) from the model's frame to the query's


@dataclass(frozen=True)
class Raster(Configured):
    section = "scan"

    resolution: int = setting(512, minimum=MIN_RESOLUTION, maximum=MAX_RESOLUTION)


@dataclass(frozen=True)
class Scanner(Configured):
    """Algorithm 1 as published. Each subclass is another protocol; lengths are shares of the longest side."""

    section = "paper"

    raster: Raster = Raster()

    def scan(self, model: Shape, views: int = 20) -> Iterator[RangeScan]:
        """A face's scan is the same whatever `views` is."""
        for face in spread_faces(views):
            yield self._cast(model, face, face_axes(VERTICES[FACES[face]]))

    def _cast(
        self, scene: Shape, face: int, axes: Array, distance: float = math.inf, extras: int = 0
    ) -> RangeScan:
        """The scene's last `extras` faces are not the model's."""
        image = render(scene, axes, self.raster.resolution, distance=distance)
        points, on_model = image.points().astype(np.float32), image.faces() < len(scene.faces) - extras
        return RangeScan(points, on_model, "", face, axes[2], 2 / self.raster.resolution, np.eye(4))


@dataclass(frozen=True)
class Posed(Scanner):
    section = "posed"

    seed: int = 0

    def scan(self, model: Shape, views: int = 20) -> Iterator[RangeScan]:
        # Seeded by the geometry, so a model's scans depend neither on its name nor on the other models.
        own = zlib.crc32(model.vertices.astype(np.float32).tobytes())
        turn = random_rotation(np.random.default_rng([self.seed, own]))
        for face in spread_faces(views):
            rng = np.random.default_rng([self.seed, own, 1 + face])
            pose = random_pose(rng)
            scan = self._view(model, face, face_axes(VERTICES[FACES[face]]) @ turn, own + face, rng)
            yield scan._replace(points=scan.points.astype(np.float32), pose=pose)

    def _view(self, model: Shape, face: int, axes: Array, number: int, rng: np.random.Generator) -> RangeScan:
        """`number` rises by one from face to face, for effects that take turns."""
        return self._cast(model, face, axes)


@dataclass(frozen=True)
class Noisy(Posed):
    section = "noisy"

    noise: float = setting(0.01, minimum=0, maximum=0.2)
    strays: float = setting(0.05, minimum=0, maximum=1)

    def _view(self, model: Shape, face: int, axes: Array, number: int, rng: np.random.Generator) -> RangeScan:
        scan = self._cast(model, face, axes)
        points = scan.points + rng.normal(0, self.noise, (len(scan.points), 1)) * axes[2]
        places = rng.integers(len(points) + 1, size=round(self.strays * len(points)))
        return scan._replace(
            points=np.insert(points, places, stray_points(len(places), rng), axis=0),
            on_model=np.insert(scan.on_model, places, False),
        )


@dataclass(frozen=True)
class Occluded(Posed):
    section = "occluded"

    share: float = setting(0.5, minimum=0, exclusiveMaximum=1)

    def _view(self, model: Shape, face: int, axes: Array, number: int, rng: np.random.Generator) -> RangeScan:
        scan, kind = self._cast(model, face, axes), CUTS[number % len(CUTS)]
        left = occlude(scan.points.astype(float), kind, self.share, rng)
        return scan._replace(points=scan.points[left], on_model=scan.on_model[left], kind=kind)


@dataclass(frozen=True)
class Sensor(Posed):
    section = "sensor"

    noise: float = setting(0.003, minimum=0, maximum=0.2)

    def _view(self, model: Shape, face: int, axes: Array, number: int, rng: np.random.Generator) -> RangeScan:
        distance, table = rng.uniform(*CAMERA_DISTANCES), number % 2
        if table and axes[2, 1] < 0:  # look from above it
            axes = axes * [-1, -1, 1]
        scan = self._cast(on_table(model, TABLE_SIDE) if table else model, face, axes, distance, 2 * table)
        along_rays = unit(scan.points - distance * axes[2])
        points = scan.points + rng.normal(0, self.noise, (len(along_rays), 1)) * along_rays
        return scan._replace(points=points, kind="table" if table else "no_table")


SCANNERS = {scanner.section: scanner for scanner in (Scanner, Posed, Noisy, Occluded, Sensor)}
# Each protocol's scanner. `unseen` differs from `posed` only in which models are searched,
# and `official` scans come with the data set.
PROTOCOLS = {name: name for name in SCANNERS} | {"unseen": "posed", "official": "official"}


def random_pose(rng: np.random.Generator) -> Array:
    """A (4, 4) matrix: any rotation, a scale of 0.5 to 2, and a shift of up to 1 along each axis."""
    pose = np.eye(4)
    pose[:3, :3] = random_rotation(rng) * 2 ** rng.uniform(-1, 1)
    pose[:3, 3] = rng.uniform(-1, 1, 3)
    return pose
