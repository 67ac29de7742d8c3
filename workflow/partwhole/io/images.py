"""Depth images and masks."""

import io
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Array
from partwhole.errors import InputError
from partwhole.io.formats import refusing

IMAGE_SUFFIXES = (".png", ".tif", ".tiff", ".npy")
MAX_PIXELS = 50_000_000


def read_pixels(source: Any) -> Array:
    """An image (H, W) or (H, W, C), from a PNG, TIFF or .npy file, or any array."""
    if not isinstance(source, str | PathLike):
        pixels = np.asarray(source.as_tensor().numpy() if hasattr(source, "as_tensor") else source)
    elif Path(source).suffix.lower() == ".npy":
        Path(source).stat()  # for the system's own words if it is missing
        with refusing("a .npy array of numbers"):
            pixels = np.load(source, mmap_mode="r", allow_pickle=False)
    else:
        pixels = _decode(Path(source).read_bytes())
    if pixels.dtype.kind not in "fiub" or pixels.ndim not in (2, 3) or not pixels.size:
        raise InputError(
            f"an image is rows and columns of numbers, not {pixels.dtype} of shape {pixels.shape}"
        )
    _check_size(*pixels.shape[:2])
    return np.asarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)


def depth_values(pixels: Array) -> Array:
    """As float64 (H, W), refusing a picture that was made for the eye."""
    if pixels.ndim == 3:
        raise InputError("is a colour image; a depth image has one channel, of 16 bits or more")
    if pixels.dtype.itemsize == 1:
        raise InputError("has only 8 bits a pixel, like a preview; a depth image has 16 or more")
    return pixels.astype(float)


def mask_values(pixels: Array, size: tuple[int, ...]) -> Array:
    """True (H, W) on the object: wherever the mask is neither black nor transparent."""
    if pixels.shape[:2] != size:
        raise InputError(
            f"the mask has {pixels.shape[1]} x {pixels.shape[0]} pixels,"
            f" but the scan has {size[1]} x {size[0]}"
        )
    if pixels.ndim == 3:
        has_alpha = pixels.shape[2] in (2, 4)
        cut_out = has_alpha and np.ptp(pixels[..., -1].astype(float)) > 0
        pixels = pixels[..., -1] if cut_out else pixels[..., : pixels.shape[2] - has_alpha].max(axis=2)
    levels = np.unique(pixels[np.isfinite(pixels)])
    if not len(levels) or levels[-1] <= 0:
        raise InputError("the mask is empty; the object's pixels must be those above 0")
    marked = pixels > levels[-1] / 2  # a soft brush or a resizing leaves grey edges
    if _has_several_labels(pixels, levels):
        raise InputError("the mask has several labels; give one object's pixels, and 0 elsewhere")
    return marked


def _has_several_labels(pixels: Array, levels: Array) -> bool:
    """Grey edges are thin, or of many levels. A second label is solid."""
    if len(levels) <= 2 or len(levels) > 64:
        return False
    middle = pixels[1:-1, 1:-1]
    solid = (middle > 0) & (middle < levels[-1])
    for beside in (pixels[:-2, 1:-1], pixels[2:, 1:-1], pixels[1:-1, :-2], pixels[1:-1, 2:]):
        solid &= beside == middle
    return bool(solid.sum() > 0.02 * np.count_nonzero(middle))


def _decode(data: bytes) -> Array:
    from PIL import Image

    with refusing("a PNG or TIFF image"), Image.open(io.BytesIO(data), formats=["PNG", "TIFF"]) as image:
        _check_size(image.height, image.width)
        return np.asarray(image.convert("RGBA") if image.mode == "P" else image)


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_PIXELS:
        raise InputError(f"has {rows * columns:,} pixels; the limit is {MAX_PIXELS:,}")
