"""Calculus on a mesh: normals, gradients and the Laplacian's eigenfunctions."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import eigsh

from partwhole.arrays import Array
from partwhole.geometry.frames import axes_towards, unit
from partwhole.geometry.mesh.geodesics import edge_uses
from partwhole.shapes.shape import Shape

SPARE = 8  # on a symmetric mesh, the solver can miss repeats among its last eigenvalues
RIDGE = 1e-5  # in squared lengths, as in DiffusionNet: a ring that lies on a line still has a gradient


def vertex_normals(mesh: Shape) -> Array:
    """Unit normals (V, 3), weighted by area."""
    sums = np.zeros_like(mesh.vertices)
    np.add.at(sums, mesh.faces, mesh.area_vectors()[:, None])
    return unit(sums)


def eigenpairs(mesh: Shape, count: int) -> tuple[Array, Array, Array]:
    """Vertex areas (V,), the lowest eigenvalues (K,), and eigenvectors (V, K), orthonormal under the areas.

    The Laplacian is the cotangent one of the intrinsic Delaunay triangulation, with a free boundary.
    """
    from robust_laplacian import mesh_laplacian

    stiffness, mass = mesh_laplacian(mesh.vertices, mesh.faces)
    areas = mass.diagonal()
    # A standard problem spares the solver its products with the mass.
    root = diags_array(areas**-0.5)
    start = np.random.default_rng(0).normal(size=len(areas))
    values, vectors = eigsh(
        (root @ stiffness @ root).tocsc(),
        min(count + SPARE, len(areas) - 1),
        sigma=-1 / areas.sum(),
        v0=start,
    )
    return areas, values[:count].clip(0), root @ vectors[:, :count]


def gradients(mesh: Shape, functions: Array) -> Array:
    """Least-squares gradients (2, V, K) of functions (V, K), on right-handed axes in each tangent plane."""
    normals = vertex_normals(mesh)
    axes = axes_towards(np.where(normals.any(axis=1, keepdims=True), normals, 1))[:, :2]
    ring = edge_uses(mesh)
    centres = np.repeat(np.arange(len(axes)), np.diff(ring.indptr))
    edges = np.einsum("eax,ex->ea", axes[centres], mesh.vertices[ring.indices] - mesh.vertices[centres])
    spread = np.tile(RIDGE * np.eye(2), (len(axes), 1, 1))
    np.add.at(spread, centres, edges[:, :, None] * edges[:, None])
    weights = np.einsum("eab,eb->ae", np.linalg.inv(spread)[centres], edges)
    operators = (csr_array((row, ring.indices, ring.indptr), ring.shape) for row in weights)
    return np.stack([each @ functions - each.sum(axis=1)[:, None] * functions for each in operators])
