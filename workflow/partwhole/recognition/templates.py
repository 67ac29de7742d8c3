"""What viewfit keeps of each model: codes of many simulated scans, its surface, and its overall looks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.occupancy import occupancy_codes, principal_frames
from partwhole.descriptors.whole import layout, surroundings
from partwhole.geometry.frames import axes_towards, fibonacci_directions, unit
from partwhole.geometry.images.render import render
from partwhole.geometry.mesh.surface import is_even
from partwhole.geometry.points.cloud import clean_cloud, thin
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Undescribable
from partwhole.recognition.dinov2 import dinov2_features
from partwhole.recognition.propose import pack_codes
from partwhole.registration.surfels import make_surfels, sample_discs
from partwhole.scanning.effects import CUTS, cut_scores
from partwhole.settings import setting
from partwhole.shapes.normalize import normalize
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

VIEW_POINTS = 768
KEPT_SHARES = 0.35, 0.75  # of a view, after a cut
WHOLE_POINTS, SURROUNDINGS = 6000, 128
NEAR_CAMERA = 2.5
MIN_POINTS, MAX_POINTS = 16, 200_000


@dataclass(frozen=True)
class Gallery(Describer):
    name = "gallery"
    section = "viewfit"
    stores_queries = False

    views: int = setting(160, minimum=8, maximum=2000)
    resolution: int = setting(104, minimum=16, maximum=512)
    merges: int = setting(48, minimum=0, maximum=2000)
    cuts: int = setting(5, minimum=1, maximum=50)
    dinov2: bool = setting(False)

    def whole_entries(self) -> int:
        """The gallery's first entries are uncut: the views, then the merges."""
        return self.views + self.merges

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        """Each entry's `codes` (E, D) and `frames` (E, 3, 4), and the Surfels' and graph's arrays."""
        rng = np.random.default_rng(0)
        views, normals = zip(*self._views(model, rng))
        clouds = [clean_cloud(points, VIEW_POINTS) for points in views]
        whole, cut = [], []
        for cloud in clouds:
            codes, frames = _entries(cloud.points, cloud.weights * self._cuts(cloud.points, rng))
            whole.append((codes[:1], frames[:1]))
            cut.append((codes[1:], frames[1:]))
        for _ in range(self.merges):
            merged = [views[i] for i in rng.integers(self.views, size=rng.choice([2, 3, 4, 6, 8, 20]))]
            cloud = clean_cloud(np.concatenate(merged), 2 * VIEW_POINTS)
            whole.append(_entries(cloud.points, cloud.weights[None]))
        codes, frames = (np.concatenate(arrays) for arrays in zip(*whole, *cut))
        surface = make_surfels(np.concatenate(views), np.concatenate(normals))
        points, facing = sample_discs(surface.discs, WHOLE_POINTS, rng)
        small = {"frames": frames, "layout": layout(points, facing)}
        small["surroundings"] = surroundings(points[:1200], facing[:1200], SURROUNDINGS)
        if self.dinov2:
            small["dinov2"] = dinov2_features(model)
        return (
            {name: array.astype(np.float16) for name, array in small.items()}
            | {"codes": codes}
            | surface._asdict()
        )

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        """`points` (N, 3)"""
        points = scan.vertices
        if len(scan.faces) and not is_even(points, scan.faces):
            points = _visible_points(scan)
        if len(np.unique(thin(points, 16 * MIN_POINTS) @ [1, np.e, np.pi])) < MIN_POINTS:
            raise Undescribable
        return {"points": thin(points, MAX_POINTS) if len(points) > MAX_POINTS else points}

    def _views(self, model: Shape, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
        """The points (N, 3) of each view, and their normals towards its camera."""
        normals = unit(model.area_vectors())
        radius = np.linalg.norm(model.vertices, axis=1).max()
        for number, axes in enumerate(axes_towards(fibonacci_directions(self.views))):
            distance = NEAR_CAMERA if number % 3 == 2 else math.inf
            half_width = radius / math.sqrt(1 - (radius / distance) ** 2)
            image = render(model, axes, self.resolution, half_width, distance)
            if (hits := len(image.faces())) < VIEW_POINTS / 2:  # a thin model needs a closer look
                closer = min(math.sqrt(VIEW_POINTS / max(hits, 1)), 4)
                image = render(model, axes, round(self.resolution * closer), half_width, distance)
            points, facing = image.points(), normals.take(image.faces(), axis=0)
            if len(points) < MIN_POINTS:  # seen edge-on
                points, facing = sample_surface(model, VIEW_POINTS, rng)
            yield points, facing * np.where(facing @ axes[2] < 0, -1, 1)[:, None]

    def _cuts(self, points: Array, rng: np.random.Generator) -> Array:
        """Masks (1 + cuts, N): everything, then what each random cut leaves."""
        scores = np.vstack([cut_scores(points, kind, self.cuts, rng) for kind in CUTS])
        last = (rng.uniform(*KEPT_SHARES, len(scores)) * len(points)).astype(int)
        limits = np.sort(scores)[np.arange(len(scores)), last]
        return np.vstack([np.ones(len(points), bool), scores <= limits[:, None]])


def _visible_points(mesh: Shape) -> Array:
    """What scanning a coarse mesh from all round would give. Like a gallery, it has no buried faces."""
    if not mesh.area() > 0:
        return mesh.vertices
    model, to_mesh = normalize(mesh)
    radius = np.linalg.norm(model.vertices, axis=1).max()
    views = [render(model, axes, 96, radius).points() for axes in axes_towards(fibonacci_directions(20))]
    return Shape(np.concatenate(views)).transformed(to_mesh).vertices


def _entries(points: Array, weights: Array) -> tuple[Array, Array]:
    frames = principal_frames(points, weights)
    return pack_codes(occupancy_codes(points, weights, frames)), frames
