import numpy as np
import pytest
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from helpers import ROOT, body, grid
from partwhole import InputError
from partwhole.correspondence.datasets.benchmark import shapes_of
from partwhole.correspondence.datasets.layouts import find_members
from partwhole.correspondence.datasets.parts import Cutter
from partwhole.correspondence.model.wormhole import wormhole_mask
from partwhole.evaluation.geodesic import correct_shares, geodesic_errors
from partwhole.geometry.mesh.geodesics import (
    boundary_vertices,
    distances_from,
    edge_graph,
    keep_vertices,
    pieces,
)
from partwhole.scanning.parts import punch_holes


def test_holes_take_all_within_their_radius_and_leave_one_piece():
    whole = body(0, 0)
    part, under = punch_holes(whole, 4, 0.16, np.random.default_rng(3))
    centres = np.random.default_rng(3).choice(5000, 4)
    assert 0.16 < distances_from(whole, centres)[:, under].min() < 0.17
    assert pieces(part).max() == 0
    np.testing.assert_array_equal(part.vertices, whole.vertices[under])


@pytest.mark.parametrize("kind, published", [("M", 0.68), ("H", 0.61)])
def test_holed_bodies_keep_about_as_much_area_as_pfausts(kind, published, rng):
    whole = body(0, 0)
    assert np.mean([Cutter().part(whole, kind, rng)[0].area() for _ in range(30)]) == pytest.approx(
        published, abs=0.08
    )


def test_holes_that_leave_nothing_are_refused(rng):
    with pytest.raises(InputError, match="no part of the kind M"):
        Cutter(m_radius=5).part(grid(10), "M", rng)


def test_truth_follows_a_shape_through_remeshing_and_every_kind_of_part():
    member = next(each for each in find_members(ROOT / "workflow/bodies") if each.name == "anny_5k/87")
    whole, *parts = shapes_of(member, ["M", "H", "cut", "scan"], Cutter(), 3000, 0)
    assert whole.mesh.area() == pytest.approx(1) and 2900 < len(whole.mesh.vertices) <= 3000
    original = body(8, 7).vertices
    offsets = whole.mesh.vertices[whole.truth[:, 1]] - original
    assert np.linalg.norm(offsets - offsets.mean(axis=0), axis=1).mean() < 0.015
    for part in parts:
        on_whole = whole.mesh.vertices[whole.truth[part.truth[:, 0], 1]]
        gaps = np.linalg.norm(part.mesh.vertices[part.truth[:, 1]] - on_whole, axis=1)
        assert len(gaps) > 500 and gaps.max() <= (0.025 if part.kind == "scan" else 0)


def test_the_wormhole_mask_is_the_shortest_path_with_straight_shortcuts():
    whole = grid(15)
    part, kept = keep_vertices(whole, np.linalg.norm(whole.vertices - [0.5, 0.5, 0], axis=1) > 0.25)
    distances, rim = distances_from(part), boundary_vertices(part)
    mask = wormhole_mask(distances, distances[:, rim], part.vertices[rim])
    graph = edge_graph(part).toarray()
    graph[np.ix_(rim, rim)] = cdist(part.vertices[rim], part.vertices[rim])
    apart = ~np.eye(len(kept), dtype=bool)
    np.testing.assert_allclose((mask * distances)[apart], dijkstra(graph)[apart], atol=1e-5)
    # Every distance that it trusts is the whole's, and the hole did change others.
    changed = distances > distances_from(whole, kept)[:, kept] + 1e-6
    assert changed.any() and (mask[changed] < 1).all()


def test_the_mask_trusts_a_closed_shape_and_nothing_between_pieces():
    distances = np.array([[0, 1, np.inf], [1, 0, np.inf], [np.inf, np.inf, 0]])
    np.testing.assert_array_equal(wormhole_mask(distances, np.empty((3, 0)), np.empty((0, 3))), distances < 2)


def test_errors_and_pck():
    distances = np.abs(np.arange(4)[:, None] - np.arange(4)) / 8
    of_whole, of_part = np.array([[0, 3], [1, 0], [2, 1]]), np.array([[0, 1], [2, 0]])
    errors = geodesic_errors(distances, of_whole, of_part, found=np.array([1, 1]))
    np.testing.assert_array_equal(errors, [0.25, 0])
    np.testing.assert_array_equal(correct_shares(errors)[[0, 24, 25, 100]], [0.5, 0.5, 1, 1])
