import numpy as np
import pytest

from helpers import ROOT, sphere
from partwhole import InputError
from partwhole.correspondence.datasets.benchmark import shapes_of
from partwhole.correspondence.datasets.layouts import find_members
from partwhole.correspondence.datasets.parts import Cutter
from partwhole.geometry.mesh.geodesics import keep_vertices
from partwhole.io.formats import off
from partwhole.shapes.shape import Shape

BALL = sphere(3.0, 2)


def save(path, numbers, form="%d"):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, numbers, form)


def shapes(member):
    return list(shapes_of(member, ["cut"], Cutter(), 500, 0))


def names(members, split, role):
    return [member.name for member in members if member.split == split and getattr(member, role)]


def test_the_bundled_test_bodies_and_poses_are_in_no_other_split():
    members = find_members(ROOT / "workflow/bodies")
    assert names(members, "test", "is_whole") == ["anny_5k/80", "anny_5k/90"]
    assert names(members, "test", "is_posed") == [f"anny_5k/{n}" for n in (87, 88, 89, 97, 98, 99)]
    others = [each.index for each in members if each.split != "test" and each.name.startswith("anny")]
    assert max(others) < 80 and max(index % 10 for index in others) < 7


def test_poses_are_split_in_the_order_of_their_numbers(tmp_path):
    for name in [*(f"cat{n}" for n in range(11)), "wolf0", "wolf1", "wolf2"]:
        off.write(tmp_path / f"off/{name}.off", BALL)
    members = find_members(tmp_path)
    assert names(members, "training", "is_posed") == ["cat1", "cat2", "cat3", "cat4", "cat5", "wolf1"]
    assert (names(members, "validation", "is_whole"), names(members, "validation", "is_posed")) == (
        ["cat6"],
        ["cat7"],
    )
    assert names(members, "test", "is_whole") == ["cat0", "wolf0"]
    assert names(members, "test", "is_posed") == ["cat8", "cat9", "cat10", "wolf2"]


def test_pfausts_surviving_landmarks_are_recovered(tmp_path, rng):
    expected = {}
    for number in (0, 1, 70, 80, 81):
        name, whole = f"tr_reg_{number:03}", Shape(BALL.vertices * rng.uniform(1, 2, 3) + 5, BALL.faces)
        landmarks = rng.integers(len(whole.vertices), size=300)  # they repeat, as FAUST's do
        unit = Shape((whole.vertices - whole.vertices.mean(axis=0)) / whole.area() ** 0.5, whole.faces)
        part, kept = keep_vertices(unit, unit.vertices[:, 0] > -0.1)
        expected[name] = np.flatnonzero(np.isin(landmarks, kept))
        off.write(tmp_path / f"off/{name}.off", whole)
        off.write(tmp_path / f"PFAUST-M/off/{name}.off", part)
        save(tmp_path / f"corres/{name}.vts", landmarks + 1)
        save(
            tmp_path / f"PFAUST-M/corres/{name}.vts",
            np.searchsorted(kept, landmarks[expected[name]]) + 1,
            "%.18e",
        )
    members = find_members(tmp_path)
    assert [member.split for member in members] == ["training", "training", "validation", "test", "test"]
    assert (
        names(members, "test", "is_whole") == ["tr_reg_080"] and len(names(members, "test", "is_posed")) == 2
    )
    for member in members:
        whole, part = shapes(member)
        assert part.kind == "PFAUST-M"
        np.testing.assert_array_equal(part.truth[:, 0], expected[member.name])
        on_whole = whole.mesh.vertices[whole.truth[part.truth[:, 0], 1]]
        np.testing.assert_allclose(part.mesh.vertices[part.truth[:, 1]], on_whole, atol=1e-6)
    save(tmp_path / "PFAUST-M/corres/tr_reg_000.vts", [1, 2])
    with pytest.raises(InputError, match=r"tr_reg_000\.vts: lists 2 landmarks"):
        shapes(members[0])


@pytest.mark.parametrize("layout", ["contest", "ulrssm", "dpfm"])
def test_each_shrec16_layout_gives_the_same_truth(layout, tmp_path):
    part, kept = keep_vertices(BALL, BALL.vertices[:, 0] > 0)
    name, folder = "holes_cat_shape_1", tmp_path / "test"
    null, holes = {
        "contest": ("null", "holes"),
        "ulrssm": ("null/off", "holes/off"),
        "dpfm": ("shapes",) * 2,
    }[layout]
    off.write(folder / null / "cat.off", BALL)
    off.write(folder / holes / f"{name}.off", part)
    if layout == "contest":
        faces, corners = np.array([np.argwhere(BALL.faces == vertex)[0] for vertex in kept]).T
        save(
            folder / f"holes/{name}.baryc_gt",
            np.column_stack([faces + 1, 0.1 + 0.7 * np.eye(3)[corners]]),
            "%g",
        )
    elif layout == "ulrssm":
        save(folder / f"holes/corres/{name}.vts", kept + 1)
    else:
        save(folder / f"maps/{name}_cat.map", kept)
    (member,) = find_members(tmp_path)
    whole, read = shapes(member)
    assert (member.split, read.kind) == ("test", "holes")
    assert read.mesh.area() == pytest.approx(part.area() / BALL.area())  # it keeps its whole's scale
    np.testing.assert_array_equal(whole.truth[read.truth[:, 0], 1], kept)
    np.testing.assert_array_equal(read.truth[:, 1], np.arange(len(kept)))


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"\xef\xbb\xbf1\r\n2\r\n\r\n", None),
        (b"0\n1\n", "must be from 1 to 162"),
        (b"1\n2.5\n", "whole number"),
        (b"", "no row"),
    ],
)
def test_landmarks_as_people_save_them(content, cause, tmp_path):
    off.write(tmp_path / "off/a0.off", BALL)
    (tmp_path / "corres").mkdir()
    (tmp_path / "corres/a0.vts").write_bytes(content)
    (member,) = find_members(tmp_path)
    if cause:
        with pytest.raises(InputError, match=rf"a0\.vts: .*{cause}"):
            shapes(member)
    else:
        np.testing.assert_array_equal(shapes(member)[0].truth, [[0, 0], [1, 1]])


def test_an_archive_is_never_unpickled(tmp_path):
    np.savez(tmp_path / "shapes.npz", vertices=np.array([{}], object), faces=BALL.faces)
    with pytest.raises(InputError, match="not an archive of plain arrays"):
        find_members(tmp_path)
