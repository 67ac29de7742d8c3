import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import ROOT, box, demo_model, edge_uses, shared, sphere
from partwhole.geometry.points.neighbours import nearest_neighbours
from partwhole.geometry.points.normals import estimate_normals
from partwhole.scanning.holes import fill_triangular_holes
from partwhole.scanning.raycast import Posed, Raster, Scanner
from partwhole.scanning.triangulate import Triangulator

UP = np.array([0.0, 0.0, 1.0])


def demo_cases():
    found = [dict(np.load(path)) for path in sorted(ROOT.glob("tests/pcl/gp3_*.npz"))]
    assert len(found) == 12
    return found


def larger_cases():
    """In the form of tests/pcl/README.md."""
    found = [dict(np.load(path)) for path in sorted(shared("reference/pcl/cases").glob("gp3_*.npz"))]
    assert len(found) == 24
    for case in found:
        in_order = [case["area"], len(case["triangles"]), case["boundary_edges"]]
        shuffled = [case[f"shuffled_{name}"] for name in ("area", "triangles", "boundary_edges")]
        case.update(
            direction=case["frame"][3], spacing=2 / 256, sizes=np.column_stack([in_order, shuffled]).T
        )
    return found


@pytest.mark.parametrize("cases", [demo_cases, larger_cases])
def test_normals_match_pcl(cases):
    for case in cases():
        points = case["points"].astype(float)
        normals = estimate_normals(points, nearest_neighbours(points, 20, case["direction"]))
        assert np.mean(np.abs((normals * case["normals"]).sum(axis=1)) > np.cos(np.radians(0.1))) >= 0.99


@pytest.mark.parametrize("cases", [demo_cases, larger_cases])
def test_triangulation_is_within_pcls_own_spread(cases):
    deviations = []
    for number, case in enumerate(cases()):
        mesh = Triangulator(fill_holes=False).triangulate(case["points"], case["direction"], case["spacing"])
        ours = np.array([mesh.area(), len(mesh.faces), (edge_uses(mesh.faces) == 1).sum()])
        theirs, shuffled = case["sizes"][0], case["sizes"][1:]
        spread = np.abs(shuffled / theirs - 1).max(axis=0)
        deviations.append(np.abs(ours / theirs - 1))
        assert (deviations[-1] <= np.maximum([0.03, 0.02, 0.15], 2 * spread)).all(), number
    assert (np.mean(deviations, axis=0) <= [0.03, 0.01, 0.08]).all()


def test_faces_point_towards_the_scanner():
    for scan in Posed(Raster(128)).scan(demo_model("quadruped/dog"), views=5):
        mesh = Triangulator().triangulate(scan.points, scan.direction, scan.spacing)
        assert len(mesh.faces) > len(mesh.vertices)
        assert (mesh.area_vectors() @ scan.direction >= -1e-15).all()
        assert len(np.unique(np.sort(mesh.faces), axis=0)) == len(mesh.faces)


def test_scattered_points_on_a_plane_are_tiled_once(rng):
    grid = np.mgrid[:40, :40, :1].reshape(3, -1).T
    points = grid + rng.uniform(-0.15, 0.15, grid.shape) * [1, 1, 0]
    mesh = Triangulator().triangulate(points, UP, 1)
    assert mesh.area() == pytest.approx(39**2, rel=0.01)
    # Where two fronts meet, the algorithm may rarely fold a triangle over, as it does in PCL.
    assert np.mean(edge_uses(mesh.faces) > 2) < 0.001


def test_a_closed_surface_is_meshed_all_round():
    # Only an advancing front does this; no grid or planar Delaunay triangulation can.
    ball = sphere()
    mesh = Triangulator().triangulate(ball.vertices, UP, 0.04)
    assert mesh.area() == pytest.approx(ball.area(), rel=0.01)


def test_a_step_is_not_bridged():
    points = np.mgrid[:20, :20, :1].reshape(3, -1).T.astype(float)
    points[points[:, 0] >= 10, 2] = 6
    assert Triangulator().triangulate(points, UP, 1).area() == pytest.approx(2 * 9 * 19)


def test_a_sphere_shows_only_what_mu_can_reach():
    # Surface tilted past acos(1 / 2.5) would give 0.3; chains of nearer points reach a little farther.
    ball = sphere(subdivisions=5)
    scan = next(Scanner(Raster(256)).scan(ball))
    assert (
        0.3
        < Triangulator().triangulate(scan.points, scan.direction, scan.spacing).area() / ball.area()
        < 0.45
    )


@given(st.integers(0, 200), st.sampled_from([(1, 1, 1), (1, 1, 0), (1, 0, 0), (0, 0, 0)]), st.integers(0, 3))
def test_any_points_give_a_valid_mesh(size, scales, decimals):
    points = np.random.default_rng(size).normal(size=(size, 3)).round(decimals) * scales
    mesh = Triangulator().triangulate(points, UP, 0.3)
    assert len(mesh.vertices) == size
    assert ((mesh.faces >= 0) & (mesh.faces < size)).all()
    assert (np.diff(np.sort(mesh.faces)) > 0).all()


def test_only_triangular_holes_are_filled():
    def filled(faces):
        return sorted(np.sort(fill_triangular_holes(np.ascontiguousarray(faces), 200)).tolist())

    ball = sphere(subdivisions=2).faces
    whole = sorted(np.sort(ball).tolist())
    assert filled(np.delete(ball, [0, 100, 200], axis=0)) == whole
    assert filled(np.vstack([ball, ball[:5, ::-1]])) == whole
    assert len(filled(ball[:1])) == 1
    cube = box()
    assert len(filled(cube.faces[cube.area_vectors()[:, 2] <= 0])) == 10
