import numpy as np
import pytest

from helpers import box, demo_model, sphere
from partwhole.geometry.frames import random_rotation
from partwhole.geometry.images.render import render


@pytest.mark.parametrize("name", ["chair/cafe", "quadruped/bulldog", "table/leaning"])
def test_hits_agree_with_open3d(o3d, rng, name):
    mesh, axes, size = demo_model(name), random_rotation(rng), 512
    image = render(mesh, axes, size)
    centres = (np.arange(size) + 0.5) * 2 / size - 1
    starts = centres[:, None, None] * axes[0] + centres[None, :, None] * axes[1] + 1.5 * axes[2]
    scene = o3d.t.geometry.RaycastingScene()
    scene.add_triangles(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
    rays = np.concatenate([starts, np.broadcast_to(-axes[2], starts.shape)], axis=2)
    height = 1.5 - scene.cast_rays(rays.astype(np.float32))["t_hit"].numpy()
    hits = np.isfinite(height).sum()
    assert hits > 5000
    # Open3D works in single precision, so a ray that grazes an edge may differ.
    assert (~np.isclose(image.height, height, atol=1e-5, rtol=0)).sum() <= 0.001 * hits


def test_hits_lie_on_an_analytic_sphere(rng):
    axes = random_rotation(rng)
    points = render(sphere(0.5, 6), axes, 256).points()
    np.testing.assert_allclose(np.linalg.norm(points, axis=1), 0.5, atol=5e-5)
    assert (points @ axes[2] > 0).all()
    assert len(points) == pytest.approx(np.pi * 0.25 * 128**2, rel=0.003)


def test_no_ray_slips_between_faces():
    # Pixel centres lie exactly on the diagonals that the cube's triangles share.
    image = render(box(), np.eye(3), 64)
    assert (image.height[16:48, 16:48] == 0.5).all()
    assert (image.face >= 0).sum() == 32 * 32


def test_a_mesh_larger_than_the_raster_is_clipped():
    assert (render(box(1e6, 1e6, 2), np.eye(3), 8).height == 1).all()
