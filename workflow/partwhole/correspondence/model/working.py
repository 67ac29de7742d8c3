"""From users' meshes to even working meshes of a modest size, and from a map between those back again."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.geometry.mesh.refine import split_long_edges, weld
from partwhole.geometry.mesh.spectrum import vertex_normals
from partwhole.geometry.mesh.voronoi import remesh, without_crumbs
from partwhole.geometry.mesh.winding import wind_outwards
from partwhole.shapes.shape import Shape

MIN_VERTICES = 300  # more than there are eigenvectors
MIN_SHARE, MAX_SHARE = 0.01, 2.5  # of the whole's area; a large person has twice a small one's
NORMAL_LENGTH = 0.03  # keeps surfaces that touch, or cross, apart in a search for neighbours
EVEN_ENOUGH = 0.8, 1.25  # a mesh with about the wanted number of vertices, by these factors, is not remeshed
BLENDED = 4  # working vertices whose images are blended for each of the user's
TEAR = 0.1  # images this far apart lie across a tear in the map, and a blend would land between its sides


@dataclass(frozen=True)
class Working:
    """A mesh as the network sees it: welded, wound outwards, even, and at the scale of an area-1 whole."""

    mesh: Shape
    area: float  # in the user's units
    own_points: Array  # (V, 3) the user's vertices, moved and scaled alike
    nearest: Array  # (V,) the vertex of `mesh` that stands for each of them
    used: Array  # those of them that are in a face

    @classmethod
    def of(cls, own: Shape, density: int, whole_area: float | None = None) -> "Working":
        """With about `density` vertices for each unit of area. Without `whole_area`, it is the whole."""
        if not len(own.faces):
            raise InputError("holds only points; matching needs faces")
        if not own.area() > 0:
            raise InputError("has no area: every face is a line or a point")
        points = np.nan_to_num(own.vertices - np.mean(own.bounds(), axis=0), posinf=0, neginf=0)
        mesh, _ = without_crumbs(weld(Shape(points, own.faces).compact()))
        mesh = wind_outwards(mesh)
        _, nearest = KDTree(mesh.vertices).query(points)
        area = mesh.area()
        whole_area = whole_area or area
        share, scale = area / whole_area, whole_area**-0.5
        if not MIN_SHARE <= share <= MAX_SHARE:
            raise InputError(
                f"has {share:.2g} times the whole's area; give the whole first, and both in the same units"
            )
        mesh = Shape(mesh.vertices * scale, mesh.faces)
        count = max(round(density * share), MIN_VERTICES)
        if not EVEN_ENOUGH[0] * count <= len(mesh.vertices) <= EVEN_ENOUGH[1] * count:
            mesh, on_remeshed = remesh(mesh, count, np.random.default_rng(0))
            nearest = on_remeshed[nearest]
        return cls(split_long_edges(mesh, MIN_VERTICES), area, points * scale, nearest, np.unique(own.faces))

    def places(self) -> tuple[Array, Array]:
        """Positions beside short normals, of the mesh's vertices (N, 6) and the user's (V, 6)."""
        normals = NORMAL_LENGTH * vertex_normals(self.mesh)
        return np.hstack([self.mesh.vertices, normals]), np.hstack([self.own_points, normals[self.nearest]])


def carry(whole: Working, part: Working, found: Array) -> Array:
    """From a map (P,) between working meshes to one between the users' own, which may be much finer."""
    of_whole, of_own_whole = whole.places()
    of_part, of_own_part = part.places()
    gaps, near = KDTree(of_part).query(of_own_part, BLENDED)
    images = of_whole[found[near]]
    untorn = np.linalg.norm(images - images[:, :1], axis=2) < TEAR
    weights = np.where(untorn, 1 / (gaps + 1e-9), 0)  # inverse distance weighting
    blended = np.einsum("vn,vnx->vx", weights, images) / weights.sum(axis=1, keepdims=True)
    _, nearest = KDTree(of_own_whole[whole.used]).query(blended)
    return whole.used[nearest]
