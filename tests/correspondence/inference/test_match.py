"""`partwhole match`, with the bundled weights, on a body and a pose that they were not trained on."""

import sys

import numpy as np
import pytest

import partwhole
from helpers import FILES, body, command, need_learn
from partwhole.geometry.frames import random_rotation
from partwhole.geometry.mesh.geodesics import distances_from, keep_vertices, pieces
from partwhole.geometry.mesh.refine import split_long_edges
from partwhole.io import store
from partwhole.io.formats import ply
from partwhole.scanning.parts import punch_holes
from partwhole.shapes.shape import Shape

need_learn()
pytestmark = pytest.mark.slow

WHOLE = body(6, 0)
PART, UNDER = punch_holes(body(7, 5), 4, 0.16, np.random.default_rng(0))


def error(found, under=UNDER):
    """x 100, at every tenth vertex. A random map has about 60."""
    return 100 * np.mean(distances_from(WHOLE, under[::10])[np.arange(len(under[::10])), found[::10]])


@pytest.fixture(scope="module")
def plain():
    return partwhole.match(WHOLE, PART, fast=True)


def test_the_command_writes_what_python_returns(plain, tmp_path):
    ply.write(tmp_path / "whole.ply", WHOLE)
    ply.write(tmp_path / "part.ply", PART)
    result = command(
        "match", tmp_path / "whole.ply", tmp_path / "part.ply", "-o", tmp_path / "map.txt", "--fast"
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    np.testing.assert_array_equal(np.loadtxt(tmp_path / "map.txt", int), plain)
    assert plain.shape == UNDER.shape and error(plain) < 4


def test_any_pose_and_any_shared_units(rng):
    whole, part = (
        Shape(1000 * mesh.vertices @ random_rotation(rng).T + rng.normal(0, 1e7, 3), mesh.faces)
        for mesh in (WHOLE, PART)
    )
    assert error(partwhole.match(whole, part)) < 4


def test_triangle_soup_wound_inwards_keeps_the_files_own_vertex_order(plain):
    corners = [mesh.faces[:, ::-1].ravel() for mesh in (WHOLE, PART)]
    whole, part = (
        (mesh.vertices[each], np.arange(len(each)).reshape(-1, 3))
        for mesh, each in zip((WHOLE, PART), corners)
    )
    found = corners[0][partwhole.match(whole, part, fast=True)]
    assert error(found, UNDER[corners[1]]) == pytest.approx(error(plain), abs=0.5)


def test_unused_vertices_get_a_line_but_are_never_an_answer(plain):
    whole, part = ((np.vstack([[np.nan] * 3, mesh.vertices]), mesh.faces + 1) for mesh in (WHOLE, PART))
    found = partwhole.match(whole, part, fast=True)
    assert found.min() > 0
    np.testing.assert_array_equal(found[1:] - 1, plain)


def test_fine_meshes_use_their_fine_vertices():
    whole, part = split_long_edges(WHOLE, 50_000), split_long_edges(PART, 30_000)
    found = partwhole.match(whole, part, fast=True)
    assert len(np.unique(found)) > 10_000
    assert np.linalg.norm(whole.vertices[found[: len(UNDER)]] - WHOLE.vertices[UNDER], axis=1).mean() < 0.04


def test_a_part_in_pieces():
    posed = body(7, 5)
    part, under = keep_vertices(posed, np.abs(posed.vertices[:, 1] + 0.3) > 0.03)
    assert pieces(part).max() >= 2
    assert error(partwhole.match(WHOLE, part), under) < 6


@pytest.mark.parametrize(
    "part, cause",
    [
        (FILES / "points.xyz", "points.xyz: holds only points"),
        ((PART.vertices * 1000, PART.faces), "same units"),
        ((PART.vertices / 100, PART.faces), "same units"),
        ((np.zeros((3, 3)), [[0, 1, 2]]), "no area"),
    ],
)
def test_bad_parts_are_refused(part, cause):
    with pytest.raises(partwhole.InputError, match=cause):
        partwhole.match(WHOLE, part, fast=True)


def test_the_coarsest_meshes_get_an_answer():
    cube = partwhole.inspect(FILES / "plain.off")
    found = partwhole.match(FILES / "plain.off", ([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]]))
    assert len(found) == 3 and 0 <= found.min() <= found.max() < cube["points"]


def test_other_files_are_not_taken_for_weights(tmp_path):
    store.write(tmp_path / "other.h5", {"a": 1})
    for weights, cause in (
        (tmp_path / "other.h5", "not weights"),
        (FILES / "plain.ply", "not a partwhole file"),
    ):
        with pytest.raises(partwhole.InputError, match=cause):
            partwhole.match(WHOLE, PART, weights)


def test_the_map_never_replaces_an_input(tmp_path):
    ply.write(tmp_path / "part.ply", PART)
    result = command("match", FILES / "plain.off", tmp_path / "part.ply", "-o", tmp_path / "part.ply")
    assert result.returncode == 1 and "is an input" in result.stderr


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(partwhole.InputError, match=r'pip install "\.\[learn\]"'):
        partwhole.match(WHOLE, PART)
