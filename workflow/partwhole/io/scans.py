"""Taking a scan in whatever form a caller has it: a mesh, points, an organised cloud or a depth image."""

import math
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.io.cameras import CameraLike, as_camera
from partwhole.io.convert import as_shape, naming_source
from partwhole.io.formats import MAX_COORDINATE
from partwhole.io.images import IMAGE_SUFFIXES, depth_values, mask_values, read_pixels
from partwhole.io.read import checked_shape, read_content
from partwhole.shapes.scan import Scan
from partwhole.shapes.shape import Shape

# A Scan, whatever makes a shape, a depth image or its path, or an organised cloud (H, W, 3).
ScanLike = Any


def as_scan(
    source: ScanLike, camera: CameraLike = None, mask: Any = None, depth_scale: float | None = None
) -> Scan:
    if depth_scale is not None and not 0 < depth_scale < math.inf:
        raise InputError(f"the depth scale must be above 0, not {depth_scale}")
    is_file = isinstance(source, str | PathLike)
    if is_file and Path(source).suffix.lower() not in IMAGE_SUFFIXES:
        content = read_content(Path(source))
        with naming_source(source):
            if content.grid is None:
                scan = _unorganised(checked_shape(content), mask, depth_scale)
            else:
                scan = _organised(content.vertices.reshape(*content.grid, 3), mask, depth_scale)
        return replace(scan, viewpoint=content.viewpoint, unit=content.unit)
    with naming_source(source):
        if isinstance(source, Scan):
            return source
        if not is_file and not _is_image(source):
            return _unorganised(as_shape(source), mask, depth_scale)
        return _from_pixels(
            read_pixels(source), camera, mask, depth_scale, Path(source).stem if is_file else ""
        )


def _is_image(source: Any) -> bool:
    """An array that is no list of points, or an image of Open3D's or Pillow's."""
    if isinstance(source, np.ndarray):
        return source.ndim == 3 or (source.ndim == 2 and min(source.shape) > 16)
    return type(source).__name__.endswith(("Image", "ImageFile"))


def _from_pixels(pixels: Array, camera: CameraLike, mask: Any, depth_scale: float | None, frame: str) -> Scan:
    if pixels.ndim == 2 and pixels.shape[1] == 3:
        return _unorganised(as_shape(pixels), mask, depth_scale)
    if pixels.shape[2:] == (3,) and pixels.dtype.kind == "f":
        return _organised(pixels, mask, depth_scale)
    values = depth_values(pixels)
    if camera is None:
        raise InputError("is a depth image, so it needs its camera: give --camera FILE")
    intrinsics = as_camera(camera, (len(values), values.shape[1]), frame)
    # Sensors write 0, or the largest value, where they measured nothing.
    largest = np.iinfo(pixels.dtype).max if pixels.dtype.kind in "iu" else np.inf
    values[~((values > 0) & (values < largest))] = np.nan
    with np.errstate(over="ignore", invalid="ignore"):
        return _organised(
            intrinsics.back_project(values * (depth_scale or intrinsics.depth_scale)), mask, None
        )


def _organised(grid: Array, mask: Any, depth_scale: float | None) -> Scan:
    """From a point (H, W, 3) for each pixel, in the sensor's own frame."""
    _refuse_depth_scale(depth_scale)
    x, y, z = np.moveaxis(grid, 2, 0)
    size = np.maximum(np.maximum(np.abs(x), np.abs(y)), np.abs(z))
    measured = (size > 0) & (size < np.inf)
    chosen = measured
    if mask is not None:
        with naming_source(mask):
            chosen = measured & mask_values(read_pixels(mask), measured.shape)
    if not chosen.any():
        raise InputError("has no depth within the mask" if measured.any() else "holds no points")
    if size[measured].max() > np.float64(MAX_COORDINATE):
        raise InputError("has coordinates above 1e60, so it is probably damaged")
    points = grid.reshape(-1, 3)
    background = points.compress((measured & ~chosen).ravel(), axis=0).astype(float)
    return Scan(Shape(points.compress(chosen.ravel(), axis=0)), background, np.zeros(3), chosen)


def _unorganised(shape: Shape, mask: Any, depth_scale: float | None) -> Scan:
    _refuse_depth_scale(depth_scale)
    if mask is not None:
        raise InputError("has no grid of pixels for a mask; give a depth image or an organised cloud")
    if len(shape.faces):
        return Scan(shape if np.isfinite(shape.vertices).all() else shape.compact())
    x, y, z = shape.vertices.T
    missed = (x == 0) & (y == 0) & (z == 0)
    if missed.all():
        raise InputError("holds no points but (0, 0, 0), which is how scanners mark a miss")
    return Scan(Shape(shape.vertices[~missed]) if np.count_nonzero(missed) > 1 else shape)


def _refuse_depth_scale(depth_scale: float | None) -> None:
    if depth_scale is not None:
        raise InputError("is no depth image, so a depth scale does not apply; give its units instead")
