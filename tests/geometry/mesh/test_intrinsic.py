import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from helpers import body, grid, need_learn, sphere
from partwhole.geometry.mesh.geodesics import (
    boundary_vertices,
    distances_from,
    edge_graph,
    keep_vertices,
    pieces,
)
from partwhole.geometry.mesh.spectrum import eigenpairs, gradients, vertex_normals
from partwhole.geometry.mesh.voronoi import remesh, spread_vertices
from partwhole.geometry.mesh.winding import wind_outwards
from partwhole.shapes.shape import Shape


@pytest.mark.parametrize("count", [4, 9, 12, 16])
def test_a_spheres_eigenvalues_are_l_times_l_plus_one(count):
    need_learn()
    areas, values, vectors = eigenpairs(sphere(1, 3), count)
    degrees = np.repeat(range(4), [1, 3, 5, 7])[:count]
    np.testing.assert_allclose(values, degrees * (degrees + 1), rtol=0.02, atol=1e-6)
    np.testing.assert_allclose(vectors.T * areas @ vectors, np.eye(count), atol=1e-6)
    assert areas.sum() == pytest.approx(sphere(1, 3).area())


def test_a_squares_boundary_is_free():
    need_learn()
    values = eigenpairs(grid(30), 6)[1]
    np.testing.assert_allclose(values / np.pi**2, [0, 1, 1, 2, 4, 4], atol=0.03)
    assert len(boundary_vertices(grid(30))) == 4 * 29 and not len(boundary_vertices(sphere()))


def test_gradients_of_the_coordinates_are_right_handed_tangent_axes():
    mesh = sphere(1, 3)
    first, second = gradients(mesh, mesh.vertices)
    np.testing.assert_allclose(np.cross(first, second), mesh.vertices, atol=0.03)


def test_paths_along_edges_are_a_little_longer_than_great_circles():
    mesh = sphere(1, 3)
    ratios = distances_from(mesh, [0])[0, 1:] / np.arccos((mesh.vertices[1:] @ mesh.vertices[0]).clip(-1, 1))
    assert ratios.min() > 0.99 and ratios.mean() < 1.1


@given(st.integers(0, 1000), st.integers(2, 40))
def test_each_sample_is_the_farthest_so_far_and_owns_its_nearest(seed, count):
    mesh = grid(12)
    samples, cells = spread_vertices(mesh, count, np.random.default_rng(seed))
    distances = distances_from(mesh, samples)
    so_far = np.minimum.accumulate(distances)[:-1]
    np.testing.assert_allclose(so_far[np.arange(count - 1), samples[1:]], so_far.max(axis=1))
    np.testing.assert_allclose(distances[cells, np.arange(144)], distances.min(axis=0))


def test_remeshing_gives_an_even_closed_mesh_that_shares_little_with_another(rng):
    (first, nearest), (second, _) = remesh(sphere(1, 3), 800, rng), remesh(sphere(1, 3), 800, rng)
    solid = trimesh.Trimesh(first.vertices, first.faces, process=False)
    assert len(first.vertices) == 800 and solid.is_watertight and solid.euler_number == 2
    assert solid.volume == pytest.approx(4 / 3 * np.pi, rel=0.03)
    lengths = edge_graph(first).data
    assert lengths.max() < 4 * lengths.min()
    assert np.linalg.norm(first.vertices[nearest] - sphere(1, 3).vertices, axis=1).max() < lengths.max()
    assert len(set(map(tuple, first.vertices)) & set(map(tuple, second.vertices))) < 300


def test_remeshing_keeps_near_surfaces_apart(rng):
    sheet = grid(20)
    twice = Shape(
        np.vstack([sheet.vertices, sheet.vertices + np.array([0, 0, 1e-3])]),
        np.vstack([sheet.faces, sheet.faces + 400]),
    )
    assert pieces(remesh(twice, 200, rng)[0]).max() == 1


@pytest.mark.parametrize("turned", [0, 0.3, 1])
def test_faces_of_open_and_closed_meshes_are_wound_outwards(turned, rng):
    whole = body(0, 1)
    front = keep_vertices(whole, vertex_normals(whole)[:, 2] > 0)[0]
    for mesh in (whole, front):
        faces = np.where(rng.random((len(mesh.faces), 1)) < turned, mesh.faces[:, ::-1], mesh.faces)
        right = (wind_outwards(Shape(mesh.vertices, faces)).faces == mesh.faces).all(axis=1)
        assert right @ mesh.face_areas() / mesh.area() > (0.98 if mesh is front else 0.9999)
