import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from scipy.spatial import KDTree

from helpers import box, edge_uses, sphere
from partwhole.geometry.clustering import adaptive_clusters, fuzzy_c_means, principal_coordinates
from partwhole.geometry.mesh.harris import harris_keypoints, spaced
from partwhole.geometry.mesh.refine import split_long_edges, weld
from partwhole.geometry.mesh.surface import surface_axes
from partwhole.geometry.mesh.winding import orient_by_visibility
from partwhole.geometry.points.sphere import enclosing_sphere
from partwhole.scanning.raycast import random_pose
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape


def test_harris_finds_a_cubes_corners():
    cube = box(*[3**-0.5] * 3)
    fine = split_long_edges(cube, 6146)
    distances, corners = KDTree(cube.vertices).query(fine.vertices[harris_keypoints(fine, reach=0.03)[:8]])
    assert distances.max() < 0.03 and len(set(corners)) == 8


def test_spacing_keeps_the_earlier_of_two_near_points():
    points = np.outer([0, 0.9, 1.1, 5, 1.9, 9], [1.0, 0, 0])
    assert spaced(points, 1.0, 9).tolist() == [0, 2, 3, 5]
    assert spaced(points, 1.0, 2).tolist() == [0, 2]


@given(st.integers(8, 600))
def test_splitting_edges_keeps_a_closed_surface_the_same(count):
    mesh = split_long_edges(box(1, 2, 9), count)
    assert len(mesh.vertices) == count and (edge_uses(mesh.faces) == 2).all()
    assert (mesh.area(), trimesh.Trimesh(mesh.vertices, mesh.faces).volume) == pytest.approx((58, 18))


def test_loose_and_doubled_triangles_are_welded():
    corners = box().vertices[box().faces]
    mesh = weld(Shape(np.vstack([corners, corners[:, ::-1]]).reshape(-1, 3), np.arange(72).reshape(-1, 3)))
    assert (len(mesh.vertices), len(mesh.faces)) == (8, 12)


def test_a_rings_faces_turn_outwards_even_in_its_hole(rng):
    ring = trimesh.creation.torus(1, 0.3)
    scrambled = np.where(rng.random((len(ring.faces), 1)) < 0.5, ring.faces, ring.faces[:, ::-1])
    np.testing.assert_array_equal(orient_by_visibility(Shape(ring.vertices, scrambled)).faces, ring.faces)


def test_surface_axes_ignore_tessellation(rng):
    pose = random_pose(rng)
    centre, axes = surface_axes(split_long_edges(box(3, 2, 1), 21).transformed(pose))
    np.testing.assert_allclose(centre, pose[:3, 3])
    np.testing.assert_allclose(np.abs(axes @ pose[:3, :3]) / np.linalg.norm(pose[:, 0]), np.eye(3), atol=1e-9)


def test_samples_are_uniform_by_area(rng):
    points, normals = sample_surface(box(1, 2, 3), 60_000, rng)
    np.testing.assert_allclose(np.abs(normals).mean(axis=0), np.array([6, 3, 2]) / 11, atol=0.01)
    np.testing.assert_allclose(points[normals[:, 0] > 0].var(axis=0), [0, 4 / 12, 9 / 12], atol=0.02)


@given(st.integers(1, 60), st.sampled_from([(1, 1, 1), (1, 1, 0), (1, 0, 0)]), st.sampled_from([0, 9]))
def test_the_enclosing_sphere_is_the_smallest(count, scales, decimals):
    points = np.random.default_rng(count).normal(size=(count, 3)).round(decimals) * scales
    centre, radius = enclosing_sphere(points)
    reach = np.linalg.norm(points - centre, axis=1)
    assert reach.max() == pytest.approx(radius)
    # It is the smallest exactly when its centre is a convex combination of the points that touch it.
    touching = points[reach >= radius - 1e-7]
    assert nnls(np.vstack([touching.T, np.ones(len(touching))]), np.append(centre, 1))[1] < 1e-7


def test_points_that_share_a_sphere_or_a_circle():
    ball = sphere(subdivisions=2).vertices
    for points in (ball, ball[np.abs(ball[:, 2]) < 1e-9]):
        assert enclosing_sphere(points)[1] == pytest.approx(0.5)


def test_adaptive_clusters(rng):
    points = np.repeat([[0, 0], [1, 0], [0, 0.7], [0.15, 0]], [20, 15, 3, 1], axis=0) + rng.normal(
        0, 0.005, (39, 2)
    )
    assert adaptive_clusters(points, 0.1, 0.2, 10, 10).tolist() == [0] * 20 + [1] * 15 + [-1] * 4
    assert adaptive_clusters(points, 0.1, 0.2, 10, 10, True).tolist() == [0] * 20 + [1] * 15 + [0] * 4
    assert (adaptive_clusters(points, 0.1, 0.2, 30, 10, True) == -1).all()


def test_a_centre_moves_to_its_members_mean():
    points = np.array([[0], [0.09], [0.09], [0.15]])
    assert adaptive_clusters(points, 0.1, 0.2, 3, 1).tolist() == [0, 0, 0, -1]
    assert adaptive_clusters(points, 0.1, 0.2, 3, 2).tolist() == [0, 0, 0, 0]


def test_fuzzy_c_means_finds_separate_groups(rng):
    points = np.repeat([[0.0, 0], [5, 0]], 30, axis=0) + rng.normal(0, 0.1, (60, 2))
    centres = fuzzy_c_means(points, 2, rng, 2, 100, 1e-6)
    np.testing.assert_allclose(centres[centres[:, 0].argsort()], [[0, 0], [5, 0]], atol=0.06)


def test_principal_coordinates_equal_the_svds(rng):
    points = rng.normal(size=(200, 50)) * 0.7 ** np.arange(50) + 3
    u, lengths, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    np.testing.assert_allclose(
        np.abs(principal_coordinates(points, 2)), np.abs(u * lengths)[:, :2], atol=1e-3
    )
