import lzma
import shutil
from pathlib import Path

import numpy as np
import pytest

import partwhole
from helpers import DEMO, ROOT, need_learn
from partwhole.evaluation.measures import Truth, average, score_queries
from partwhole.io import store
from partwhole.io.read import read_shape

HERE = Path(__file__).parent
ANSWERS = np.load(HERE / "answers.npz")


@pytest.fixture
def library(tmp_path):
    (tmp_path / "library.h5").write_bytes(lzma.decompress((HERE / "library.h5.xz").read_bytes()))
    return tmp_path / "library.h5"


def test_a_library_gives_its_answer(library):
    first, second = partwhole.search(library, ANSWERS["scan"]).matches
    assert (first.model, first.verified, second.model, second.verified) == (
        "dog.ply",
        True,
        "kitchen.ply",
        False,
    )
    np.testing.assert_allclose(
        first.transform, ANSWERS["transform"], atol=0.005 * np.abs(first.transform).max()
    )


def test_a_matrix_gives_its_measures():
    truth = store.read(HERE / "truth.h5")
    facts = Truth(truth["target_classes"], truth["query_classes"], truth["sources"])
    means = average(score_queries(store.read(HERE / "matrix.h5")["distances/gallery"], facts))
    assert [means[name] for name in ("NN", "MAP", "MQR")] == pytest.approx(
        [0.998333, 0.995864, 1.01333], abs=1e-5
    )


def test_weights_give_their_map():
    need_learn()
    whole, part = (ROOT / f"examples/match/{name}.ply" for name in ("whole", "part"))
    found = partwhole.match(whole, part, HERE / "weights.h5", fast=True)
    vertices = read_shape(whole).vertices
    gaps = np.linalg.norm(vertices[found] - vertices[ANSWERS["map"]], axis=1)
    assert gaps.mean() < 0.005 * np.ptp(vertices, axis=0).max()  # processors round differently


def test_index_upgrades_a_library(library, tmp_path):
    (tmp_path / "models").mkdir()
    for name in ("quadruped/dog.ply", "chair/kitchen.ply"):
        shutil.copy(DEMO / name, tmp_path / "models")
    assert partwhole.Library(library).version == 1
    assert partwhole.index(tmp_path / "models", library).changed == ["dog.ply", "kitchen.ply"]
    assert partwhole.Library(library).version == 2
    assert partwhole.search(library, ANSWERS["scan"]).verdict == "verified"
