import shutil
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import partwhole
from helpers import DEMO, command, demo_model, need, need_learn
from partwhole import InputError, Shape
from partwhole.recognition.dinov2 import dinov2_features, shaded_views
from partwhole.scanning.raycast import Posed, Raster

need_learn()
pytestmark = pytest.mark.slow
NAMES = ["quadruped/horse1", "quadruped/horse2", "chair/antique", "chair/kitchen", "biped/man1", "biped/man2"]


@pytest.fixture(scope="module")
def features():
    try:
        return [dinov2_features(demo_model(name)) for name in NAMES]
    except InputError as error:
        need(False, f"the model hub ({error})")


@pytest.mark.parametrize("name", NAMES[::2])
def test_each_view_shows_all_of_the_model_and_little_else(name):
    for drawn in shaded_views(demo_model(name)) < 1:
        rows, columns = np.nonzero(drawn)
        assert drawn.sum() == drawn[1:-1, 1:-1].sum()
        assert max(np.ptp(rows), np.ptp(columns)) > 0.85 * len(drawn)


def test_models_look_most_like_their_own_class(features):
    likeness = np.einsum("avd,bwd->abvw", features, features).max(axis=3).mean(axis=2)
    np.testing.assert_allclose(np.diag(likeness), 1, atol=1e-5)
    assert list(np.argsort(likeness)[:, -2]) == [1, 0, 3, 2, 5, 4]


def test_pose_size_and_winding_only_reorder_the_features(features):
    model = demo_model(NAMES[0])
    for turn in Rotation.random(3, random_state=0):
        moved = Shape(40 * turn.apply(model.vertices) + 7, model.faces[:, ::-1])
        assert (dinov2_features(moved) @ features[0].T).max(axis=1).min() > 0.99


def test_an_update_keeps_dinov2_and_a_search_needs_no_pytorch(features, tmp_path):
    (tmp_path / "models").mkdir()
    for dinov2, names in ((True, NAMES[1:4]), (None, NAMES[4:])):
        for name in names:
            shutil.copy(DEMO / f"{name}.ply", tmp_path / "models")
        partwhole.index(tmp_path / "models", tmp_path / "a.h5", dinov2=dinov2)
    assert "dinov2" in partwhole.Library(tmp_path / "a.h5").method.runs()
    np.save(tmp_path / "scan.npy", next(Posed(Raster(256)).scan(demo_model("biped/man1"))).points)
    code = """
import sys, numpy, partwhole
print(*(match.model for match in partwhole.search("a.h5", numpy.load("scan.npy"), k=2).matches))
print({"torch", "transformers"} & set(sys.modules) or "neither")
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert printed.split() == ["man1.ply", "man2.ply", "neither"]


def test_without_the_network_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    done = command("index", DEMO / "bottle", "-o", tmp_path / "out/a.h5", "--dinov2")
    assert done.returncode == 1 and "cannot load facebook/dinov2-small" in done.stderr
    assert "Traceback" not in done.stderr and not list(tmp_path.glob("out/*"))
