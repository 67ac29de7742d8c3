import numpy as np
import pytest
from scipy import stats

from partwhole.evaluation.significance import interval, paired_test


def test_an_interval_is_as_wide_as_the_models_make_it_however_many_scans_they_have(rng):
    of_models = rng.normal(0.5, 0.1, 400)
    low, high = interval(np.repeat(of_models, 20), np.repeat(np.arange(400), 20), seed=0)
    assert (low + high) / 2 == pytest.approx(of_models.mean(), abs=0.001)
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(of_models), rel=0.08)


def test_the_paired_test_is_on_each_models_mean(rng):
    first, second = rng.random((2, 30, 5))
    expected = stats.ttest_rel(first.mean(axis=1), second.mean(axis=1)).pvalue
    assert paired_test(first.ravel(), second.ravel(), np.repeat(np.arange(30), 5)) == pytest.approx(expected)


def test_equal_runs_and_single_models():
    scores = np.array([0.2, 0.4, 0.9])
    assert paired_test(scores, scores, np.arange(3)) == 1
    assert np.isnan([*interval(scores, np.zeros(3), 0), paired_test(scores, 0 * scores, np.zeros(3))]).all()
