import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import partwhole
from helpers import shared
from partwhole import InputError
from partwhole.evaluation.chance import rank_at_chance
from partwhole.evaluation.measures import Truth, average, score_queries


@pytest.mark.parametrize("rules", ["paper", "legacy"])
def test_the_tracks_figures_are_reproduced(rules):
    folder = shared("reference/shrec13")
    names = ["sample.res.xz", "target.cla", "query.cla", "partiality.txt", "sources.txt"]
    results = partwhole.evaluate(*(folder / name for name in names), legacy=rules == "legacy")
    for kind, expected in json.loads((folder / "expected.json").read_text())[rules].items():
        for name, value in expected.items():
            assert results[kind][name] == pytest.approx(value, abs=5e-5 if name == "MQR" else 1e-6)
    assert len(results["classes"]) == 20  # two of them share a name


def test_a_ranking_worked_by_hand():
    # Relevant at ranks 1, 3 and 7 of 7; the source is third.
    truth = Truth(np.array(list("abacbba")), np.array(["a"]), sources=np.array([2]))
    scores = average(score_queries(np.arange(7.0)[None], truth))
    expected = {"NN": 1, "FT": 2 / 3, "ST": 2 / 6, "MAP": (1 + 2 / 3 + 3 / 7) / 3, "MQR": 3}
    expected["E"] = 2 / (7 / 3 + 1)
    expected["DCG"] = (1 + 1 / np.log2(3) + 1 / np.log2(7)) / (2 + 1 / np.log2(3))
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    np.testing.assert_allclose(scores["precision"], [1] * 4 + [2 / 3] * 3 + [3 / 7] * 4)
    legacy = average(score_queries(np.arange(7.0)[None], truth, "legacy"))
    assert [legacy[name] for name in ("NN", "FT", "MAP", "MQR")] == pytest.approx(
        [0, 1 / 2, (1 / 2 + 2 / 6) / 2, 3]
    )


@given(st.lists(st.integers(1, 9), min_size=2, max_size=6))
def test_a_perfect_ranking_scores_one_whatever_the_class_sizes(sizes):
    classes = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    distances = (classes[:, None] != classes) - np.eye(len(classes))
    scores = average(score_queries(distances, Truth(classes, classes, np.arange(len(classes)))))
    assert [scores[name] for name in ("NN", "FT", "ST", "MAP", "MQR", "DCG")] == pytest.approx(
        [1, 1, 0.5, 1, 1, 1]
    )


def test_a_class_of_one_has_no_legacy_score():
    classes = np.array([0, 1, 1])
    scores = score_queries(1 - np.eye(3), Truth(classes, classes), "legacy")
    np.testing.assert_array_equal(scores["MAP"], [np.nan, 0.5, 0.5])
    assert average(scores)["MAP"] == 0.5


def test_unanswered_queries_rank_at_chance(rng):
    # Every query is of the first class, which a row of ties would favour.
    truth = Truth(np.repeat(np.arange(20), 18), np.zeros(3000, int), np.zeros(3000, int))
    scores = average(score_queries(rank_at_chance(np.zeros((3000, 360)), np.zeros(3000, bool), rng), truth))
    assert [scores[name] for name in ("FT", "MAP", "MQR")] == pytest.approx([0.05, 0.064, 180.5], rel=0.04)


@pytest.mark.parametrize(
    "matrix, cause",
    [(np.zeros((3, 2)), "transposed"), (np.array([[0, 0, 0], [0, 0, np.nan]]), "row 2, column 3")],
)
def test_bad_matrices_are_refused(matrix, cause):
    with pytest.raises(InputError, match=cause):
        score_queries(matrix, Truth(np.zeros(3), np.zeros(2)))
