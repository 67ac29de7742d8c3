"""Harris 3D keypoints (Sipiran and Bustos, 2011), with the formulas of the authors' own code."""

import math

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.buckets import group_by
from partwhole.geometry.scalar import (
    cross,
    distance,
    dot,
    eliminate,
    least_variance_axis,
    minus,
    row,
    tangent_axes,
)
from partwhole.jit import helper, kernel, vector_kernel
from partwhole.shapes.shape import Shape

TERMS = 6  # of the quadratic patch


def harris_keypoints(mesh: Shape, reach: float = 0.01, k: float = 0.04) -> Array:
    """The vertices with no higher response in their first ring, by falling response.

    The response mixes units, so the mesh should have a diagonal of 1.
    """
    starts, neighbours = vertex_rings(mesh.faces, len(mesh.vertices))
    response = _responses(mesh.vertices, starts, neighbours, reach, k)
    used = np.flatnonzero(np.diff(starts))
    peaks = used[response[used] >= np.maximum.reduceat(response[neighbours], starts[used])]
    return peaks[np.argsort(-response[peaks], kind="stable")]


@vector_kernel
def spaced(points: Array, spacing: float, limit: int) -> Array:
    """Indices of up to `limit` points (N, 3), taking each in turn unless one within `spacing` is taken."""
    taken, x, y, z = np.empty(limit, np.int32), np.empty(limit), np.empty(limit), np.empty(limit)
    count = 0
    for i in range(len(points)):
        point = row(points, i)
        x[count], y[count], z[count] = point
        taken[count] = i
        near = 0
        for j in range(count):
            offset = minus((x[j], y[j], z[j]), point)
            near += dot(offset, offset) < spacing**2
        count += near == 0
        if count == limit:
            break
    return taken[:count]


def vertex_rings(faces: Array, vertex_count: int) -> tuple[Array, Array]:
    """`starts` and `neighbours`: vertex v's are neighbours[starts[v] : starts[v + 1]]."""
    corners, corner_starts = group_by(faces.ravel(), vertex_count)
    starts, neighbours = np.zeros(vertex_count + 1, np.int64), np.empty(2 * faces.size, np.uint32)
    _list_neighbours(faces, corners, corner_starts, np.full(vertex_count, -1), starts, neighbours)
    return starts, neighbours[: starts[-1]]


@kernel
def _list_neighbours(
    faces: Array, corners: Array, corner_starts: Array, seen_from: Array, starts: Array, neighbours: Array
) -> None:
    count = 0
    for v in range(len(seen_from)):
        for slot in range(corner_starts[v], corner_starts[v + 1]):
            face, corner = corners[slot] // 3, corners[slot] % 3
            for turn in range(1, 3):
                other = neighbours[count] = faces[face, (corner + turn) % 3]
                count += seen_from[other] != v
                seen_from[other] = v
        starts[v + 1] = count


@vector_kernel
def _responses(vertices: Array, starts: Array, neighbours: Array, reach: float, k: float) -> Array:
    """At each vertex, of a patch fitted to whole rings round it, up to the first that passes `reach`."""
    n = len(vertices)
    lengths = np.empty(len(neighbours))
    for v in range(n):
        for slot in range(starts[v], starts[v + 1]):
            lengths[slot] = distance(row(vertices, v), row(vertices, neighbours[slot]))
    response, local, system = np.zeros(n), np.empty((3, n)), np.empty((TERMS, TERMS + 1))
    # The neighbourhood's vertices ring by ring; for any vertex, its distance along edges and its ring.
    members, path, met = np.empty(n + 1, np.uint32), np.zeros(n), np.full(n, -1)
    ring = 0  # numbered across all vertices, so `met` never needs clearing
    for v in range(n):
        ring += 1
        first_ring, members[0], met[v], path[v] = ring, v, ring, 0.0
        begin, end, farthest = 0, 1, 0.0
        while begin < end and farthest <= reach:
            ring, count = ring + 1, end
            for member in members[begin:end]:
                for slot in range(np.uint64(starts[member]), np.uint64(starts[member + 1])):
                    other, length = neighbours[slot], path[member] + lengths[slot]
                    new = met[other] < first_ring
                    shorter = new | ((met[other] == ring) & (length < path[other]))
                    path[other] = length if shorter else path[other]
                    met[other] = ring if new else met[other]
                    members[np.uint64(count)] = other
                    count += new
            begin, end = end, count
            for member in members[begin:end]:
                farthest = max(farthest, path[member])
        if end >= TERMS and farthest > 0:
            _to_tangent_frame(vertices, members[:end], 1 / farthest, local)
            if _fit_patch(local, end, system):
                response[v] = _harris_response(system, farthest, k)
    return response


