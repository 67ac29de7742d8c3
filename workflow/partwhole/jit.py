"""How kernels are compiled.

numba renews a cached kernel only when that kernel's own file changes. So a kernel calls only kernels
from its own file, and the helpers here, whose checksum is made part of each cached kernel's name.
"""

import math
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# These let sums vectorise, and unlike full fast-math they keep NaN and infinity meaningful.
REORDER = {"reassoc", "contract", "nsz"}
CHECKSUM = zlib.crc32(Path(__file__).read_bytes())


def kernel(function: Function) -> Function:
    """Compile, with exact IEEE arithmetic, and cache on disk."""
    return _compile(function)


def vector_kernel(function: Function) -> Function:
    """A kernel whose arithmetic may be reordered for speed."""
    return _compile(function, fastmath=REORDER)


def helper(function: Function) -> Function:
    """Part of a kernel. It may not allocate, which spares it from counting references to arrays."""
    return cast(Function, numba.njit(error_model="numpy", _nrt=False, forceinline=True)(function))


def _compile(function: Function, **options: Any) -> Function:
    function.__qualname__ += f"_{CHECKSUM:x}"
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))


@helper
def fast_atan2(y: float, x: float) -> float:
    """atan2 to within 2e-6 radians, without branches. Gives 0 for (0, 0)."""
    t = min(abs(x), abs(y)) / max(abs(x), abs(y), 1e-300)
    s = t * t
    angle = t * (
        0.99997726
        + s * (-0.33262347 + s * (0.19354346 + s * (-0.11643287 + s * (0.05265332 - s * 0.0117212))))
    )
    angle = math.pi / 2 - angle if abs(y) > abs(x) else angle
    angle = math.pi - angle if x < 0 else angle
    return -angle if y < 0 else angle


@helper
def tangent_axes(x: float, y: float, z: float) -> tuple[float, float, float, float, float, float]:
    """Two unit vectors that make a right-handed frame with a unit normal (Duff et al., 2017)."""
    sign = math.copysign(1.0, z)
    a = -1 / (sign + z)
    b = x * y * a
    return 1 + sign * x * x * a, sign * b, -sign * x, b, sign + y * y * a, -y


@helper
def least_variance_axis(
    xx: float, xy: float, xz: float, yy: float, yz: float, zz: float
) -> tuple[float, float, float]:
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
