"""Vocabularies, soft quantisation and KL divergence."""

from collections.abc import Sequence
from dataclasses import dataclass

import faiss
import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.geometry.clustering import squared_distances
from partwhole.geometry.frames import unit
from partwhole.methods.bof.features import LocalFeatures
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Method
from partwhole.settings import setting

FLOOR = 1e-12  # keeps the logarithm of an unused word finite


@dataclass(frozen=True)
class BagOfFeatures(Method):
    section = "bof"

    describer: LocalFeatures = LocalFeatures()
    rsi_words: int = setting(300, minimum=2, maximum=10_000)
    psi_words: int = setting(100, minimum=2, maximum=10_000)
    sc_words: int = setting(900, minimum=2, maximum=10_000)
    fpfh_words: int = setting(300, minimum=2, maximum=10_000)
    kmeans_rounds: int = setting(8, minimum=1)
    kmeans_samples: int = setting(120_000, minimum=1)
    sigma_factor: float = setting(2.0, exclusiveMinimum=0)
    seed: int = 0

    def runs(self) -> list[str]:
        return list(self.describer.descriptors)

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        """For each run, its `words` (W, D), their `sigma`, and the targets' log `bags` (T, W)"""
        fitted: Arrays = {}
        for run, samples in self._sample(targets).items():
            words = self._k_means(samples, min(getattr(self, f"{run}_words"), len(samples)))
            gaps = np.sqrt(squared_distances(words, words)[np.triu_indices(len(words), 1)])
            sigma = self.sigma_factor * np.median(gaps) if len(gaps) else 0
            fitted |= {f"{run}/words": words, f"{run}/sigma": np.asarray(sigma or 1.0, float)}
        bags = [{run: _bag(target, fitted, run) for run in self.runs()} for target in targets]
        return fitted | {f"{run}/bags": np.log([bag[run] for bag in bags]) for run in self.runs()}

    def distances(self, query: Arrays, fitted: Arrays, clock: Clock) -> dict[str, Array]:
        """KL(scan || target): it penalises words that the whole lacks, but not those that the part lacks."""
        found = {}
        for run in self.runs():
            with clock.only(run):
                bag = _bag(query, fitted, run)
                found[run] = (np.log(bag) - fitted[f"{run}/bags"]) @ bag
        return found

    def _sample(self, targets: Sequence[Arrays]) -> Arrays:
        """An equal share of each target's descriptors; all of them in a collection of the paper's size."""
        rng = np.random.default_rng(self.seed)
        each = min(max(self.kmeans_samples // len(targets), 1), self.describer.keypoint_count)
        samples: Arrays = {}
        count = 0
        for target in targets:
            rows = rng.permutation(len(target[self.runs()[0]]))[:each]
            for run in self.runs():
                if run not in samples:
                    samples[run] = np.empty((each * len(targets), target[run].shape[1]), np.float32)
                samples[run][count : count + len(rows)] = target[run][rows]
            count += len(rows)
        return {run: values[:count] for run, values in samples.items()}

    def _k_means(self, samples: Array, count: int) -> Array:
        limits = {"min_points_per_centroid": 1, "max_points_per_centroid": len(samples) // count + 1}
        means = faiss.Kmeans(
            samples.shape[1], count, niter=self.kmeans_rounds, seed=self.seed % 2**31, **limits
        )
        means.train(samples)
        return np.asarray(means.centroids)


def soft_bag(descriptors: Array, words: Array, sigma: float) -> Array:
    """The shares (W,) of words (W, D) among descriptors (K, D), each with Gaussian votes of length 1."""
    squares = squared_distances(descriptors, words).astype(np.float64)
    beyond_nearest = squares - squares.min(axis=1, keepdims=True)  # so that no row underflows whole
    votes = unit(np.exp(-beyond_nearest / (2 * sigma**2))).sum(axis=0)
    return votes / votes.sum() + FLOOR


def _bag(features: Arrays, fitted: Arrays, run: str) -> Array:
    return soft_bag(features[run], fitted[f"{run}/words"], float(fitted[f"{run}/sigma"]))
