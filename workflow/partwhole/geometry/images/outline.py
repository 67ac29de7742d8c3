"""Silhouettes and their outlines."""

from dataclasses import dataclass

import cv2
import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes
from partwhole.geometry.images.render import render
from partwhole.shapes.shape import Shape

CANNY_THRESHOLDS = 100, 200  # of gradients in a black and white image, whose every edge passes both


@dataclass(frozen=True)
class Silhouette:
    mask: Array  # (R, R) uint8, with no holes
    contours: list[Array]  # closed polygons as complex numbers, longest first, all running the same way

    @classmethod
    def fill(cls, image: Array) -> "Silhouette":
        """Everything inside the outer contours of a binary image (R, R)."""
        found = cv2.findContours(image.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        mask = cv2.drawContours(np.zeros(image.shape, np.uint8), found, -1, (1,), cv2.FILLED)
        chains = [contour[:, 0] @ [1, 1j] for contour in found if len(contour) > 2]
        # Pixel steps would make a slanted edge up to 8% longer than a level one.
        smooth = [(np.roll(chain, 1) + chain + np.roll(chain, -1)) / 3 for chain in chains]
        contours = [contour for contour in smooth if perimeter(contour) > 0]
        return cls(mask, sorted(contours, key=perimeter, reverse=True))


def perimeter(contour: Array) -> float:
    return float(np.abs(contour - np.roll(contour, 1)).sum())


def enclosed_area(contour: Array) -> float:
    """By the shoelace formula."""
    return float(abs((contour.conj() * np.roll(contour, 1)).imag.sum()) / 2)


def along(contour: Array, shares: Array) -> Array:
    """The points at these shares of the way round a contour; both are complex (N,)."""
    closed = np.append(contour, contour[0])
    travelled = np.append(0, np.abs(np.diff(closed)).cumsum())
    return np.interp(shares % 1 * travelled[-1], travelled, closed)


def facing_axes(scan: Shape) -> Array:
    """Axes (3, 3) whose last is the direction that the faces most agree on, from the side that they face."""
    vectors = scan.area_vectors()
    areas = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    normal_tensor = vectors.T @ (vectors / np.where(areas > 0, areas, 1)[:, None])
    axes = principal_axes(normal_tensor)[[1, 2, 0]]
    if (vectors @ axes[2]).sum() < 0:
        axes[1:] *= -1
    return axes


def scan_silhouette(scan: Shape, axes: Array, resolution: int, closing: int, dilation: int) -> Silhouette:
    """The paper's pipeline: render along axes[2], binarise, find edges, close, dilate and fill."""
    scan = scan.compact()
    flat = axes[:2] @ scan.vertices.T
    centre = (flat.min(axis=1) + flat.max(axis=1)) / 2
    radius = np.hypot(*(flat - centre[:, None])).max()
    margin = closing + dilation
    centred = Shape(scan.vertices - centre @ axes[:2], scan.faces)
    seen = render(centred, axes, resolution, radius).face >= 0
    edges = cv2.Canny(np.pad(seen, margin).astype(np.uint8) * 255, *CANNY_THRESHOLDS)
    edges = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((closing, closing), np.uint8))
    return Silhouette.fill(cv2.dilate(edges, np.ones((dilation, dilation), np.uint8)))
