"""Small sums on plain numbers, for use inside kernels."""

import math

from partwhole.arrays import Array
from partwhole.jit import exact_helper, helper

Vector = tuple[float, float, float]


@helper
def row(points: Array, i: int) -> Vector:
    return points[i, 0], points[i, 1], points[i, 2]


@helper
def corners(vertices: Array, faces: Array, f: int) -> tuple[Vector, Vector, Vector]:
    return row(vertices, faces[f, 0]), row(vertices, faces[f, 1]), row(vertices, faces[f, 2])


@exact_helper
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@exact_helper
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@exact_helper
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def distance(a: Vector, b: Vector) -> float:
    return math.sqrt(dot(minus(a, b), minus(a, b)))


@helper
def fast_atan2(y: float, x: float) -> float:
    """atan2 to within 2e-8 radians, without branches (Abramowitz and Stegun, 4.4.49). Gives 0 for (0, 0)."""
    t = min(abs(x), abs(y)) / max(abs(x), abs(y), 1e-300)
    s = t * t
    high = -0.07528964 + s * (0.0429096138 + s * (-0.0161657367 + s * 0.0028662257))
    angle = t * (
        1 + s * (-0.3333314528 + s * (0.1999355085 + s * (-0.1420889944 + s * (0.1065626393 + s * high))))
    )
    angle = math.pi / 2 - angle if abs(y) > abs(x) else angle
    angle = math.pi - angle if x < 0 else angle
    return -angle if y < 0 else angle


@helper
def tangent_axes(x: float, y: float, z: float) -> tuple[Vector, Vector]:
    """Two unit vectors that make a right-handed frame with a unit normal (Duff et al., 2017)."""
    sign = math.copysign(1.0, z)
    a = -1 / (sign + z)
    b = x * y * a
    return (1 + sign * x * x * a, sign * b, -sign * x), (b, sign + y * y * a, -y)


@helper
def least_variance_axis(xx: float, xy: float, xz: float, yy: float, yz: float, zz: float) -> Vector:
    """The unit eigenvector for the least eigenvalue of a 3 x 3 covariance."""
    scale = 1 / max(xx + yy + zz, 1e-300)
    xx, xy, xz, yy, yz, zz = xx * scale, xy * scale, xz * scale, yy * scale, yz * scale, zz * scale
    # From 0, Newton's method climbs straight to the least root of the characteristic polynomial.
    linear = xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz
    constant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz)
    root = 0.0
    for _ in range(40 if linear > 1e-12 else 0):
        step = (constant - root * (linear - root * (1 - root))) / (linear - root * (2 - 3 * root))
        if not 1e-10 < step < 1:
            break
        root += step
    xx, yy, zz = xx - root, yy - root, zz - root
    # Every column of the adjugate is along the eigenvector; the largest is the most exact.
    a, b, c = yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy
    ab, ac, bc = xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - yz * xx
    x, y, z = (a, ab, ac) if a >= max(b, c) else (ab, b, bc) if b >= c else (ac, bc, c)
    if max(a, b, c) < 1e-14:  # the points lie on a line, and any direction across it will do
        x, y, z = (-xy, xx, 0.0) if xx >= max(yy, zz) else (0.0, -yz, yy) if yy >= zz else (zz, 0.0, -xz)
    length = math.sqrt(x * x + y * y + z * z)
    return (x / length, y / length, z / length) if length > 0 else (0.0, 0.0, 1.0)


@helper
def eliminate(system: Array, size: int) -> bool:
    """Solve positive definite equations in place: the answer replaces column `size`. False if singular."""
    for i in range(size):
        if system[i, i] < 1e-9:
            return False
        pivot = 1 / system[i, i]
        for j in range(size + 1):
            system[i, j] *= pivot
        for other in range(size):
            factor = system[other, i] if other != i else 0.0
            for j in range(size + 1):
                system[other, j] -= factor * system[i, j]
    return True
