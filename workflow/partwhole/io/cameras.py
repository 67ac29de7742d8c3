"""A camera's intrinsics, as BOP, Open3D and plain text give them."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError, naming
from partwhole.io.tables import Table
from partwhole.io.text import decode
from partwhole.shapes.camera import Camera

# A path, a Camera, what one of the JSON files holds, a 3 x 3 matrix, or Open3D's PinholeCameraIntrinsic.
CameraLike = Any

MAX_BYTES = 1 << 26  # a scene_camera.json of 100,000 frames
MIN_FOCAL_LENGTH = 0.1  # in image widths, which is a view of 157 degrees
LAYOUTS = "fx, fy, cx and cy; BOP's cam_K; Open3D's intrinsic_matrix; or a 3 x 3 matrix"


def as_camera(source: CameraLike, image_size: tuple[int, int], frame: str = "") -> Camera:
    """For an image of (rows, columns). `frame`, its file's stem, picks among a scene_camera.json's."""
    if not isinstance(source, str | PathLike):
        return _checked(_parse(source, image_size, frame), image_size)
    with naming(source):
        if Path(source).stat().st_size > MAX_BYTES:
            raise InputError(f"is over {MAX_BYTES >> 20} MiB, so it is no camera's file")
        text = decode(Path(source).read_bytes())
        if not text.lstrip().startswith(("{", "[")):
            return as_camera(Table.parse(text, min_columns=3).read(), image_size)
        try:
            content = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"is not valid JSON: {error}") from None
        return _checked(_parse(content, image_size, frame), image_size)


def _parse(source: Any, image_size: tuple[int, int], frame: str) -> Camera:
    if isinstance(source, Camera):
        return source
    if hasattr(source, "intrinsic_matrix"):
        _check_size(source.height, source.width, image_size)
        return _from_matrix(_numbers(source.intrinsic_matrix))
    if not isinstance(source, Mapping):
        return _from_matrix(_numbers(source))
    if source and all(str(key).isdecimal() for key in source):
        return _of_frame(source, image_size, frame)
    if "intrinsic" in source:  # Open3D's PinholeCameraParameters
        return _parse(source["intrinsic"], image_size, frame)
    if {"height", "width"} <= source.keys():
        _check_size(_number(source, "height"), _number(source, "width"), image_size)
    if "cam_K" in source:
        camera = _from_matrix(_numbers(source["cam_K"]))
    elif "intrinsic_matrix" in source:  # stored column by column
        camera = _from_matrix(_square(_numbers(source["intrinsic_matrix"])).T)
    elif {"fx", "fy", "cx", "cy"} <= source.keys():
        camera = Camera(*(_number(source, name) for name in ("fx", "fy", "cx", "cy")))
    else:
        raise InputError(f"a camera needs {LAYOUTS}")
    return camera._replace(depth_scale=_number(source, "depth_scale")) if "depth_scale" in source else camera


def _of_frame(frames: Mapping[Any, Any], image_size: tuple[int, int], frame: str) -> Camera:
    by_number = {int(key): entry for key, entry in frames.items()}
    if frame.isdecimal() and int(frame) in by_number:
        return _parse(by_number[int(frame)], image_size, "")
    cameras = {_parse(entry, image_size, "") for entry in by_number.values()}
    if len(cameras) > 1:
        raise InputError("its frames' cameras differ, so name the depth image by its frame, as in 000003.png")
    return cameras.pop()


def _from_matrix(numbers: Array) -> Camera:
    (fx, skew, cx), (zero, fy, cy), last_row = _square(numbers).tolist()
    if zero or last_row != [0, 0, 1] or abs(skew) > 1e-3 * abs(fx):
        raise InputError("a camera's matrix must have the rows (fx 0 cx), (0 fy cy) and (0 0 1)")
    return Camera(fx, fy, cx, cy)


def _square(numbers: Array) -> Array:
    if numbers.shape == (4, 4) and np.array_equal(numbers[3], [0, 0, 0, 1]) and not numbers[:3, 3].any():
        return numbers[:3, :3]  # padded, as ScanNet does
    if numbers.size != 9:
        raise InputError(f"a camera's matrix has 9 numbers, not {numbers.size}")
    return numbers.reshape(3, 3)


def _numbers(values: Any) -> Array:
    try:
        return np.asarray(values, float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"a camera needs numbers: {LAYOUTS}") from None


def _number(source: Mapping[str, Any], name: str) -> float:
    if (value := _numbers(source[name])).ndim:
        raise InputError(f"a camera's {name} must be one number")
    return float(value)


def _check_size(rows: float, columns: float, image_size: tuple[int, int]) -> None:
    if (rows, columns) != image_size:
        raise InputError(
            f"the camera is for {columns:g} x {rows:g} pixels,"
            f" but the image has {image_size[1]} x {image_size[0]}"
        )


def _checked(camera: Camera, image_size: tuple[int, int]) -> Camera:
    if not np.isfinite(camera).all() or camera.depth_scale <= 0:
        raise InputError("a camera's numbers must be finite, and its depth_scale above 0")
    if min(camera.fx, camera.fy) < MIN_FOCAL_LENGTH * image_size[1]:
        raise InputError(f"the camera's focal lengths, {camera.fx:g} and {camera.fy:g}, must be in pixels")
    return camera
