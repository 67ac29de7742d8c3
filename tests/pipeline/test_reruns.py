"""A change redoes what depends on it, and nothing else."""

import os
import shutil
from collections import Counter

import pytest

from helpers import ROOT, assert_same_matrices
from projects import Project

pytestmark = pytest.mark.slow

METHODS = ["sqfd", "data_aware"]
# Folders of the cache, with how many files each has for four models
SCANS = {"models": 4, "rays/paper": 4, "meshes/paper": 4}


def described(*names, models=4):
    return {f"{kind}/{name}": models for name in names for kind in ("targets", "queries/paper")}


def compared(*methods):
    return {"fits/all": len(methods), "scores/paper": len(methods)} | {
        f"distances/paper/{name}": 1 for name in methods
    }


def cached(written):
    return dict(
        Counter(
            path.removeprefix("cache/").rpartition("/")[0] for path in written if path.startswith("cache/")
        )
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("work"), methods=METHODS)
    shutil.copytree(ROOT / "workflow/partwhole", project.folder / "code/partwhole")
    assert cached(project.run("sqfd")) == SCANS | described("keypoints", "signatures") | compared("sqfd")
    assert cached(project.run("metrics")) == described("parts") | compared("data_aware")
    return project


@pytest.fixture
def settled(project):
    project.run("metrics")
    return project


@pytest.mark.parametrize(
    "setting, expected",
    [
        ("sqfd={alpha: 2}", compared("sqfd")),
        ("data_aware={min_size: 5}", described("parts") | compared("data_aware")),
        ("bof={sc_words: 7}", {}),
        (
            "scan={mu: 2}",
            {"meshes/paper": 4, "scores/paper": 2}
            | {f"queries/paper/{name}": 4 for name in ("keypoints", "signatures", "parts")}
            | {f"distances/paper/{name}": 1 for name in METHODS},
        ),
    ],
)
def test_a_setting(settled, setting, expected):
    assert cached(settled.run("metrics", "--config", setting)) == expected


def test_library_code(settled):
    source = settled.folder / "code/partwhole/descriptors/desire.py"
    source.write_text(source.read_text().replace('"""', '"""Reworded. ', 1) + "# a comment\n")
    assert settled.run("metrics") == set()
    source.write_text(source.read_text() + "UNUSED = 1\n")
    assert cached(settled.run("metrics")) == described("parts") | compared("data_aware")


def test_one_step_of_a_module(settled):
    source = settled.folder / "code/partwhole/pipeline/steps/methods.py"
    source.write_text(source.read_text().replace("parts = [Matrices", "parts = _ = [Matrices"))
    assert cached(settled.run("metrics")) == {"scores/paper": 2}


def test_adding_replacing_and_removing_a_mesh(settled):
    one = (
        dict.fromkeys(SCANS, 1) | described("keypoints", "signatures", "parts", models=1) | compared(*METHODS)
    )
    settled.add("chaises é/new.ply", "chair/antique")
    assert cached(settled.run("metrics")) == one
    settled.add("chaises é/new.ply", "bottle/baby")
    os.utime(settled.models / "chaises é/new.ply", (0, 0))  # older than the file that it replaces
    assert cached(settled.run("metrics")) == one
    (settled.models / "chaises é/new.ply").unlink()
    assert cached(settled.run("metrics")) == compared(*METHODS)


def test_a_label_redoes_only_the_scores(settled):
    meshes = sorted(path.relative_to(settled.models) for path in settled.models.glob("*/*.ply"))
    (settled.models / "labels.csv").write_text(
        "path,class\n" + "".join(f"{mesh},same\n" for mesh in meshes), "utf-8"
    )
    assert cached(settled.run("metrics")) == {"scores/paper": 2}
    (settled.models / "labels.csv").unlink()


@pytest.mark.parametrize("lose_records", [False, True])
def test_another_data_set_with_the_same_names(settled, tmp_path, lose_records):
    other = Project.create(tmp_path, methods=METHODS)
    other.add("chaises é/same name.ply", "bottle/baby")
    other.run("metrics", "--cores", "1", "--scheduler", "ilp")  # another order of jobs, too
    if lose_records:
        shutil.rmtree(settled.folder / ".snakemake")
    settled.run("metrics", "--config", f"dataset={other.models}")
    assert assert_same_matrices(settled.results, other.results) == 5


def test_a_method_from_another_package(tmp_path):
    project = Project.create(tmp_path, methods=["d2"], d2={"bins": 32})
    (tmp_path / "code/d2-1.dist-info").mkdir(parents=True)
    (tmp_path / "code/d2-1.dist-info/METADATA").write_text("Name: d2\nVersion: 1\n")
    (tmp_path / "code/d2-1.dist-info/entry_points.txt").write_text("[partwhole.methods]\nd2 = d2_method:D2\n")
    source = shutil.copy(ROOT / "examples/plugin/d2_method.py", tmp_path / "code/d2_method.py")
    project.run("metrics")
    assert (project.table()[0]["method"], project.table()[0]["run"]) == ("d2", "l1")
    source.write_text(source.read_text().replace("20_000", "10_000"))
    assert cached(project.run("metrics")) == described("d2_histogram") | compared("d2")
