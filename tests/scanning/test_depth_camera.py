from dataclasses import replace

import numpy as np
import pytest
import trimesh

from helpers import from_trimesh, sphere
from partwhole import Shape
from partwhole.scanning.depth_camera import DepthCamera

CAMERA = DepthCamera(320, 240)
PERFECT = replace(CAMERA, noise=0, warp=0, step=0, edge_jitter=0, flying=0)


def walls(*depths_and_widths):
    boxes = [trimesh.creation.box(bounds=[[-w, -w, z], [w, w, z + 1]]) for z, w in depths_and_widths]
    return from_trimesh(trimesh.util.concatenate(boxes))


def test_pixels_lie_on_a_ball_and_drop_out_where_it_is_steep(rng):
    ball, centre = sphere(100, 5), np.array([30, -20, 800])
    depths, faces = PERFECT.capture(Shape(ball.vertices + centre, ball.faces), rng)
    points = PERFECT.camera().back_project(depths)[depths > 0]
    np.testing.assert_allclose(np.linalg.norm(points - centre, axis=1), 100, atol=0.05)
    assert len(points) / (faces >= 0).sum() == pytest.approx(np.sin(np.radians(72)) ** 2, abs=0.03)


@pytest.mark.parametrize("depth", [600, 1800])
def test_noise_and_steps_grow_with_the_square_of_the_depth(rng, depth):
    per_pixel = depth**2 / (CAMERA.focal_length * CAMERA.baseline)
    noisy = replace(PERFECT, noise=0.04).capture(walls((depth, 2000)), rng).depths
    assert noisy.std() == pytest.approx(0.04 * per_pixel, rel=0.05)
    levels = np.unique(CAMERA.capture(walls((depth, 2000)), rng).depths)
    assert np.diff(levels).min() == pytest.approx(CAMERA.step * per_pixel, rel=0.05)


def test_a_shadow_is_as_wide_as_the_disparities_differ_and_flying_pixels_lie_between(rng):
    scene = walls((700, 50), (1400, 2000))
    shadow = np.flatnonzero(PERFECT.capture(scene, rng).depths[120] == 0)
    assert len(shadow) == pytest.approx(580 * 75 * (1 / 700 - 1 / 1400), abs=1.5) and shadow.max() < 160
    depths = replace(PERFECT, flying=1).capture(scene, rng).depths
    assert ((depths > 701) & (depths < 1399)).sum() == pytest.approx(3 * 100 * 580 / 700, rel=0.1)
