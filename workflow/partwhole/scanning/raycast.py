"""Range scans of a normalised model, under each protocol."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import random_rotation
from partwhole.geometry.render import render
from partwhole.scanning.icosahedron import FACES, VERTICES, face_axes, spread_faces
from partwhole.settings import Configured, setting
from partwhole.shapes.shape import Shape

PROTOCOLS = ("paper", "posed")
MIN_RESOLUTION, MAX_RESOLUTION = 8, 4096


class RangeScan(NamedTuple):
    """Only `points`, once moved by `pose`, may be shown to a method."""

    points: Array  # (N, 3) float32, in the model's frame
    face: int  # of the icosahedron
    direction: Array  # (3,) towards the scanner
    spacing: float  # between rays
    pose: Array  # (4, 4) from the model's frame to the query's


@dataclass(frozen=True)
class Scanner(Configured):
    section = "scan"

    resolution: int = setting(512, minimum=MIN_RESOLUTION, maximum=MAX_RESOLUTION)

    def scan(
        self, model: Shape, protocol: str = "paper", views: int = 20, seed: int = 0
    ) -> Iterator[RangeScan]:
        """Algorithm 1. A face's scan is the same whatever `views` is."""
        # Seeded by the geometry, so a model's scans depend neither on its name nor on the other models.
        entropy = [seed, zlib.crc32(model.vertices.astype(np.float32).tobytes())]
        posed = protocol != "paper"
        turn = random_rotation(np.random.default_rng(entropy)) if posed else np.eye(3)
        for face in spread_faces(views):
            axes = face_axes(VERTICES[FACES[face]]) @ turn
            points = render(model, axes, self.resolution).points().astype(np.float32)
            pose = random_pose(np.random.default_rng([*entropy, 1 + face])) if posed else np.eye(4)
            yield RangeScan(points, face, axes[2], 2 / self.resolution, pose)


def random_pose(rng: np.random.Generator) -> Array:
    """A (4, 4) matrix: any rotation, a scale of 0.5 to 2, and a shift of up to 1 along each axis."""
    pose = np.eye(4)
    pose[:3, :3] = random_rotation(rng) * 2 ** rng.uniform(-1, 1)
    pose[:3, 3] = rng.uniform(-1, 1, 3)
    return pose
