import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import demo_model
from partwhole.descriptors.occupancy import frame_changes, occupancy
from partwhole.scanning.raycast import random_pose

DOG = demo_model("quadruped/dog")


@given(st.integers(0, 1000))
def test_one_frame_undoes_any_pose(seed):
    moved = DOG.transformed(random_pose(np.random.default_rng(seed)))
    cosines = occupancy(moved.vertices, 12)[frame_changes(12)] @ occupancy(DOG.vertices, 12)
    assert cosines.max() == pytest.approx(1, abs=1e-5)


def test_no_frame_undoes_a_mirror(rng):
    points = rng.exponential(size=(3000, 3)) * [3, 2, 1]
    assert (occupancy(-points, 12)[frame_changes(12)] @ occupancy(points, 12)).max() < 0.95
