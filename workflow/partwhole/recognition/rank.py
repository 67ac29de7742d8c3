"""Ordering all models: those that fit, then those that resemble them."""

import numpy as np
from scipy import sparse

from partwhole.arrays import Array
from partwhole.recognition.graph import diffuse
from partwhole.recognition.select import Recognition

SHARPNESS = 10  # a model's vote falls with this power of its code's gap, and of its misfit
GAP_FLOOR = 1e-3  # about what rounding codes to bytes leaves
DECADES = 10  # of evidence, to one unit of distance


def rank(found: Recognition, graph: sparse.csr_array, diffusing: bool = True) -> Array:
    """Distances (T,): below 1 for models that the scan fits or nearly fits; from 1 up for the rest."""
    models = [leader.model for leader in found.leaders]
    costs = np.array([leader.cost for leader in found.leaders])
    similar, votes = found.similar, np.zeros(graph.shape[0])
    likeness = (similar.gaps[0] + GAP_FLOOR) / (similar.gaps + GAP_FLOOR)
    np.maximum.at(votes, similar.models, likeness**SHARPNESS)
    if found.leaders_vote:
        votes[models] += votes.sum() * np.exp(costs.min(initial=np.inf) - costs) ** SHARPNESS
    reached = diffuse(graph, votes) if diffusing else votes
    distances = 1 - np.log10(reached / reached.max() + 1e-30) / DECADES
    rising = np.maximum.accumulate(costs.clip(0)) + 1e-4 * np.arange(len(costs))  # in the leaders' own order
    distances[models] = rising / (1 + rising)
    return distances
