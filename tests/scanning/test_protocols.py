import numpy as np
import pytest
from scipy.optimize import linprog

from helpers import box, sphere
from partwhole.geometry.frames import random_rotation
from partwhole.geometry.images.render import render
from partwhole.scanning.raycast import Noisy, Occluded, Posed, Raster, Sensor

RASTER = Raster(128)


def test_noise_is_along_the_rays_and_strays_are_extra():
    for clean, noisy in zip(
        Posed(RASTER).scan(box(), 3), Noisy(RASTER, noise=0.02, strays=0.1).scan(box(), 3)
    ):
        moved = noisy.points[noisy.on_model] - clean.points
        np.testing.assert_allclose(np.cross(moved, clean.direction), 0, atol=1e-6)
        assert (moved @ clean.direction).std() == pytest.approx(0.02, rel=0.05)
        assert (~noisy.on_model).sum() == round(0.1 * len(clean.points))


def test_cuts_take_turns_and_have_their_shapes():
    scans = list(zip(Posed(Raster(48)).scan(box()), Occluded(Raster(48), share=0.4).scan(box())))
    assert {scan.kind for _, scan in scans[:3]} == {"plane", "ball", "only_ball"}
    for clean, cut in scans[:3]:
        assert len(cut.points) == round(0.6 * len(clean.points))
        kept = (clean.points[:, None] == cut.points).all(axis=2).any(axis=1)
        # Some a.x + b + c |x|^2 is negative on just the kept points, with c of the kind's sign.
        terms = np.column_stack([clean.points, np.ones(len(kept)), (clean.points**2).sum(axis=1)])
        c = {"plane": 0, "ball": -1, "only_ball": 1}[cut.kind]
        bounds = [(None, None)] * 4 + [sorted((0, 1e9 * c))]
        assert linprog(
            np.zeros(5), terms * np.where(kept, 1, -1)[:, None], -np.ones(len(kept)), bounds=bounds
        ).success


def test_a_pinhole_sees_the_cap_of_a_sphere_within_its_tangents(rng):
    axes = random_rotation(rng)
    points = render(sphere(0.5, 6), axes, 256, distance=2).points()
    np.testing.assert_allclose(np.linalg.norm(points, axis=1), 0.5, atol=5e-5)
    assert (points @ axes[2]).min() == pytest.approx(0.5**2 / 2, abs=0.01)
    assert len(points) == pytest.approx(np.pi * (128 * 2 * np.tan(np.arcsin(0.25))) ** 2, rel=0.005)


def test_half_the_sensors_scans_look_down_on_a_table():
    scans = list(Sensor(RASTER, noise=0).scan(box(1, 0.4, 1)))
    assert sum(scan.kind == "table" for scan in scans) == 10
    for scan in scans:
        assert scan.on_model.all() == (scan.kind == "no_table")
        assert scan.kind == "no_table" or scan.direction[1] >= 0
        np.testing.assert_allclose(scan.points[~scan.on_model, 1], -0.2, atol=1e-6)
