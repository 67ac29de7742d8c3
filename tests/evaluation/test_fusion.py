import numpy as np
import pytest

from partwhole.evaluation.fusion import SCALINGS, Fusion
from partwhole.evaluation.measures import Truth


@pytest.mark.parametrize("scaling", SCALINGS)
def test_the_ends_of_the_sweep_rank_as_the_inputs_do(rng, scaling):
    first, second = rng.random((2, 6, 9))
    blend = Fusion(scaling=scaling).blender([first, second])
    np.testing.assert_array_equal(blend(1).argsort(), first.argsort())
    np.testing.assert_array_equal(blend(0).argsort(), second.argsort())


@pytest.mark.parametrize("scaling", ["mean", "z-score", "rank"])
def test_units_do_not_matter(rng, scaling):
    first, second = rng.random((2, 6, 9))
    fusion = Fusion(scaling=scaling)
    np.testing.assert_allclose(
        fusion.blender([1000 * first, second])(0.3), fusion.blender([first, second])(0.3)
    )


def test_further_runs_share_the_rest():
    blend = Fusion(scaling="none").blender([np.full((1, 1), value) for value in (10, 100, 1000)])
    assert blend(0.2).item() == pytest.approx(2 + 40 + 400)


def test_the_best_omega_is_never_chosen_on_a_models_own_scans():
    # Model 0's scans need the first run, and model 1's the second; so each is given the wrong one.
    models = np.array([0, 0, 1, 1])
    truth = Truth(np.arange(2), models)
    fusion = Fusion(sweep_steps=1)
    blend = fusion.blender([np.tile([0, 1], (4, 1)), np.tile([1, 0], (4, 1))])
    assert fusion.held_out_omegas(fusion.sweep(blend, truth), models).tolist() == [0, 0, 1, 1]
