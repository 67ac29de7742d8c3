"""Re-ranking any method's results by the diffusion that viewfit uses."""

import numpy as np
from scipy import sparse

from partwhole.arrays import Array
from partwhole.recognition.graph import diffuse

SUFFIX = "+diffusion"  # ends the name of a run that was re-ranked
# A result's vote falls by a factor of e over this many places. Chosen on classes20.
VOTE_FADE = 0.5


def is_diffused(method: str, run: str) -> bool:
    return run.endswith(SUFFIX) or (method == "viewfit" and run != "direct")


def reach_of(graph: sparse.csr_array) -> Array:
    """How much of a vote for each row's model reaches each column's (T, T). Diffusion is linear."""
    return diffuse(graph, np.eye(graph.shape[0])).T


def rerank(distances: Array, reach: Array) -> Array:
    """New distances (Q, T), which are ranks from 0: a method's first results vouch for the models like them.

    Votes go by rank, since methods' distances have no common scale. The first result keeps its place, as the
    models that viewfit has verified do.
    """
    ranks = _ranks(distances)
    support = np.exp(-ranks / VOTE_FADE) @ reach
    support[ranks == 0] = np.inf
    order = np.lexsort([ranks, -support], axis=1)
    return np.argsort(order, axis=1).astype(np.float32)


def _ranks(distances: Array) -> Array:
    """From 0, with ties going to the earlier column, as the measures have them."""
    return np.argsort(np.argsort(distances, axis=1, kind="stable"), axis=1)
