"""A shape's signature: the means of its clusters of descriptors, and their shares."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.spin_image import johnson_spin_images
from partwhole.geometry.clustering import principal_coordinates
from partwhole.geometry.frames import unit
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer
from partwhole.methods.shared.clusters import Clustering
from partwhole.methods.shared.former import WithFormerSettings
from partwhole.methods.shared.keypoints import Keypoints, Surface
from partwhole.methods.shared.support import Support
from partwhole.scanning.raycast import Raster
from partwhole.settings import Config, setting
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

KINDS = ("sc", "spin")


@dataclass(frozen=True)
class Signatures(Describer, Clustering, WithFormerSettings):
    name = "signatures"
    section = "sqfd"
    former: ClassVar[Config] = {"power": 1.0, "cluster_dimensions": 0}

    keypoints: Keypoints = Keypoints()
    support: Support = Support()
    raster: Raster = Raster()
    descriptors: tuple[str, ...] = setting(KINDS, enum=list(KINDS))
    keypoint_share: float = setting(0.02, exclusiveMinimum=0, maximum=1)
    spin_width: int = setting(25, minimum=2, maximum=100)
    target_edge: float = setting(1.5, exclusiveMinimum=0)  # in ray spacings
    power: float = setting(0.5, exclusiveMinimum=0, maximum=1)
    cluster_dimensions: int = setting(2, minimum=0, maximum=100)
    seed: int = 0

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        # A spin image's bin is the mesh's edge length. A model's own edges are arbitrary, so use a scan's.
        edge = self.target_edge * 2 / self.raster.resolution / float(shared["diagonal"])
        return self._describe(Surface.of(model, shared), edge, Clock())

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        surface = Surface.of(scan, shared)
        return self._describe(surface, median_edge(surface.mesh), clock)

    def _describe(self, surface: Surface, edge: float, clock: Clock) -> Arrays:
        """For each of `descriptors`, its `centres` (C, D) and `weights` (C,)"""
        surface = surface.share(self.keypoint_share)
        sampling, turning = np.random.default_rng(self.seed).spawn(2)
        lacking = max(self.support.samples - len(surface.mesh.vertices), 0)
        points = np.vstack([surface.mesh.vertices, sample_surface(surface.mesh, lacking, sampling)[0]])
        found: Arrays = {}
        for kind in self.descriptors:
            with clock.only(kind):
                if kind == "sc":
                    values = self.support.shape_contexts(surface, points, turning)
                else:
                    values = johnson_spin_images(
                        points, surface.keypoints, surface.normals, edge, self.spin_width
                    )
                found[f"{kind}/centres"], found[f"{kind}/weights"] = self.signature(values)
        return found

    def signature(self, descriptors: Array) -> tuple[Array, Array]:
        """The centres (C, D) and weights (C,) of the clusters among descriptors (K, D)."""
        descriptors = unit(descriptors**self.power)
        # In all their dimensions, hardly any two descriptors are as near as the paper's `join`.
        dimensions = self.cluster_dimensions
        places = principal_coordinates(descriptors, dimensions) if dimensions else descriptors
        labels = self.clusters(places, keep_leftovers=True)
        members = labels == np.unique(labels)[:, None]  # all -1, so one cluster, if none survived
        shares = members / members.sum(axis=1, keepdims=True)
        return shares.astype(np.float32) @ descriptors, members.mean(axis=1)


def median_edge(mesh: Shape) -> float:
    """Of one edge from each face, in turn its first, second and third."""
    sides = [mesh.faces[turn::3, [turn, turn - 1]] for turn in range(3)]
    starts, ends = mesh.vertices.take(np.concatenate(sides).T, axis=0)
    return float(np.sqrt(np.median(np.einsum("ij,ij->i", ends - starts, ends - starts))))
