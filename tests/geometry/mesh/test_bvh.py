import numpy as np
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from helpers import box, demo_model
from partwhole import Shape
from partwhole.geometry.mesh.bvh import build_bvh, nearest_on_mesh


@given(st.integers(0, 1000), st.integers(1, 60), st.sampled_from([1, 9]))
def test_distances_are_the_least_over_every_triangle(seed, count, decimals):
    rng = np.random.default_rng(seed)
    corners = rng.normal(size=(count, 3, 3)).round(decimals).astype(np.float32).astype(float)
    points = rng.normal(0, 2, (20, 3))
    distances, directions = nearest_on_mesh(
        build_bvh(Shape(corners.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))), points, np.inf
    )
    for point, distance, direction in zip(points, distances, directions):
        offsets = point - trimesh.triangles.closest_point(corners, np.tile(point, (count, 1)))
        np.testing.assert_allclose(
            distance * direction, offsets[np.linalg.norm(offsets, axis=1).argmin()], atol=1e-5
        )


def test_distances_agree_with_open3d(o3d, rng):
    mesh, points = demo_model("chair/antique"), rng.uniform(-0.6, 0.6, (3000, 3))
    scene = o3d.t.geometry.RaycastingScene()
    scene.add_triangles(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
    expected = scene.compute_distance(points.astype(np.float32)).numpy()
    np.testing.assert_allclose(
        nearest_on_mesh(build_bvh(mesh), points, 0.2)[0], expected.clip(0, 0.2), atol=1e-5
    )


def test_a_point_on_a_face_gets_its_normal_and_repeated_faces_do_no_harm():
    cube = box()
    distances, directions = nearest_on_mesh(
        build_bvh(Shape(cube.vertices, np.tile(cube.faces, (999, 1)))), np.array([[0.1, 0.2, 0.5]]), 1.0
    )
    assert distances[0] == 0 and np.abs(directions[0]).tolist() == [0, 0, 1]
