import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import demo_model
from partwhole.descriptors.occupancy import occupancy_codes, principal_frames
from partwhole.geometry.points.cloud import Cloud
from partwhole.recognition.propose import possible_frames
from partwhole.scanning.raycast import random_pose

DOG = demo_model("quadruped/dog")


def likeness(points, other):
    ones = np.ones((1, len(points)))
    frames = possible_frames(Cloud(other, ones[0], 0))
    code = occupancy_codes(points, ones, principal_frames(points, ones))[0]
    return (occupancy_codes(other, ones.repeat(len(frames), axis=0), frames) @ code).max()


@given(st.integers(0, 1000))
def test_one_frame_undoes_any_pose(seed):
    moved = DOG.transformed(random_pose(np.random.default_rng(seed)))
    assert likeness(DOG.vertices, moved.vertices) == pytest.approx(1, abs=1e-5)


def test_no_frame_undoes_a_mirror(rng):
    points = rng.exponential(size=(3000, 3)) * [3, 2, 1]
    assert likeness(points, -points) < 0.95


def test_a_weight_of_zero_removes_a_point():
    kept = DOG.vertices[:, 0] > 0
    sets = (DOG.vertices, kept[None] * 2.0), (DOG.vertices[kept], np.ones((1, kept.sum())))
    np.testing.assert_allclose(*(occupancy_codes(*each, principal_frames(*each)) for each in sets), atol=1e-5)
