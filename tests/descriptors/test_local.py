import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from helpers import ROOT, box, demo_model, shared
from partwhole.descriptors.fpfh import fpfh
from partwhole.descriptors.shape_context_3d import relief_directions, shape_contexts_3d
from partwhole.descriptors.spin_image import johnson_spin_images, polar_spin_images, rectangular_spin_images
from partwhole.geometry.frames import random_rotation
from partwhole.geometry.points.grid import densities, make_grid
from partwhole.shapes.sample import sample_surface


def describe(points, normals, keys, zeros, radius):
    grid = make_grid(points, radius)
    at = grid, points[keys], normals[keys]
    return {
        "rsi": rectangular_spin_images(*at),
        "psi": polar_spin_images(*at),
        "sc": shape_contexts_3d(grid, densities(points, 0.2 * radius), points[keys], normals[keys], zeros),
        "fpfh": fpfh(points, normals, points[keys], radius),
    }


def errors(ours, theirs):
    return np.abs(ours - theirs).sum(axis=1) / theirs.sum(axis=1)


def join_ties(histograms):
    """Rounding decides two things in FPFH. Its bins 0 and 10 meet at an angle of pi. And between parallel
    faces either point may be the source, which mirrors the third histogram.
    """
    first, second, third = np.split(histograms, 3, axis=1)
    return np.column_stack([first[:, 0] + first[:, 10], first[:, 1:10], second, (third + third[:, ::-1]) / 2])


@pytest.mark.parametrize("name", ["Monoplane_D00043", "Mug_D00227", "Quadruped_D00218"])
def test_descriptors_match_pcl(name):
    assert_matches_pcl(np.load(shared(f"reference/pcl/cases/desc_{name}.npz")))


@pytest.mark.parametrize("name", ["chair_antique", "quadruped_bulldog"])
def test_descriptors_of_the_demo_match_pcl(name):
    assert_matches_pcl(np.load(ROOT / f"tests/pcl/desc_{name}.npz"))


def assert_matches_pcl(case):
    points, normals, zeros = (case[key].astype(float) for key in ("points", "normals", "sc_x_axis"))
    ours = describe(points, normals, case["keypoints"], zeros, float(case["radius"]))
    checks = [(errors(ours[kind], case[kind]), 5e-3 if kind == "fpfh" else 1e-5) for kind in ours]
    checks.append((errors(join_ties(ours["fpfh"]), join_ties(case["fpfh"])), 1e-4))
    for found, limit in checks:
        assert np.mean(found > limit) <= 0.05 and found.max() <= 2e-2


@given(st.integers(0, 100))
def test_a_rigid_motion_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    points, normals = sample_surface(demo_model("quadruped/bulldog"), 800, rng)
    zeros, turn = rng.normal(size=(5, 3)), random_rotation(rng)
    before = describe(points, normals, np.arange(5), zeros, 0.2)
    after = describe(points @ turn + 7, normals @ turn, np.arange(5), zeros @ turn, 0.2)
    for kind in before:
        assert errors(after[kind], before[kind]).max() < 0.01


def test_a_planes_spin_image_is_one_line_that_grows_with_the_radius():
    points = np.mgrid[-1:1:400j, -1:1:400j, :1].reshape(3, -1).T.copy()
    image = johnson_spin_images(points, np.zeros((1, 3)), np.array([[0.0, 0, 1]]), 0.04).reshape(25, 25)
    assert image[:, 12].sum() == pytest.approx(1)
    np.testing.assert_allclose(image[1:24, 12], 2 * np.arange(1, 24) / 24**2, rtol=0.02)


def test_a_keypoint_with_no_neighbours_gives_zeros():
    found = describe(np.eye(3), np.eye(3), np.arange(3), np.ones((3, 3)), 0.1)
    assert not any(values.any() for values in found.values())


@given(
    st.integers(1, 500), st.sampled_from([(1, 1, 1), (1, 1, 0), (1, 0, 0)]), st.sampled_from([1e-4, 0.3, 9])
)
def test_densities_equal_a_trees_counts(count, scales, radius):
    points = 1000 + np.random.default_rng(count).normal(size=(count, 3)) * scales
    fewest, most = (
        KDTree(points).query_ball_point(points, radius + slack, return_length=True) for slack in (-1e-5, 1e-5)
    )
    found = densities(points, radius)
    assert ((fewest <= found) & (found <= most)).all()


def test_relief_points_to_where_the_surface_bends_in_any_pose(rng):
    points, _ = sample_surface(box(), 40_000, rng)
    keypoint, normal, turn = np.array([[0.45, 0, 0.5]]), np.array([[0.0, 0, 1]]), random_rotation(rng)
    found = relief_directions(points @ turn, np.ones(len(points)), keypoint @ turn, normal @ turn, 0.2)
    x, y, _ = found[0] @ turn.T
    assert x > 0 and abs(y) < 0.2 * x


def test_a_support_angle_hides_the_back_of_a_plate_from_fpfh(rng):
    points, normals = sample_surface(box(1, 1, 0.01), 4000, rng)
    front, keypoint = normals[:, 2] > 0, np.array([[0, 0, 0.005]])
    scanned = fpfh(points[front], normals[front], keypoint, 0.1)
    np.testing.assert_allclose(fpfh(points, normals, keypoint, 0.1, support_angle=80), scanned, atol=1e-3)
    assert errors(fpfh(points, normals, keypoint, 0.1), scanned) > 0.3


def test_no_vote_is_negative(rng):
    points, normals = sample_surface(box(), 5000, rng)
    assert johnson_spin_images(points, points[::25], normals[::25], 0.01).min() == 0
