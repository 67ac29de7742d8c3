"""What a search gives its caller."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.recognition.select import Verdict
from partwhole.shapes.scan import Scan

SUMMARY_POINTS = 100_000  # a larger scan's summary is of so many, spread evenly


@dataclass(frozen=True)
class Match:
    """The fields from `transform` on are None, or false, for a model that the scan was not aligned with."""

    model: str  # its path, relative to the indexed folder
    distance: float  # lower is better
    transform: Array | None = None  # (4, 4) from the scan's coordinates to those of the model's file
    error: float | None = None  # RMS distance of the aligned scan from the surface, in the model file's units
    verified: bool = False  # this is the model
    fits: bool = False  # the scan agrees with this model, though maybe with others too
    fitness: float | None = None  # the share of the scan, less what was ignored, that lies on the model
    coverage: float | None = None  # the share of what the scanner should have seen of the model that it saw
    pose: Array | None = None  # (4, 4) the inverse of `transform`


class Deviation(NamedTuple):
    """How far the object's points lie from the first match, in the scan's units."""

    median: float
    rms: float
    p95: float
    max: float
    beyond: float  # the share of them that is beyond the tolerance


class Gauge(NamedTuple):
    """Measures a scan against its first match, which takes longer than finding that."""

    distances: Callable[[Array], Array]  # of some points (M, 3)
    of_object: Callable[[Array], Array]  # which of some points (M, 3) are neither table nor strays


@dataclass(frozen=True)
class Result:
    matches: list[Match]
    seconds: float  # of CPU time, without reading files or compiling
    scan: Scan = field(repr=False, compare=False)  # as it was read
    verdict: Verdict
    reason: str  # the verdict, in plain words
    rivals: list[str] = field(default_factory=list)  # models of another shape that fit as well as the first
    ignored: float | None = None  # the share of the scan that was set aside as background or strays
    tolerance: float | None = None  # in the scan's units
    gauge: Gauge | None = field(default=None, repr=False, compare=False)

    @cached_property
    def deviations(self) -> Array | None:
        """The distance (N,) of each point of `scan` from the first match, in the scan's units."""
        return self.gauge.distances(self.scan.shape.vertices) if self.gauge else None

    @cached_property
    def deviation(self) -> Deviation | None:
        if self.gauge is None or self.tolerance is None:
            return None
        points = self.scan.shape.vertices[:: len(self.scan.shape.vertices) // SUMMARY_POINTS + 1]
        distances = self.gauge.distances(points[self.gauge.of_object(points)])
        if not len(distances):
            return None
        median, p95, largest = np.quantile(distances, [0.5, 0.95, 1]).tolist()
        rms, beyond = np.sqrt(np.mean(distances**2)), np.mean(distances > self.tolerance)
        return Deviation(median, float(rms), p95, largest, float(beyond))

    def to_json(self) -> dict[str, Any]:
        """Plain lists, numbers and text."""
        names = ("seconds", "verdict", "reason", "rivals", "ignored", "tolerance")
        matches = [
            {
                name: value.tolist() if isinstance(value, np.ndarray) else value
                for name, value in vars(match).items()
            }
            for match in self.matches
        ]
        deviation = self.deviation and self.deviation._asdict()
        return {name: getattr(self, name) for name in names} | {"deviation": deviation, "matches": matches}
