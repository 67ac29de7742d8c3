"""What is kept of each model: templates of many simulated scans, its surface, and its overall shape."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.occupancy import occupancy_codes, principal_frames
from partwhole.descriptors.whole import layout, surroundings
from partwhole.geometry.frames import fibonacci_directions
from partwhole.geometry.points.cloud import clean_cloud
from partwhole.recognition.dinov2 import dinov2_features
from partwhole.registration.surfels import make_surfels, sample_discs
from partwhole.scanning.effects import CUTS, cut_scores
from partwhole.scanning.views import View, views_all_round
from partwhole.settings import Configured, setting
from partwhole.shapes.shape import Shape

CODE_SCALE = 127  # a code is a unit vector, so this fits it in int8
VIEW_POINTS = 768  # of a view, for its code; more no longer change it
KEPT_SHARES = 0.35, 0.75  # of a view, after a cut
MERGED_VIEWS = [2, 3, 4, 6, 8, 20]  # from a pair of scans to a whole turntable
LAYOUT_POINTS, SURROUNDING_POINTS, SURROUNDINGS = 6000, 1200, 128  # for comparing whole models


class Templates(NamedTuple):
    """E point sets, each as a code and the frame that it was coded in. A library's have a first axis T."""

    codes: Array  # (E, D) int8
    frames: Array  # (E, 3, 4) from that frame to the model's

    @classmethod
    def of(cls, points: Array, weights: Array) -> "Templates":
        """One for each row of weights (E, N) on points (N, 3)."""
        frames = principal_frames(points, weights)
        codes = occupancy_codes(points, weights, frames)
        return cls((codes * CODE_SCALE).round().astype(np.int8), frames)


@dataclass(frozen=True)
class TemplateMaker(Configured):
    section = "viewfit"

    views: int = setting(160, minimum=8, maximum=2000)
    resolution: int = setting(104, minimum=16, maximum=512)
    merges: int = setting(48, minimum=0, maximum=2000)
    cuts: int = setting(5, minimum=1, maximum=50)
    dinov2: bool = setting(False)

    def uncut_count(self) -> int:
        """A model's first templates are uncut: the views, then the merges."""
        return self.views + self.merges

    def view_directions(self) -> Array:
        """Towards each template's camera, (E, 3). A merge has none."""
        views = fibonacci_directions(self.views)
        return np.vstack([views, np.zeros((self.merges, 3)), views.repeat(len(CUTS) * self.cuts, axis=0)])

    def describe_model(self, model: Shape) -> Arrays:
        """The fields of its Templates and Surfels, and the descriptors that the graph compares."""
        rng = np.random.default_rng(0)
        views = list(views_all_round(model, self.views, self.resolution, VIEW_POINTS, rng))
        templates = self._templates(views, rng)
        surfels = make_surfels(*map(np.concatenate, zip(*views)))
        points, normals = sample_discs(surfels.discs, LAYOUT_POINTS, rng)
        few = slice(SURROUNDING_POINTS)
        halved = {
            "frames": templates.frames,
            "layout": layout(points, normals),
            "surroundings": surroundings(points[few], normals[few], SURROUNDINGS),
        }
        if self.dinov2:
            halved["dinov2"] = dinov2_features(model)
        record = {name: array.astype(np.float16) for name, array in halved.items()}
        return record | {"codes": templates.codes} | surfels._asdict()

    def _templates(self, views: list[View], rng: np.random.Generator) -> Templates:
        uncut, cut = [], []
        for view in views:
            cloud = clean_cloud(view.points, VIEW_POINTS)
            codes, frames = Templates.of(cloud.points, cloud.weights * self._cut_masks(cloud.points, rng))
            uncut.append(Templates(codes[:1], frames[:1]))
            cut.append(Templates(codes[1:], frames[1:]))
        for _ in range(self.merges):
            chosen = rng.integers(self.views, size=rng.choice(MERGED_VIEWS))
            cloud = clean_cloud(np.concatenate([views[i].points for i in chosen]), 2 * VIEW_POINTS)
            uncut.append(Templates.of(cloud.points, cloud.weights[None]))
        return Templates(*map(np.concatenate, zip(*uncut, *cut)))

    def _cut_masks(self, points: Array, rng: np.random.Generator) -> Array:
        """Masks (1 + cuts, N): everything, then what each random cut leaves."""
        scores = np.vstack([cut_scores(points, kind, self.cuts, rng) for kind in CUTS])
        last_kept = (rng.uniform(*KEPT_SHARES, len(scores)) * len(points)).astype(int)
        limits = np.sort(scores)[np.arange(len(scores)), last_kept]
        return np.vstack([np.ones(len(points), bool), scores <= limits[:, None]])
