import numpy as np
import pytest
from scipy import stats

from partwhole.evaluation.significance import by_model, holm, interval, paired_test


def test_an_interval_is_as_wide_as_the_models_make_it_however_many_scans_they_have(rng):
    of_models = rng.normal(0.5, 0.1, 400)
    low, high = interval(by_model(np.repeat(of_models, 20), np.repeat(np.arange(400), 20)), seed=0)
    assert (low + high) / 2 == pytest.approx(of_models.mean(), abs=0.001)
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(of_models), rel=0.08)


def of_scans(scores):
    """From scores (M, V) of V views of each model."""
    return by_model(scores.ravel(), np.repeat(np.arange(len(scores)), scores.shape[1]))


def test_the_paired_test_is_on_each_models_mean(rng):
    first, second = rng.random((30, 5)), rng.random((30, 3))
    expected = stats.ttest_rel(first.mean(axis=1), second.mean(axis=1)).pvalue
    assert paired_test(of_scans(first), of_scans(second)) == pytest.approx(expected)


def test_only_models_that_both_runs_scanned_are_paired(rng):
    first, second = rng.random((30, 1)), rng.random((20, 1))
    expected = stats.ttest_rel(first[:20, 0], second[:, 0]).pvalue
    assert paired_test(of_scans(first), of_scans(second)) == pytest.approx(expected)


def test_equal_runs_and_single_models():
    scores = np.array([[0.2, 0.4, 0.9]])
    assert paired_test(of_scans(scores.T), of_scans(scores.T)) == 1
    assert np.isnan(
        [*interval(of_scans(scores), 0), paired_test(of_scans(scores), of_scans(0 * scores))]
    ).all()


def test_holms_correction():
    corrected = holm(np.array([0.01, 0.04, np.nan, 0.03, 0.005]))
    np.testing.assert_allclose(corrected, [3 * 0.01, 2 * 0.03, np.nan, 2 * 0.03, 4 * 0.005])
    assert holm(np.array([0.6, 0.9])).tolist() == [1, 1]


def test_runs_that_differ_by_chance_alone_seldom_give_any_significant_pair(rng):
    p_values = stats.ttest_1samp(rng.normal(size=(1000, 15, 20)), 0, axis=2).pvalue
    assert np.mean(p_values.min(axis=1) < 0.05) > 0.4
    assert np.mean([holm(study).min() < 0.05 for study in p_values]) == pytest.approx(0.05, abs=0.02)
