"""A model's surface, as exactly as it is known."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Arrays
from partwhole.geometry.mesh.bvh import Bvh, build_bvh
from partwhole.geometry.mesh.splats import splat_mesh
from partwhole.registration.surfels import RADIUS, Surfels, oriented_discs
from partwhole.shapes.shape import Shape

SQUARE_REACH = 1.4  # in a disc's radii: a square with its corners there covers the disc


class Surface(NamedTuple):
    bvh: Bvh  # in the normalised model's frame
    overhang: float = 0.0  # how far it may reach past the true edges: nothing for a mesh, more for splats

    @classmethod
    def of_surfels(cls, surfels: Surfels) -> "Surface":
        """For a model whose mesh was not kept."""
        reach = SQUARE_REACH * surfels.box[RADIUS]
        return cls(build_bvh(splat_mesh(*oriented_discs(surfels.discs), reach, 4)), float(reach))

    @classmethod
    def from_record(cls, record: Arrays) -> "Surface":
        return cls(Bvh(*(record[name] for name in Bvh._fields)), float(record["overhang"]))

    def to_record(self) -> Arrays:
        return self.bvh._asdict() | {"overhang": np.array(self.overhang)}

    def mesh(self) -> Shape:
        return Shape(self.bvh.vertices, self.bvh.faces)
