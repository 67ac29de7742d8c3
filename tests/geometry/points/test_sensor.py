"""What bare points give away of their scanner."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import demo_model, sphere
from partwhole.geometry.frames import random_rotation, unit
from partwhole.geometry.images.render import render
from partwhole.geometry.points.cloud import thin
from partwhole.geometry.points.noise import measure_sampling
from partwhole.geometry.points.viewpoint import find_viewpoint
from partwhole.geometry.points.voxels import voxel_numbers
from partwhole.shapes.sample import sample_surface


@pytest.mark.parametrize("noise", [0.0005, 0.003, 0.02])
def test_noise_is_measured_whatever_the_curvature_and_repeats(rng, noise):
    points = unit(rng.normal(size=(40_000, 3))) * rng.normal(1, noise, (40_000, 1))
    sampling = measure_sampling(points, points)
    assert sampling.noise == pytest.approx(noise, rel=0.25)
    assert sampling.spacing == pytest.approx(np.sqrt(4 * np.pi / 40_000), rel=0.4)
    assert measure_sampling(points.repeat(3, axis=0), points).spacing == sampling.spacing


def viewpoint_of(points, guess):
    points = (points - points.mean(axis=0)) / np.sqrt(points.var(axis=0).sum())
    sample = thin(points, 1536)
    sampling = measure_sampling(points, sample)
    return find_viewpoint(sample, sampling.spacing * np.sqrt(len(points) / 1536), guess, sampling)


@pytest.mark.parametrize("seed", range(5))
def test_a_view_gives_its_direction_away(seed):
    axes = random_rotation(np.random.default_rng(seed))
    found = viewpoint_of(
        render(demo_model("quadruped/bulldog"), axes, 400).points(), unit(axes[2] + 0.5 * axes[0])
    )
    assert np.degrees(np.arccos(found.direction @ axes[2])) < 8  # the guess was 27 off


def test_a_whole_surface_has_no_viewpoint(rng):
    assert viewpoint_of(sample_surface(sphere(), 20_000, rng)[0], np.array([0.0, 0, 1])) is None


@given(st.integers(0, 500))
def test_points_share_a_number_just_when_they_share_a_voxel(count):
    points = np.random.default_rng(count).normal(size=(count, 3))
    numbers, cells = voxel_numbers(points, 0.7), np.floor(points / 0.7)
    np.testing.assert_array_equal(numbers[:, None] == numbers, (cells[:, None] == cells).all(axis=2))
