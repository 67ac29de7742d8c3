"""Pictures of correspondence: colours carried from a whole to its parts."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import principal_axes
from partwhole.shapes.shape import Shape
from partwhole.view.pictures import picture, sheet

SIZE = 240


def carried_colours(whole: Shape, parts: list[tuple[Shape, Array]]) -> bytes:
    """A PNG of the whole, coloured by position and striped, then each part coloured by its map (P,)."""
    low, high = whole.bounds()
    colours = 40 + 215 * ((whole.vertices - low) / (high - low + 1e-9)).clip(0, 1)
    centre = whole.vertices.mean(axis=0)
    longest, *_ = axes = principal_axes(np.cov(whole.vertices.T))
    colours *= 0.85 + 0.15 * np.sign(np.sin(45 * (whole.vertices - centre) @ longest))[:, None]
    # Stand the longest axis up, and look along the shortest.
    up, towards = (axis * np.sign(axis[np.abs(axis).argmax()]) for axis in axes[::2])
    axes, frame = np.array([np.cross(up, towards), up, towards]), Shape(1.1 * (whole.vertices - centre))
    tiles = []
    for mesh, found in [(whole, np.arange(len(colours))), *parts]:
        centred = Shape(mesh.vertices - np.mean(mesh.bounds(), axis=0), mesh.faces)
        layers = [(frame, colours[0]), (centred, colours[found][mesh.faces].mean(axis=1))]
        tiles.append(picture(layers, axes, SIZE))
    return sheet(tiles, len(tiles))
