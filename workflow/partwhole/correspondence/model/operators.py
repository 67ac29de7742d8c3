"""All that the network and the losses need to know of a mesh. Lengths are those of a whole of area 1."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from partwhole.arrays import Array, Arrays
from partwhole.correspondence.model.wormhole import wormhole_mask
from partwhole.geometry.mesh.geodesics import boundary_vertices, distances_from
from partwhole.geometry.mesh.spectrum import eigenpairs, gradients, vertex_normals
from partwhole.geometry.mesh.voronoi import spread_vertices
from partwhole.shapes.shape import Shape

MIN_POINTS = 50  # samples of even the smallest part, so that its losses have pairs to compare


class Operators(NamedTuple):
    """N points of a mesh, with K of its Laplacian's eigenpairs. The last three are for samples only."""

    points: Array  # (N, 3)
    normals: Array  # (N, 3)
    areas: Array  # (N,)
    eigenvalues: Array  # (K,)
    eigenvectors: Array  # (N, K)
    gradients: Array  # (2, N, K) of the eigenvectors
    geodesics: Array | None = None  # (N, N); straight lines between pieces
    cells: Array | None = None  # (V,) the sample that stands for each vertex
    wormhole_mask: Array | None = None  # (N, N), of a part

    def to_record(self) -> Arrays:
        return {name: array for name, array in self._asdict().items() if array is not None}


def at_vertices(mesh: Shape, eigenvectors: int) -> Operators:
    areas, values, vectors = eigenpairs(mesh, eigenvectors)
    return Operators(mesh.vertices, vertex_normals(mesh), areas, values, vectors, gradients(mesh, vectors))


def at_samples(mesh: Shape, operators: Operators, density: int, is_part: bool) -> Operators:
    """At `density` vertices for each unit of area. Each stands for the Voronoi cell round it."""
    count = max(round(density * mesh.area()), MIN_POINTS)
    samples, cells = spread_vertices(mesh, count, np.random.default_rng(0))
    points = mesh.vertices[samples]
    to_vertices = distances_from(mesh, samples)
    geodesics = to_vertices[:, samples]
    mask = None
    if is_part:
        boundary = boundary_vertices(mesh)
        mask = wormhole_mask(geodesics, to_vertices[:, boundary], mesh.vertices[boundary])
    return Operators(
        points=points,
        normals=operators.normals[samples],
        areas=np.bincount(cells, operators.areas),
        eigenvalues=operators.eigenvalues,
        eigenvectors=operators.eigenvectors[samples],
        gradients=operators.gradients[:, samples],
        geodesics=np.where(np.isfinite(geodesics), geodesics, cdist(points, points)),
        cells=cells,
        wormhole_mask=mask,
    )
