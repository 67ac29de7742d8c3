"""A mesh as a graph: its edges, its pieces, and shortest paths along it."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from partwhole.arrays import Array
from partwhole.shapes.shape import Shape


def edge_uses(mesh: Shape) -> csr_array:
    """How many faces each edge has, as a symmetric (V, V) matrix."""
    starts, ends = mesh.faces.ravel(), np.roll(mesh.faces, -1, axis=1).ravel()
    uses = coo_array((np.ones(len(starts)), (starts, ends)), (len(mesh.vertices),) * 2).tocsr()
    return uses + uses.T


def edge_graph(mesh: Shape) -> csr_array:
    """Each edge's length, as a symmetric (V, V) matrix."""
    graph = edge_uses(mesh)
    starts = np.repeat(mesh.vertices, np.diff(graph.indptr), axis=0)
    graph.data = np.linalg.norm(starts - mesh.vertices[graph.indices], axis=1)
    return graph


def boundary_vertices(mesh: Shape) -> Array:
    """The ends (B,) of the edges that have one face."""
    uses = edge_uses(mesh)
    return np.unique(uses.indices[uses.data == 1])


def pieces(mesh: Shape) -> Array:
    """The number (V,) of each vertex's connected component."""
    return connected_components(edge_uses(mesh), directed=False)[1]


def keep_vertices(mesh: Shape, wanted: Array) -> tuple[Shape, Array]:
    """The faces whose corners are all `wanted` (V,), and the old numbers of the vertices that remain."""
    faces = mesh.faces[wanted[mesh.faces].all(axis=1)]
    kept, renumbered = np.unique(faces, return_inverse=True)
    return Shape(mesh.vertices[kept], renumbered.reshape(-1, 3)), kept


def distances_from(mesh: Shape, sources: Array | None = None) -> Array:
    """Along edges, (S, V), from some vertices or from all; infinite between pieces."""
    return dijkstra(edge_graph(mesh), indices=sources)


def nearest_source(mesh: Shape, sources: Array) -> tuple[Array, Array]:
    """For each vertex, the distance (V,) to the nearest of `sources`, and its place (V,) among them or -1."""
    distances, _, nearest = dijkstra(
        edge_graph(mesh), indices=sources, min_only=True, return_predecessors=True
    )
    places = np.full(len(mesh.vertices) + 1, -1)
    places[sources] = np.arange(len(sources))
    return distances, places[np.maximum(nearest, -1)]
