"""Even samples of a mesh, and the even mesh that joins them."""

import heapq

import numpy as np
from scipy.spatial import KDTree

from partwhole.arrays import Array
from partwhole.geometry.mesh.geodesics import edge_graph, keep_vertices, nearest_source, pieces
from partwhole.geometry.mesh.refine import distinct_faces, split_long_edges
from partwhole.jit import kernel
from partwhole.shapes.shape import Shape

FINE_PER_CELL = 6  # vertices added for each one wanted, so that cells are round
CRUMB = 0.003  # a piece with less than this share of the largest one's area
MAX_PIECES = 30  # each takes up an eigenvector


def spread_vertices(mesh: Shape, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Farthest-point sampling along edges: up to `count` vertices, and each vertex's cell (V,) or -1."""
    graph = edge_graph(mesh)
    return _farthest(graph.indptr, graph.indices, graph.data, count, rng.permutation(len(mesh.vertices)))


def without_crumbs(mesh: Shape) -> tuple[Shape, Array]:
    """The mesh's larger pieces, and the old numbers of their vertices."""
    piece = pieces(mesh)
    areas = np.bincount(piece[mesh.faces[:, 0]], mesh.face_areas(), piece.max() + 1)
    largest = np.argsort(-areas)[:MAX_PIECES]
    return keep_vertices(mesh, np.isin(piece, largest[areas[largest] >= CRUMB * areas.max()]))


def remesh(mesh: Shape, count: int, rng: np.random.Generator) -> tuple[Shape, Array]:
    """A new, even mesh of about `count` vertices on the same surface, and the nearest (V,) to each old one.

    It is the dual of Voronoi cells grown along the surface, so limbs that touch stay apart. A limb thinner
    than a cell is lost.
    """
    fine = split_long_edges(mesh, len(mesh.vertices) + FINE_PER_CELL * count)
    seeds, cells = spread_vertices(fine, count, rng)
    faces = cells[fine.faces]
    in_three_cells = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    faces = faces[in_three_cells]
    faces = faces[distinct_faces(faces)]
    coarse, kept = without_crumbs(Shape(fine.vertices[seeds], faces))
    nearest = nearest_source(fine, seeds[kept])[1][: len(mesh.vertices)]
    nearest[nearest < 0] = KDTree(coarse.vertices).query(mesh.vertices[nearest < 0])[1]
    return coarse, nearest


@kernel
def _farthest(starts: Array, ends: Array, lengths: Array, count: int, order: Array) -> tuple[Array, Array]:
    distances, cells = np.full(len(order), np.inf), np.full(len(order), -1)
    seeds = np.empty(min(count, len(order)), np.int64)
    # Distances only fall, so an entry is brought up to date when it reaches the top.
    farthest = [(-np.inf, place) for place in range(len(order))]
    for cell in range(len(seeds)):
        key, place = heapq.heappop(farthest)
        while -key > distances[order[place]]:
            key, place = heapq.heappushpop(farthest, (-distances[order[place]], place))
        seed = seeds[cell] = order[place]
        distances[seed], cells[seed] = 0.0, cell
        front = [(0.0, seed)]
        while front:
            distance, vertex = heapq.heappop(front)
            if distance > distances[vertex]:
                continue
            for edge in range(starts[vertex], starts[vertex + 1]):
                other, further = np.int64(ends[edge]), distance + lengths[edge]
                if further < distances[other]:
                    distances[other], cells[other] = further, cell
                    heapq.heappush(front, (further, other))
    return seeds, cells
