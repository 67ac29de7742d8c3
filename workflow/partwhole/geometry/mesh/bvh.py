"""A bounding volume hierarchy over triangles, and the nearest point of a mesh."""

from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.scalar import Vector, cross, dot, minus
from partwhole.jit import helper, kernel
from partwhole.shapes.shape import Shape

LEAF_FACES = 4
MAX_DEPTH = 96  # past half of it, nodes are halved by count, so it holds 2^48 faces
FIRST, COUNT = 0, 1


class Bvh(NamedTuple):
    vertices: Array  # (V, 3) float32
    faces: Array  # (F, 3) int32, each with some area, leaf after leaf
    boxes: Array  # (B, 6) float32 lowest and highest corners; the root's is first
    links: Array  # (B, 2) int32 a leaf's FIRST face and their COUNT, or the FIRST of two children and 0


def build_bvh(mesh: Shape) -> Bvh:
    """For a mesh near the origin, with some area."""
    rounded = Shape(mesh.vertices.astype(np.float32), mesh.faces)
    faces, vertices = rounded.faces[rounded.face_areas() > 0], rounded.vertices.astype(np.float32)
    corners = vertices[faces]
    order, boxes, links = _split(np.hstack([corners.min(axis=1), corners.max(axis=1)]))
    return Bvh(vertices, faces[order], boxes, links)


@kernel
def _split(bounds: Array) -> tuple[Array, Array, Array]:
    """Cut each node across the middle of the longest side of its faces' centres. `bounds` are (F, 6)."""
    order = np.arange(len(bounds))
    boxes, links = np.empty((2 * len(bounds), 6), np.float32), np.empty((2 * len(bounds), 2), np.int32)
    depths, low, high = np.zeros(len(boxes), np.int32), np.empty(3), np.empty(3)
    links[0, FIRST], links[0, COUNT], node, nodes = 0, len(bounds), 0, 1
    while node < nodes:
        first, end = links[node, FIRST], links[node, FIRST] + links[node, COUNT]
        widest = 0
        for axis in range(3):
            low[axis], high[axis], boxes[node, axis], boxes[node, axis + 3] = np.inf, -np.inf, np.inf, -np.inf
            for i in range(first, end):
                least, most = bounds[order[i], axis], bounds[order[i], axis + 3]
                boxes[node, axis] = min(boxes[node, axis], least)
                boxes[node, axis + 3] = max(boxes[node, axis + 3], most)
                low[axis], high[axis] = min(low[axis], least + most), max(high[axis], least + most)
            widest = axis if high[axis] - low[axis] > high[widest] - low[widest] else widest
        if end - first > LEAF_FACES:
            cut = first
            for i in range(first, end):
                if bounds[order[i], widest] + bounds[order[i], widest + 3] < (low[widest] + high[widest]) / 2:
                    order[i], order[cut] = order[cut], order[i]
                    cut += 1
            if not first < cut < end or depths[node] > MAX_DEPTH // 2:
                cut = (first + end) // 2
            links[nodes, FIRST], links[nodes, COUNT] = first, cut - first
            links[nodes + 1, FIRST], links[nodes + 1, COUNT] = cut, end - cut
            depths[nodes] = depths[nodes + 1] = depths[node] + 1
            links[node, FIRST], links[node, COUNT] = nodes, 0
            nodes += 2
        node += 1
    return order, boxes[:nodes].copy(), links[:nodes].copy()


@kernel
def nearest_on_mesh(bvh: Bvh, points: Array, limit: float) -> tuple[Array, Array]:
    """Each point's (N, 3) distance (N,) from the mesh, and the unit vector (N, 3) along which that grows.

    A point beyond `limit` gets that distance and no direction, which is quicker.
    """
    distances, directions = np.empty(len(points)), np.zeros((len(points), 3))
    stack, squares, face = np.empty(MAX_DEPTH + 2, np.int32), np.empty(MAX_DEPTH + 2), 0
    for i in range(len(points)):
        point = points[i, 0], points[i, 1], points[i, 2]
        best, offset, found = limit * limit, (0.0, 0.0, 0.0), False
        stack[0], squares[0], size = 0, 0.0, 1
        first, count = face, 1  # the last point's face is often this one's too, and prunes the rest
        while True:
            for f in range(first, first + count):
                away = _from_triangle(bvh, f, point)
                if dot(away, away) < best:
                    best, offset, face, found = dot(away, away), away, f, True
            while size and squares[size - 1] >= best:
                size -= 1
            if not size:
                break
            size -= 1
            first, count = bvh.links[stack[size], FIRST], bvh.links[stack[size], COUNT]
            if not count:
                left, right = _from_box(bvh.boxes, first, point), _from_box(bvh.boxes, first + 1, point)
                stack[size], stack[size + 1] = first + (left <= right), first + (left > right)
                squares[size], squares[size + 1] = max(left, right), min(left, right)
                size += 2
        distances[i] = np.sqrt(best)
        if found:
            offset = offset if best > 1e-24 else face_normal(bvh, face)
            for axis in range(3):
                directions[i, axis] = offset[axis] / np.sqrt(dot(offset, offset))
    return distances, directions


@helper
def face_normal(bvh: Bvh, face: int) -> Vector:
    """Of any length."""
    a = _corner(bvh, face, 0)
    return cross(minus(_corner(bvh, face, 1), a), minus(_corner(bvh, face, 2), a))


@helper
def _corner(bvh: Bvh, face: int, corner: int) -> Vector:
    v = np.uint32(bvh.faces[face, corner])
    return bvh.vertices[v, 0] + 0.0, bvh.vertices[v, 1] + 0.0, bvh.vertices[v, 2] + 0.0


@helper
def _from_box(boxes: Array, node: int, point: Vector) -> float:
    """The squared distance."""
    square = 0.0
    for axis in range(3):
        square += max(boxes[node, axis] - point[axis], point[axis] - boxes[node, axis + 3], 0.0) ** 2
    return square


@helper
def _from_triangle(bvh: Bvh, face: int, point: Vector) -> Vector:
    """The point less its nearest on the face: its foot on the plane, or on an edge that it is outside."""
    a, b, c = _corner(bvh, face, 0), _corner(bvh, face, 1), _corner(bvh, face, 2)
    normal = cross(minus(b, a), minus(c, a))
    height = dot(minus(point, a), normal) / dot(normal, normal)
    nearest, least = (height * normal[0], height * normal[1], height * normal[2]), np.inf
    for start, end in ((a, b), (b, c), (c, a)):
        edge, arm = minus(end, start), minus(point, start)
        if dot(cross(edge, arm), normal) < 0:
            along = min(max(dot(arm, edge) / dot(edge, edge), 0.0), 1.0)
            away = arm[0] - along * edge[0], arm[1] - along * edge[1], arm[2] - along * edge[2]
            if dot(away, away) < least:
                nearest, least = away, dot(away, away)
    return nearest