@helper
def _harris_response(system: Array, size: float, k: float) -> float:
    """det - k trace^2 of the autocorrelation matrix, for a patch that was fitted in units of `size`."""
    a, b, c = system[0, TERMS] / size, system[1, TERMS] / size, system[2, TERMS] / size
    d, e = system[3, TERMS], system[4, TERMS]
    xx = d * d + 2 * (a * a + b * b)
    yy = e * e + 2 * (b * b + c * c)
    xy = d * e + 2 * b * (a + c)
    return xx * yy - xy * xy - k * (xx + yy) ** 2


@helper
def _to_tangent_frame(vertices: Array, members: Array, scale: float, local: Array) -> None:
    """Put the members' scaled offsets from the first of them, along their principal axes, in `local`."""
    origin, share = row(vertices, members[0]), 1 / len(members)
    sx = sy = sz = xx = xy = xz = yy = yz = zz = 0.0
    for member in members:
        x, y, z = minus(row(vertices, member), origin)
        sx, sy, sz = sx + x, sy + y, sz + z
        xx, xy, xz, yy, yz, zz = xx + x * x, xy + x * y, xz + x * z, yy + y * y, yz + y * z, zz + z * z
    # The covariance's rows, whose least axis is the normal.
    cx = xx - sx * sx * share, xy - sx * sy * share, xz - sx * sz * share
    cy = cx[1], yy - sy * sy * share, yz - sy * sz * share
    cz = cx[2], cy[2], zz - sz * sz * share
    normal = least_variance_axis(cx[0], cx[1], cx[2], cy[1], cy[2], cz[2])
    u, v = tangent_axes(*normal)
    # One Jacobi rotation turns the tangent axes onto the other two.
    cu, cv = (dot(cx, u), dot(cy, u), dot(cz, u)), (dot(cx, v), dot(cy, v), dot(cz, v))
    cos, sin = _half_angle(dot(cu, u) - dot(cv, v), 2 * dot(cu, v))
    u = cos * u[0] + sin * v[0], cos * u[1] + sin * v[1], cos * u[2] + sin * v[2]
    v = cross(normal, u)
    for i in range(len(members)):
        offset = minus(row(vertices, members[i]), origin)
        local[0, i] = scale * dot(offset, u)
        local[1, i] = scale * dot(offset, v)
        local[2, i] = scale * dot(offset, normal)


@helper
def _half_angle(x: float, y: float) -> tuple[float, float]:
    """The cosine and sine of half the angle of (x, y), or both negated; much quicker than by atan2."""
    length = math.sqrt(x * x + y * y)
    cos, sin = (length + x, y) if x >= 0 else (y, length - x)
    size = math.sqrt(cos * cos + sin * sin)
    return (cos / size, sin / size) if size > 0 else (1.0, 0.0)


@helper
def _fit_patch(local: Array, count: int, system: Array) -> bool:
    """Least squares for z = a x^2 + b xy + c y^2 + d x + e y + f, left in the last column of `system`."""
    # The normal equations hold only these sums: s21 is that of x^2 y, and z21 would be that of x^2 y z.
    s40 = s31 = s22 = s13 = s04 = s30 = s21 = s12 = s03 = s20 = s11 = s02 = s10 = s01 = 0.0
    z20 = z11 = z02 = z10 = z01 = z00 = 0.0
    for p in range(count):
        x, y, z = local[0, p], local[1, p], local[2, p]
        xx, xy, yy = x * x, x * y, y * y
        s40, s31, s22, s13, s04 = s40 + xx * xx, s31 + xx * xy, s22 + xx * yy, s13 + xy * yy, s04 + yy * yy
        s30, s21, s12, s03 = s30 + xx * x, s21 + xx * y, s12 + x * yy, s03 + y * yy
        s20, s11, s02, s10, s01 = s20 + xx, s11 + xy, s02 + yy, s10 + x, s01 + y
        z20, z11, z02 = z20 + z * xx, z11 + z * xy, z02 + z * yy
        z10, z01, z00 = z10 + z * x, z01 + z * y, z00 + z
    equations = (
        (s40, s31, s22, s30, s21, s20, z20),
        (s31, s22, s13, s21, s12, s11, z11),
        (s22, s13, s04, s12, s03, s02, z02),
        (s30, s21, s12, s20, s11, s10, z10),
        (s21, s12, s03, s11, s02, s01, z01),
        (s20, s11, s02, s10, s01, float(count), z00),
    )
    for i in range(TERMS):
        for j in range(TERMS + 1):
            system[i, j] = equations[i][j]
    return eliminate(system, TERMS)
