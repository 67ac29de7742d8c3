import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import partwhole
from helpers import FILES, box
from partwhole import InputError, Shape
from partwhole.geometry.frames import random_rotation
from partwhole.io.collection import find_meshes
from partwhole.io.polygons import split_polygons
from partwhole.io.read import read_shape
from partwhole.shapes.normalize import normalize


@given(st.integers(4, 30), st.integers(0, 1000))
def test_split_polygon_has_the_shoelace_area_and_winding(corners, seed):
    rng = np.random.default_rng(seed)
    angles = (np.arange(corners) + rng.uniform(0, 0.9, corners)) * 2 * np.pi / corners
    x, y = rng.uniform(0.1, 1, corners) * [np.cos(angles), np.sin(angles)]
    axes = random_rotation(rng)
    vertices = np.column_stack([x, y]) @ axes[:2]
    shape = Shape(vertices, split_polygons(vertices, np.arange(corners), np.array([corners])))
    area = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
    assert shape.area() == pytest.approx(area)
    np.testing.assert_allclose(shape.area_vectors().sum(axis=0), area * axes[2], atol=1e-12)


def test_normalising_far_from_the_origin_keeps_precision():
    mesh = read_shape(FILES / "far_from_origin.off")
    model, to_file = normalize(mesh)
    np.testing.assert_allclose(np.abs(model.vertices), 0.5, atol=1e-8)
    np.testing.assert_allclose(model.transformed(to_file).vertices, mesh.vertices, rtol=1e-15)


def test_unused_vertices_do_not_move_a_model():
    mesh = box(4, 2, 1)
    model, _ = normalize(Shape(np.vstack([[99, 0, 0], mesh.vertices]), mesh.faces + 1))
    np.testing.assert_allclose(model.vertices, mesh.vertices / 4)


@pytest.mark.parametrize("shape", [Shape(np.eye(3)), Shape(np.zeros((3, 3)), [[0, 1, 2]])])
def test_a_model_needs_area(shape):
    with pytest.raises(InputError):
        normalize(shape)


def test_every_kind_of_object_is_accepted(o3d):
    mesh = trimesh.creation.box((1, 2, 3))
    theirs = o3d.geometry.TriangleMesh.create_box(1, 2, 3)
    tensor = o3d.t.geometry.TriangleMesh.from_legacy(theirs)
    for source in (mesh, trimesh.Scene(mesh), (mesh.vertices, mesh.faces), theirs, tensor):
        assert partwhole.inspect(source) == {"points": 8, "triangles": 12, "area": 22, "extent": [1, 2, 3]}
    for source in (
        mesh.vertices,
        trimesh.PointCloud(mesh.vertices),
        o3d.geometry.PointCloud(theirs.vertices),
    ):
        assert partwhole.inspect(source) == {"points": 8, "triangles": 0, "area": 0, "extent": [1, 2, 3]}
    with pytest.raises(InputError, match=r"\(N, 3\)"):
        partwhole.inspect(np.zeros((3, 5)))


def test_finding_meshes(tmp_path):
    for name in [
        "a/m.OFF",
        "a/m.blend",
        "a/._m.off",
        "a/m/views_20/m_0.off",
        "b/m.obj",
        "b/m.mtl",
        "b/rig.fbx",
    ]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b/loop").symlink_to(tmp_path)
    assert find_meshes(tmp_path) == ["a/m.OFF", "b/m.obj", "b/rig.fbx"]
