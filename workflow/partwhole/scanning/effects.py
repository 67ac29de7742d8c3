"""What real scanners do to a scan: noise, stray points, occlusion, and the table under the object."""

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import unit
from partwhole.shapes.shape import Shape

CUTS = ("plane", "ball", "only_ball")
STRAY_REACH = 0.6  # stray points fill a cube a fifth larger than the model's


def cut_scores(points: Array, kind: str, count: int, rng: np.random.Generator) -> Array:
    """Scores (count, N) of points (N, 3) for random cuts of a kind. A cut removes the highest."""
    if kind == "plane":
        return unit(rng.normal(size=(count, 3))) @ points.T
    centres = points[rng.integers(len(points), size=count)]
    squares = np.einsum("ij,ij->i", points, points) - 2 * centres @ points.T
    return squares if kind == "only_ball" else -squares


def occlude(points: Array, kind: str, share: float, rng: np.random.Generator) -> Array:
    """The indices, in order, of the points (N, 3) left when a cut removes a share of them."""
    if not len(points):
        return np.empty(0, int)
    return np.sort(cut_scores(points, kind, 1, rng)[0].argsort()[: round((1 - share) * len(points))])


def stray_points(count: int, rng: np.random.Generator) -> Array:
    return rng.uniform(-STRAY_REACH, STRAY_REACH, (count, 3))


def on_table(model: Shape, side: float) -> Shape:
    """The model, then two faces for a square table top under its lowest y."""
    top = np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]]) * side / 2
    top[:, 1] = model.vertices[:, 1].min()
    faces = len(model.vertices) + np.array([[0, 1, 2], [0, 2, 3]])
    return Shape(np.vstack([model.vertices, top]), np.vstack([model.faces, faces]))
