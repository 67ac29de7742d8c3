"""Harris keypoints, and the surface that they lie on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.geometry.frames import unit
from partwhole.geometry.mesh.harris import harris_keypoints, spaced
from partwhole.geometry.mesh.refine import split_long_edges, weld
from partwhole.geometry.mesh.surface import area_exceeds, largest_faces, surface_axes
from partwhole.geometry.mesh.winding import orient_by_visibility
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Undescribable
from partwhole.settings import setting
from partwhole.shapes.shape import Shape


class Surface(NamedTuple):
    """A mesh in units of its diagonal, with keypoints and their normals (K, 3), strongest first."""

    mesh: Shape
    keypoints: Array
    normals: Array

    @classmethod
    def of(cls, shape: Shape, shared: Arrays) -> "Surface":
        """From a model or scan, and what Keypoints said of it."""
        mesh = Shape(shared["vertices"], shared["faces"]) if "faces" in shared else shape.compact()
        mesh = Shape((mesh.vertices - shared["centre"]) / shared["diagonal"], mesh.faces)
        return cls(mesh, mesh.vertices[shared["keypoints"]], shared["normals"].astype(float))

    def strongest(self, count: int) -> "Surface":
        return Surface(self.mesh, self.keypoints[:count], self.normals[:count])

    def share(self, of_vertices: float) -> "Surface":
        """Keep as many keypoints as this share of the vertices."""
        return self.strongest(max(1, round(of_vertices * len(self.mesh.vertices))))


@dataclass(frozen=True)
class Keypoints(Describer):
    name = section = "keypoints"

    reach: float = setting(0.01, exclusiveMinimum=0, maximum=0.1)
    k: float = setting(0.04, minimum=0, maximum=0.25)
    spacing: float = setting(0.01, minimum=0, maximum=1)
    limit: int = setting(2000, minimum=1, maximum=10_000)
    target_vertices: int = setting(40_000, minimum=0, maximum=1_000_000)
    box: str = setting("principal", enum=["principal", "aligned"])

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        mesh = split_long_edges(orient_by_visibility(weld(model)), self.target_vertices)
        return self._describe(mesh) | {"vertices": mesh.vertices, "faces": mesh.faces}

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        if not area_exceeds(scan.vertices, scan.faces, 0.0):
            raise Undescribable
        return self._describe(scan.compact())

    def _describe(self, mesh: Shape) -> Arrays:
        centre, axes = surface_axes(mesh)
        coordinates = (axes if self.box == "principal" else np.eye(3)) @ (mesh.vertices - centre).T
        diagonal = np.linalg.norm(np.ptp(coordinates, axis=1))
        scaled = Shape(coordinates.T / diagonal, mesh.faces)
        # A face's normal, not an average: scans are torn along sharp edges, so they never see a rounded one.
        faces = largest_faces(mesh.vertices, mesh.faces)
        peaks = harris_keypoints(scaled, self.reach, self.k)
        has_normal = faces >= 0
        peaks = peaks[has_normal[peaks]] if has_normal[peaks].any() else np.flatnonzero(has_normal)
        found = peaks[spaced(scaled.vertices[peaks], self.spacing, self.limit)]
        return {
            "centre": centre,
            "diagonal": np.asarray(diagonal),
            "keypoints": found.astype(np.int32),
            "normals": unit(Shape(mesh.vertices, mesh.faces[faces[found]]).area_vectors()).astype(np.float32),
        }
