"""From what recognition found, in normalised frames, to an answer in the user's own names and units."""

from functools import partial
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.library.result import Gauge, Match
from partwhole.recognition.judge import Candidate
from partwhole.recognition.select import Recognition

# Factors by which a scan in one unit is larger than in another.
UNIT_FACTORS = {
    1000.0: "mm against m",
    100.0: "cm against m",
    10.0: "mm against cm",
    25.4: "mm against inches",
    2.54: "cm against inches",
    1 / 0.0254: "inches against m",
}
UNIT_SLACK = 0.03  # of such a factor, which a noisy scan may misjudge


class Catalogue(NamedTuple):
    names: list[str]
    to_file: Array  # (T, 4, 4) from each normalised model to its file's coordinates


def as_match(found: Recognition, catalogue: Catalogue, model: int, distance: float) -> Match:
    candidate = next((each for each in found.candidates if each.model == model), None)
    if candidate is None:
        return Match(catalogue.names[model], distance)
    to_file, evidence = catalogue.to_file[model], candidate.evidence
    transform = to_file @ candidate.transform()
    return Match(
        catalogue.names[model],
        distance,
        transform,
        error=float(evidence.residuals.error * candidate.placed.scale() * to_file[0, 0]),
        verified=found.is_verified(model),
        fits=candidate.fits,
        fitness=float(evidence.residuals.fitness),
        coverage=candidate.coverage,
        pose=np.linalg.inv(transform),
    )


def gauge(candidate: Candidate) -> Gauge:
    return Gauge(partial(_distances, candidate), partial(_of_object, candidate))


def _distances(candidate: Candidate, points: Array) -> Array:
    segment = candidate.segment
    return segment.radius * candidate.placed.nearest(segment.scaled(points))[0]


def _of_object(candidate: Candidate, points: Array) -> Array:
    return candidate.seen.near_solid(candidate.segment.scaled(points))


def explain(found: Recognition, names: list[str]) -> str:
    """The verdict, in plain words."""
    if not found.leaders:
        return "No model fits."
    best = found.leaders[0]
    name = names[best.model]
    if found.verdict == "verified":
        copies = [names[each.model] for each in found.leaders[1:]]
        return f"This is {name}." + (f" The same shape is in {_listed(copies)}." if copies else "")
    if found.rivals and not best.fits:
        others = _listed([names[each.model] for each in found.rivals])
        return f"{name} is nearest, but {best.objection}. The scan also fits {others}, less closely."
    if found.rivals:
        others = _listed([names[each.model] for each in found.rivals])
        return f"{name} fits, but the scan does not rule out {others}. Scan where they differ."
    if found.verdict == "ambiguous":
        return f"{name} fits, but {found.doubt}."
    return f"No model fits. The nearest is {name}, but {best.objection}."


def explain_size(name: str, factor: float) -> str:
    """For a scan that fits a model only if its lengths are multiplied by a factor."""
    ratio, advice = max(factor, 1 / factor), ""
    for usual, units in UNIT_FACTORS.items():
        if abs(ratio / usual - 1) < UNIT_SLACK:
            ratio, advice = usual, f" That is {units}: check the units."
    times = f"{ratio:,.{0 if ratio >= 100 else 1 if ratio >= 10 else 2}f}"
    size = f"{times} times" if factor > 1 else f"1/{times} of"
    return f"No model fits at the scan's size, but {name} does at {size} that size.{advice}"


def _listed(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
