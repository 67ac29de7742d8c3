"""Ordering all models: those that fit, then those that resemble them."""

import numpy as np
from scipy import sparse

from partwhole.arrays import Array
from partwhole.recognition.graph import diffuse
from partwhole.recognition.judge import Finding

SHARPNESS = 10  # a model's vote falls with this power of its code's gap, and of its cost
GAP_FLOOR = 1e-3  # about what rounding codes to bytes leaves
DECADES = 10  # of diffused evidence, to one unit of distance


def rank(finding: Finding, graph: sparse.csr_array) -> Array:
    """Distances (T,): below 1 for models that the scan fits, by how well; from 1 up for the rest."""
    trusted = finding.trusted & (finding.misfits <= 1)
    trusted[:1] = finding.trusted
    models, costs = finding.refined.hypotheses.models[trusted], finding.refined.costs[trusted]
    similar, votes = finding.similar, np.zeros(graph.shape[0])
    likeness = (similar.gaps[0] + GAP_FLOOR) / (similar.gaps + GAP_FLOOR)
    np.maximum.at(votes, similar.models, likeness ** float(SHARPNESS))
    votes[models] += votes.sum() * np.exp(finding.cost() - costs) ** SHARPNESS
    reached = diffuse(graph, votes)
    distances = 1 - np.log10(reached / reached.max() + 1e-30) / DECADES
    distances[models] = costs / (1 + costs)
    return distances
