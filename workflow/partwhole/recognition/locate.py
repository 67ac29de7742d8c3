"""Finding a scan's model: the cheap explanation first, and wider ones only while nothing fits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import faiss
import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.points.cloud import Cloud, clean_cloud
from partwhole.geometry.points.planes import find_table
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Fit
from partwhole.recognition.propose import Hits, shortlist
from partwhole.recognition.register import Fits, Round, verify
from partwhole.registration.surfels import Surfels

SCAN_POINTS = 1536
SURE_GAP = 0.08  # a fit whose codes differ more may be a piece of another model, so the search goes on
NEAR_FIT = 3.0  # in tolerances
SCALE_SLACK = 1.4  # how far a hit's scale may be from the known one


@dataclass
class Shelf:
    """One kind of gallery entry, for all models."""

    packed_index: Array
    codes: Array  # (T, E, D)
    frames: Array  # (T, E, 3, 4)
    rounds: tuple[Round, ...]

    @cached_property
    def index(self) -> faiss.Index:
        return faiss.deserialize_index(self.packed_index)


class Attempt(NamedTuple):
    hits: Hits
    fits: Fits
    to_cloud: Array  # (4, 4) from the scan's coordinates to those that the poses start from
    trusted: bool = False  # its best fit says more than the codes do

    def cost(self) -> float:
        return float(self.fits.costs.min(initial=np.inf))

    def misfit(self) -> float:
        return float(self.fits.misfits[0]) if len(self.fits.misfits) else np.inf

    def as_fits(self) -> dict[int, Fit]:
        """By model, best first."""
        hits = self.fits.hits
        return {
            int(model): Fit(
                np.vstack([pose @ self.to_cloud, [0, 0, 0, 1]]),
                error * np.linalg.norm(pose[0, :3]),
                misfit <= 1,
            )
            for model, pose, error, misfit in zip(
                hits.models, hits.poses, self.fits.errors, self.fits.misfits
            )
        }


@dataclass
class Locator:
    whole: Shelf
    cut: Shelf
    surfels: Surfels

    def locate(self, points: Array, scales: Array | None, clock: Clock) -> Attempt:
        """The best explanation of points (N, 3). If none fits, the likeliest reading of the scan."""
        attempts = []
        for cloud, shelf in self._readings(points):
            with clock.only("reading"):
                index = shelf.index
            attempts.append(attempt := self._attempt(cloud, shelf, index, scales))
            if attempt.misfit() <= 1 and attempt.fits.hits.gaps[0] < SURE_GAP:
                break
        if verified := [attempt for attempt in attempts if attempt.misfit() <= 1]:
            return min(verified, key=Attempt.cost)._replace(trusted=True)
        # Some piece of some model nearly fits any scan, so a near fit needs a code as good as any.
        gap = attempts[0].hits.gaps[0]
        if near := [
            each for each in attempts if each.misfit() <= NEAR_FIT and each.fits.hits.gaps[0] <= 1.1 * gap
        ]:
            return min(near, key=Attempt.cost)._replace(trusted=True)
        return attempts[-1] if attempts[-1].hits.gaps[0] < gap / 2 else attempts[0]

    def _readings(self, points: Array) -> Iterator[tuple[Cloud, Shelf]]:
        """A large plane may be a table, or part of the object. The likelier reading comes first."""
        cloud = clean_cloud(points, SCAN_POINTS)
        table = find_table(points, cloud)
        likeliest = clean_cloud(table.above, SCAN_POINTS) if table and table.surrounds else cloud
        yield likeliest, self.whole
        if table:
            yield cloud if table.surrounds else clean_cloud(table.above, SCAN_POINTS), self.whole
        yield likeliest, self.cut

    def _attempt(self, cloud: Cloud, shelf: Shelf, index: faiss.Index, scales: Array | None) -> Attempt:
        centre, radius = cloud.points.mean(axis=0), np.sqrt(cloud.points.var(axis=0).sum()) or 1
        cloud = Cloud((cloud.points - centre) / radius, cloud.weights, cloud.roughness / radius)
        count = shelf.rounds[0].hits * (2 if scales is None else 8)
        tried = hits = shortlist(cloud, index, shelf.codes, shelf.frames, count)
        if scales is not None:
            corrections = scales[hits.models] * radius / np.linalg.norm(hits.poses[:, 0, :3], axis=1)
            hits.poses[:, :, :3] *= corrections[:, None, None]
            tried = hits.take(np.abs(np.log(corrections)) < np.log(SCALE_SLACK))
        fits = verify(cloud, tried, self.surfels, shelf.rounds, scaling=scales is None)
        to_cloud = np.vstack([np.column_stack([np.eye(3), -centre]) / radius, [0, 0, 0, 1]])
        return Attempt(tried if len(tried.models) else hits, fits, to_cloud)
