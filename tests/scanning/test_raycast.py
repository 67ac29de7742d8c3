import numpy as np
import pytest

from helpers import box, demo_model, shared
from partwhole.scanning.icosahedron import FACES, VERTICES, face_axes, spread_faces
from partwhole.scanning.raycast import Posed, Raster, Scanner


def test_axes_match_the_reference_frames():
    for path in sorted(shared("reference/pcl/cases").glob("gp3_*.npz")):
        case = np.load(path)
        np.testing.assert_allclose(face_axes(case["face_corners"]), case["frame"][1:], atol=1e-6)


def test_a_cube_casts_its_known_shadow_from_every_face():
    scans = list(Scanner(Raster(256)).scan(box()))
    assert len(FACES) == len(scans) == 20
    for scan in scans:
        assert scan.direction @ VERTICES[FACES[scan.face]].mean(axis=0) == pytest.approx(1.5115, abs=1e-4)
        assert len(scan.points) * scan.spacing**2 == pytest.approx(np.abs(scan.direction).sum(), rel=0.01)
        np.testing.assert_allclose(np.abs(scan.points).max(axis=1), 0.5, atol=1e-6)
        np.testing.assert_array_equal(scan.pose, np.eye(4))


def test_few_views_are_spread_out():
    assert all(len(set(spread_faces(count))) == count for count in range(1, 21))
    directions = np.array([scan.direction for scan in Scanner(Raster(8)).scan(box(), views=4)])
    assert np.abs(directions @ directions.T - np.eye(4)).max() < 0.5  # adjacent faces give 0.745


def test_posed_scans_are_seeded_similarities():
    model = demo_model("bottle/baby")

    def scans(seed=0, views=20):
        return {scan.face: scan for scan in Posed(Raster(32), seed).scan(model, views)}

    every, few, other = scans(), scans(views=3), scans(seed=1)
    for face, scan in few.items():
        np.testing.assert_array_equal(scan.points, every[face].points)
        np.testing.assert_array_equal(scan.pose, every[face].pose)
        assert not np.allclose(scan.direction, other[face].direction)
    scales = [np.cbrt(np.linalg.det(scan.pose)) for scan in every.values()]
    assert 0.5 <= min(scales) < 0.9 and 1.1 < max(scales) <= 2
    for scan, scale in zip(every.values(), scales):
        np.testing.assert_allclose(scan.pose[:3, :3] @ scan.pose[:3, :3].T, scale**2 * np.eye(3), atol=1e-12)
