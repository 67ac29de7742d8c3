"""A tiny run of `snakemake correspondence`."""

import os
import re
import signal
import time

import numpy as np
import pytest

import partwhole
from helpers import ROOT, body, need_learn
from partwhole.io import store
from projects import Project

need_learn()
pytestmark = pytest.mark.slow

SETTINGS = {
    "dataset": "bodies",
    "modes": ["fast"],
    "kinds": ["M"],
    "training_parts": 8,
    "validation_pairs": 4,
    "test_pairs": 2,
    "test_vertices": 1000,
    "vertices": 800,
    "points": 400,
    "eigenvectors": 64,
    "steps": 80,
    "compass_steps": 40,
    "validate_every": 20,
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("work"), methods=["data_aware"], correspondence=SETTINGS)
    (project.folder / "bodies").mkdir()
    with np.load(ROOT / "workflow/bodies/anny_5k.npz") as archive:
        chosen = (archive["subject"] < 5) & (archive["pose"] < 4)
        arrays = {name: archive[name][chosen] for name in ("vertices", "subject", "pose")}
        np.savez(project.folder / "bodies/few.npz", faces=archive["faces"], **arrays)
    project.run("correspondence", "report")
    return project


def test_the_error_falls(project):
    rows = project.table("correspondence/training/softmax.csv")
    assert [row["step"] for row in rows] == ["0", "20", "40", "60", "80"]
    assert float(rows[-1]["loss"]) < float(rows[1]["loss"])
    assert float(rows[-1]["validation_error"]) < 0.7 * float(rows[0]["validation_error"])


def test_both_layers_are_scored_and_reported(project):
    rows = project.table("correspondence/metrics.csv")
    assert [(row["run"], row["pairs"]) for row in rows] == [("softmax", "2"), ("functional_map", "2")]
    assert float(rows[0]["error"]) < 15 and float(rows[1]["error"]) < 60  # a random map's
    page = (project.results / "report.html").read_text("utf-8")
    assert "Error against the area that the part lacks" in page and 'id="correspondence"' in page
    assert project.run("correspondence", "report") == set()


def test_training_shapes_are_stored_without_their_truth(project):
    records = [store.read(file) for file in (project.results / "cache/correspondence/sampled").iterdir()]
    assert sorted("0/truth" in record for record in records) == [False] * 6 + [True] * 2


def test_the_weights_serve_match(project):
    found = partwhole.match(body(0, 0), body(0, 0), project.results / "correspondence/weights/softmax.h5")
    assert np.median(np.linalg.norm(body(0, 0).vertices[found] - body(0, 0).vertices, axis=1)) < 0.03


def test_a_killed_training_resumes_and_ends_as_an_unbroken_one(project):
    weights = project.results / "correspondence/weights/softmax.h5"
    unbroken = store.read(weights)
    weights.unlink()
    arguments = "weights", "-c1"  # one thread, as the unbroken training had
    log = project.results / "logs/correspondence/training/softmax.log"
    log.unlink()
    process = project.start(*arguments, start_new_session=True)
    while process.poll() is None and not (log.exists() and "step 40" in log.read_text()):
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert not weights.exists()
    project.run(*arguments)
    assert "resuming at step" in log.read_text()
    if not pytest.importorskip("torch").cuda.is_available():  # a GPU's sums vary from run to run
        np.testing.assert_equal(store.read(weights), unbroken)


@pytest.mark.parametrize(("target", "threads"), [("weights", ["4"] * 2), ("correspondence", ["2"] * 3)])
def test_training_leaves_no_core_idle(project, target, threads):
    plan = project.start(target, "-c4", "--dry-run", "--forceall", "--quiet", "host").communicate()[0]
    assert re.findall(r"^ +threads: (\d+)", plan, re.MULTILINE) == threads


def test_a_missing_data_set_is_named(project):
    messages = project.fail("correspondence", "--config", "correspondence={dataset: nowhere}")
    assert "nowhere: no such folder" in messages and "Traceback" not in messages


def test_the_bundled_bodies_do_not_replace_another_data_sets_weights(project):
    (project.folder / "bare.yaml").write_text("results: my results")
    messages = project.fail("weights", "--configfile", "bare.yaml")
    assert f"holds the results of {project.folder / 'bodies'}" in messages
