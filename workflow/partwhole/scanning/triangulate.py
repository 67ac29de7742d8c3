"""From a range scan's points to its mesh."""

from dataclasses import dataclass
from math import radians

from partwhole.arrays import Array
from partwhole.geometry.points.neighbours import nearest_neighbours
from partwhole.geometry.points.normals import estimate_normals
from partwhole.scanning.greedy import Limits, greedy_projection
from partwhole.scanning.holes import face_towards, fill_triangular_holes
from partwhole.settings import Configured, setting
from partwhole.shapes.shape import Shape


@dataclass(frozen=True)
class Triangulator(Configured):
    """Lengths are in ray spacings, and angles in degrees."""

    section = "scan"

    mu: float = setting(2.5, minimum=1)
    neighbours: int = setting(20, minimum=3, maximum=500)
    normal_neighbours: int = setting(20, minimum=3, maximum=500)
    max_edge: float = setting(8.0, minimum=1)
    min_angle: float = setting(10.0, minimum=0, maximum=60)
    max_angle: float = setting(120.0, minimum=60, maximum=180)
    max_surface_angle: float = setting(45.0, exclusiveMinimum=0, maximum=90)
    fill_holes: bool = setting(True)

    def triangulate(self, points: Array, direction: Array, spacing: float) -> Shape:
        """Mesh points (N, 3), which all remain as vertices. Faces look along `direction` (3,)."""
        points = Shape(points).vertices
        if len(points) < 3:
            return Shape(points)
        near = nearest_neighbours(points, max(self.neighbours, self.normal_neighbours), direction)
        normals = estimate_normals(points, near[:, : self.normal_neighbours].copy())
        angles = map(radians, (self.min_angle, self.max_angle, self.max_surface_angle))
        limits = Limits(float(self.mu), float(self.max_edge * spacing), *angles)
        faces = greedy_projection(points, normals, near[:, : self.neighbours].copy(), limits)
        if self.fill_holes:
            faces = fill_triangular_holes(faces, len(points))
        face_towards(points, faces, direction.astype(float))
        return Shape(points, faces)
