import numpy as np
import pytest

from helpers import box, demo_model, sphere
from partwhole.descriptors.desire import desire
from partwhole.geometry.mesh.radial import farthest_hits, sphere_grid
from partwhole.scanning.raycast import random_pose


@pytest.mark.parametrize("mirror", [1, -1])
def test_pose_scale_and_mirroring_change_nothing(rng, mirror):
    dog = demo_model("quadruped/dog")
    before = desire(dog)
    assert before.shape == (472,)
    assert [np.linalg.norm(block) for block in np.split(before, [186, 336])] == pytest.approx([1, 1, 1])
    np.testing.assert_allclose(
        desire(dog.transformed(random_pose(rng) * [mirror, 1, 1, 1])), before, atol=1e-4
    )
    assert np.linalg.norm(desire(demo_model("quadruped/cat")) - before) > 0.1


def test_a_sphere_has_only_constant_terms():
    _, silhouettes, rays = np.split(desire(sphere()), [186, 336])
    assert (silhouettes.reshape(3, 50)[:, 0] > 0.999 / 3**0.5).all()
    assert rays[0] > 0.999


def test_a_flat_shape_has_no_rays(rng):
    cube = box(3, 2, 0).transformed(random_pose(rng))
    assert not desire(cube)[336:].any()


@pytest.mark.parametrize("name", ["table/leaning", "chair/cafe", "quadruped/bulldog"])
def test_farthest_hits_agree_with_open3d(o3d, rng, name):
    mesh = demo_model(name).transformed(random_pose(rng) * [1, 1, 1, 0.1])
    polar, azimuth = np.meshgrid(*sphere_grid(64), indexing="ij")
    outwards = np.dstack([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)])
    scene = o3d.t.geometry.RaycastingScene()
    scene.add_triangles(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
    inwards = np.dstack([3 * outwards, -outwards]).astype(np.float32)
    expected = np.maximum(3 - scene.cast_rays(inwards)["t_hit"].numpy(), 0)
    assert np.mean(np.abs(farthest_hits(mesh, 64) - expected) > 1e-4) < 0.002
