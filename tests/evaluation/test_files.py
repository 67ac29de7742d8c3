import unicodedata

import numpy as np
import pytest

from partwhole import InputError
from partwhole.evaluation.labels import read_labels
from partwhole.evaluation.named import Axis
from partwhole.evaluation.track import read_matrix, read_truth

MESHES = ["a/m1.off", "a/café, 2.off", "b/D003.off"]
CLA = "PSB 1\n2 3\n\nx 0 2\n1\n3\n\ny 0 1\n2\n"


def test_labels_csv_wins_over_cla_which_wins_over_folders(tmp_path):
    assert read_labels(tmp_path, MESHES) == ["a", "a", "b"]
    (tmp_path / "classes.cla").write_text(CLA)
    assert read_labels(tmp_path, MESHES) == ["x", "y", "x"]
    (tmp_path / "labels.csv").write_text('path,class\na/m1.off,p\n"a/café, 2.off",q\nb/D003.off,q\n', "utf-8")
    assert read_labels(tmp_path, MESHES) == ["p", "q", "q"]


def test_labels_from_a_spreadsheet(tmp_path):
    text = (
        "\ufeffMy models;\r\n\r\nClass; Path\r\np ;.\\a\\m1.off\r\n;\r\nq;a/café, 2.off\r\nq;b/D003.off\r\n"
    )
    (tmp_path / "Labels.CSV").write_bytes(unicodedata.normalize("NFD", text).encode())
    assert read_labels(tmp_path, MESHES) == ["p", "q", "q"]


@pytest.mark.parametrize(
    "name, text, meshes, cause",
    [
        ("notes.txt", "", ["loose.off"], "loose.off: has no class"),
        ("labels.csv", "path,class\na/m1.off,p\n", MESHES, "no class for a/café"),
        ("labels.csv", "path,class\ngone.off,p\n", MESHES, "'gone.off' names no mesh"),
        ("labels.csv", "path,class\na/m1.off,p\na/m1.off,q\n", MESHES, "both p and q"),
        ("labels.csv", "path,class\na/m1.off,Cup\nb/D003.off,cup\n", MESHES, "spell them alike"),
        ("labels.csv", "file,label\n", MESHES, "header row"),
        ("a.cla", CLA, [*MESHES, "b/m1.off"], "a/m1.off and b/m1.off"),
        ("a.cla", CLA[:-2], MESHES, "promises 1 ids"),
    ],
)
def test_unclear_labels_are_refused(tmp_path, name, text, meshes, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_labels(tmp_path, meshes)


@pytest.mark.parametrize(
    "text", ["0.5 2 \n3 4 \n", "0.5,2\r\n3,4", "a;b\n0,5;2\n3;4\n", "0,5\t2\n\n3\t4e0\n"]
)
def test_matrices_as_people_save_them(tmp_path, text):
    (tmp_path / "m.res").write_bytes(text.encode())
    assert read_matrix(tmp_path / "m.res", Axis(2), Axis(2)).tolist() == [[0.5, 2], [3, 4]]


def test_ragged_and_pickled_matrices_are_refused(tmp_path):
    (tmp_path / "m.res").write_text("1 2\n3\n")
    np.save(tmp_path / "m.npy", np.array([{}]), allow_pickle=True)
    with pytest.raises(InputError, match="row 2 has 1 values"):
        read_matrix(tmp_path / "m.res", Axis(2), Axis(2))
    with pytest.raises(InputError, match="pickle"):
        read_matrix(tmp_path / "m.npy", Axis(2), Axis(2))


@pytest.mark.parametrize(
    "queries, sources, cause",
    [
        ("y 0 1\n0\nx 0 1\n1", "2 0 1", "another order"),
        ("x 0 1\n1\ny 0 1\n2", "2 0 1", "0 is missing"),
        ("x 0 1\n0\ny 0 1\n1", "2 1 2", "from 0 to 1"),
        ("x 0 1\n0\ny 0 1\n1", "2 1", "holds 1 values"),
    ],
)
def test_track_files_that_disagree_are_refused(tmp_path, queries, sources, cause):
    (tmp_path / "t.cla").write_text("PSB 1\n2 2\nx 0 1\n0\ny 0 1\n1")
    (tmp_path / "q.cla").write_text(f"PSB 1\n2 2\n{queries}")
    (tmp_path / "s.txt").write_text(sources)
    with pytest.raises(InputError, match=cause):
        read_truth(tmp_path / "t.cla", tmp_path / "q.cla", sources=tmp_path / "s.txt")
