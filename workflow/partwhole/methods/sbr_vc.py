"""SBR-VC (Li, Lu and Johan): match outlines with a few views of each model, more for complex models."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.descriptors.context_matching import Matcher, pack_views
from partwhole.geometry.clustering import fuzzy_c_means, squared_distances
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Method
from partwhole.methods.shared.outlines import VIEWS, Outlines, view_directions
from partwhole.settings import setting

USUAL_COMPLEXITY = 0.35  # the paper's mean, for when the models do not differ


@dataclass(frozen=True)
class SbrVc(Method):
    section = "sbr_vc"

    describer: Outlines = Outlines()
    alphas: tuple[float, ...] = setting((0.5, 0.333333), exclusiveMinimum=0, maximum=1)
    fuzziness: float = setting(2.0, minimum=1.1, maximum=10)
    rounds: int = setting(100, minimum=1)
    tolerance: float = setting(1e-5, minimum=0)
    mirror: bool = setting(False)
    seed: int = 0

    def runs(self) -> list[str]:
        return [f"alpha{alpha:.3g}" for alpha in self.alphas]

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        """Which views are `chosen` (alphas, T, 81), and the packed outlines"""
        entropies = np.array([target["entropy"] for target in targets])
        shares = np.outer(self.alphas, visual_complexity(entropies))
        counts = np.maximum(np.ceil(shares * VIEWS), 1).astype(int)
        chosen = np.array([[self._choose(*model) for model in zip(entropies, run)] for run in counts])
        return {"chosen": chosen} | pack_views(target["contexts"] for target in targets)

    def distances(self, query: Arrays, fitted: Arrays, clock: Clock) -> dict[str, Array]:
        common = np.logical_and.reduce(fitted["chosen"])
        matcher = Matcher(query["contexts"], self.mirror)
        best = matcher.least_costs(fitted, common)
        found = {}
        for run, chosen in zip(self.runs(), fitted["chosen"]):
            with clock.only(run):
                found[run] = matcher.least_costs(fitted, chosen & ~common, best)
        return found

    def _choose(self, entropy: Array, count: int) -> Array:
        """For each cluster of views, the nearest view not yet taken; a mask (81,)."""
        views = np.column_stack([view_directions(), _min_max(entropy, 0)])
        rng = np.random.default_rng(self.seed)
        centres = fuzzy_c_means(views, count, rng, self.fuzziness, self.rounds, self.tolerance)
        chosen = np.zeros(VIEWS, bool)
        for squares in squared_distances(centres, views):
            chosen[np.where(chosen, np.inf, squares).argmin()] = True
        return chosen


def visual_complexity(entropies: Array) -> Array:
    """From 0 to 1 (T,), by how high and how varied a model's entropies (T, 81) are among all models'."""
    level = _min_max(entropies.mean(axis=1), USUAL_COMPLEXITY)
    spread = _min_max(entropies.std(axis=1), USUAL_COMPLEXITY)
    return np.sqrt((level**2 + spread**2) / 2)


def _min_max(values: Array, if_equal: float) -> Array:
    return (values - values.min()) / np.ptp(values) if np.ptp(values) else np.full(len(values), if_equal)


METHOD = SbrVc
