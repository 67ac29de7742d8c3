from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from helpers import box, demo_model
from partwhole.geometry.points.cloud import clean_cloud, spread_indices
from partwhole.geometry.points.planes import find_table
from partwhole.registration.icp import align
from partwhole.registration.surfels import Surfels, make_surfels
from partwhole.scanning.raycast import Noisy, Raster, Sensor
from partwhole.shapes.sample import sample_surface

BULLDOG, SLAB = demo_model("quadruped/bulldog"), box(1, 0.6, 0.2)


@cache
def library():
    models = [
        make_surfels(*sample_surface(model, 200_000, np.random.default_rng(0))) for model in (BULLDOG, SLAB)
    ]
    return Surfels(*map(np.array, zip(*models)))


@given(st.integers(0, 1000), st.booleans())
def test_icp_recovers_a_pose_and_scale(seed, scaling):
    rng = np.random.default_rng(seed)
    points = sample_surface(BULLDOG, 300, rng)[0] / 0.35
    turn = Rotation.from_rotvec(rng.uniform(-0.1, 0.1, 3)).as_matrix()
    poses = np.column_stack([0.35 * turn * (1.1 if scaling else 1), rng.uniform(-0.03, 0.03, 3)])[None]
    for fine in (False, True):
        residuals = align(points, poses, np.array([0]), np.zeros((1, 3)), library(), 15, fine, scaling)
    np.testing.assert_allclose(poses[0], 0.35 * np.eye(3, 4), atol=1e-3)
    assert np.median(residuals) < 2e-3
    assert scaling or np.cbrt(np.linalg.det(poses[0, :, :3])) == pytest.approx(0.35, abs=1e-12)


def test_residuals_are_true_distances_in_the_scans_units(rng):
    points = rng.uniform(-1, 1, (200, 3)) * [0.4, 0.2, 0.02] + [0, 0, 0.1]
    residuals = align(
        points / 2, 2 * np.eye(3, 4)[None], np.array([1]), np.zeros((1, 3)), library(), 0, True, True
    )
    np.testing.assert_allclose(2 * residuals[0], np.abs(points[:, 2] - 0.1), atol=1e-4)


@given(st.integers(0, 5000), st.integers(1, 300))
def test_thinning_repeats_nothing(total, count):
    chosen = spread_indices(total, count)
    assert len(set(chosen)) == min(total, count) and all(0 <= index < total for index in chosen)


def test_cleaning_drops_far_strays_and_measures_noise():
    scan = next(Noisy(Raster(256), noise=0.004).scan(SLAB))
    cloud = clean_cloud(scan.points.astype(float), 1500)
    assert len(cloud.points) > 1350 and np.mean((np.abs(cloud.points) > [0.6, 0.4, 0.2]).any(axis=1)) < 0.002
    assert 0.001 < cloud.roughness < 0.004


def test_the_table_is_removed():
    for scan in Sensor(Raster(256)).scan(BULLDOG, 8):
        if scan.kind == "table" and scan.direction[1] > 0.2:
            points = scan.points.astype(float)
            table = find_table(clean_cloud(points, 1500))
            assert table.surrounds and (table.heights(points) > table.margin).sum() == pytest.approx(
                scan.on_model.sum(), rel=0.05
            )
