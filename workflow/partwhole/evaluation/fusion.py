"""Late fusion: a weighted sum of distance matrices, each scaled first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array
from partwhole.evaluation.measures import Truth, score_queries
from partwhole.settings import Configured, setting


def _by_mean(distances: Array) -> Array:
    return distances / (np.abs(distances).mean() or 1)


def _z_scores(distances: Array) -> Array:
    spread = distances.std(axis=1, keepdims=True)
    return (distances - distances.mean(axis=1, keepdims=True)) / np.where(spread > 0, spread, 1)


def _ranks(distances: Array) -> Array:
    from scipy.stats import rankdata  # slow to import

    return rankdata(distances, axis=1) / distances.shape[1]


# `mean` works on the whole matrix; `z-score` and `rank` on each query's row.
SCALINGS: dict[str, Callable[[Array], Array]] = {
    "mean": _by_mean,
    "none": np.asarray,
    "z-score": _z_scores,
    "rank": _ranks,
}


@dataclass(frozen=True)
class Fusion(Configured):
    """omega weighs the first run; the others share 1 - omega equally."""

    section = "fusion"

    runs: tuple[str, ...] = setting(("data_aware/mu0.9", "sbr_2d3d/views16"), pattern="^[^/]+/[^/]+$")
    scaling: str = setting("mean", enum=list(SCALINGS))
    omegas: tuple[float, ...] = setting((0.2, 0.3, 0.4), minimum=0, maximum=1)
    sweep_steps: int = setting(20, minimum=1, maximum=1000)
    seed: int = 0

    def methods(self) -> list[str]:
        """The method of each of `runs`."""
        return [run.partition("/")[0] for run in self.runs]

    def blender(self, matrices: Sequence[Array]) -> Callable[[Array | float], Array]:
        """From omega, one number or a column (Q, 1), to the fusion (Q, T) of these matrices."""
        first, *others = (SCALINGS[self.scaling](matrix.astype(np.float64)) for matrix in matrices)
        rest = np.mean(others, axis=0)
        return lambda omega: omega * first + (1 - omega) * rest

    def sweep(self, blend: Callable[[float], Array], truth: Truth) -> dict[float, dict[str, Array]]:
        """Each query's scores at omegas from 0 to 1."""
        omegas = (step / self.sweep_steps for step in range(self.sweep_steps + 1))
        return {omega: score_queries(blend(omega), truth) for omega in omegas}

    def held_out_omegas(self, sweep: dict[float, dict[str, Array]], models: Array) -> Array:
        """For each query (Q,), the omega with the best MAP on the other half of the `models` (Q,)."""
        halves = np.random.default_rng(self.seed).permutation(np.unique(models))
        first_half = np.isin(models, halves[::2])
        best = [
            max(sweep, key=lambda omega: sweep[omega]["MAP"][other].sum())
            for other in (~first_half, first_half)
        ]
        return np.where(first_half, *best)
