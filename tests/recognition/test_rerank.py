import numpy as np
import pytest
from scipy import sparse

from partwhole.evaluation.measures import Truth, score_queries
from partwhole.recognition.graph import diffuse
from partwhole.recognition.rerank import reach_of, rerank

CLASSES = np.repeat(np.arange(6), 8)
GRAPH = sparse.csr_array(0.9 * (CLASSES[:, None] == CLASSES) / 8)


@pytest.fixture
def distances(rng):
    """A weak method's."""
    return rng.normal(size=(len(CLASSES),) * 2) - (CLASSES[:, None] == CLASSES) * 1.5


def test_the_reach_is_the_diffusion(rng):
    seeds = rng.random(len(CLASSES))
    np.testing.assert_allclose(seeds @ reach_of(GRAPH), diffuse(GRAPH, seeds))


def test_a_true_graph_raises_map_and_leaves_the_first_result(distances):
    reranked, truth = rerank(distances, reach_of(GRAPH)), Truth(CLASSES, CLASSES)
    assert score_queries(reranked, truth)["MAP"].mean() > score_queries(distances, truth)["MAP"].mean() + 0.05
    np.testing.assert_array_equal(reranked.argmin(axis=1), distances.argmin(axis=1))


def test_only_the_order_of_the_distances_counts(distances):
    reach = reach_of(GRAPH)
    np.testing.assert_array_equal(rerank(np.exp(distances) - 7, reach), rerank(distances, reach))


def test_a_graph_without_links_changes_no_ranking(distances):
    reranked = rerank(distances, reach_of(0 * GRAPH))
    np.testing.assert_array_equal(reranked.argsort(axis=1), distances.argsort(axis=1))
