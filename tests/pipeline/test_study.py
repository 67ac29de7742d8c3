"""What a researcher sees of a run, and what it leaves in the results folder."""

import os
import re
import subprocess
import sys

import pytest

from helpers import ROOT
from partwhole.pipeline.runner.workers import ONE_THREAD
from projects import TABLES, Project

CONFIG = {"methods": ["data_aware"], "views": 2}
BARE = "--configfile", "bare.yaml"


@pytest.fixture
def fresh(tmp_path):
    return Project.create(tmp_path, **CONFIG)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("work"), **CONFIG)
    (project.folder / "bare.yaml").write_text("results: my results")
    project.run("all", "data_aware")
    return project


def present(project):
    names = [*TABLES, "report.html", "report_files", "methods/data_aware/metrics.csv"]
    return {name for name in names if (project.results / name).exists()}


def test_a_run_prints_progress_the_leaderboard_and_the_reports_path(project):
    lines = project.messages.splitlines()
    best = max((row for row in project.table() if row["rules"] == "paper"), key=lambda row: float(row["MAP"]))
    assert len(lines) < 70 and lines[-1] == "Report: my results/report.html"
    assert "(100%) done" in project.messages
    assert re.search(rf"paper +data_aware +{best['run']} +{float(best['MAP']):.3f}", project.messages)
    assert project.run() == set() and "Leaderboard" in project.messages


def test_every_job_has_a_log(project):
    logs = list((project.results / "logs").rglob("*.log"))
    assert len(logs) > len(list((project.results / "cache").rglob("*.h5")))
    assert all("CPU seconds" in log.read_text() for log in logs)


def test_a_bare_run_keeps_another_data_sets_results(project):
    before = project.table()
    messages = project.fail(*BARE)
    assert f"holds the results of {project.models}" in messages and "results=ANOTHER_FOLDER" in messages
    assert project.table() == before and "Traceback" not in messages


@pytest.mark.slow
def test_results_that_do_not_record_their_data_set_are_kept_too_unless_the_demo_is_asked_for(project):
    (project.results / "cache/datasets.json").unlink()
    assert "holds the results of another data set" in project.fail(*BARE)
    project.run(*BARE, "--dry-run", "--config", "dataset=workflow/demo")


def test_a_dry_run_writes_nothing(fresh):
    fresh.run("--dry-run")
    assert not fresh.results.exists() and not (fresh.folder / ".snakemake/partwhole").exists()


@pytest.mark.slow
def test_no_table_outlives_its_settings(fresh):
    fresh.run("all", "data_aware")
    everything = present(fresh)
    fresh.run("--dry-run", "--config", "views=1")
    fresh.run("sbr_2d3d", "export")
    assert present(fresh) == everything  # nothing that they rest on has changed

    fresh.run("metrics", "--config", "methods=[data_aware, sbr_2d3d]")
    assert present(fresh) == everything - {"report.html", "report_files"} and "report.html" in fresh.messages
    fresh.run()
    assert not (fresh.results / "fusion/paper_sweep.csv").exists()
    assert not (fresh.results / "methods/sbr_2d3d/metrics.csv").exists()

    fresh.run("raycast", "--config", "views=1")
    assert present(fresh) == set()


@pytest.mark.slow
def test_a_run_that_fails_leaves_no_table_of_the_settings_before(fresh):
    fresh.run()
    (fresh.folder / "bad.res").write_text("1 2\n")
    fresh.fail("--config", "views=1", "outside={mine: {paper: bad.res}}")
    assert present(fresh) == set()


@pytest.mark.parametrize(
    "error, advice", [("ModuleNotFoundError", 'pip install ".[open3d]"'), ("OSError", "install libegl1")]
)
def test_ransac_without_open3d_says_what_to_install_before_any_work(fresh, error, advice):
    (fresh.folder / "code").mkdir()
    (fresh.folder / "code/open3d.py").write_text(f"raise {error}('not here')")
    (complaint,) = re.findall("partwhole: .*|Traceback", fresh.fail("ransac"))
    assert advice in complaint and not fresh.results.exists()


def test_open3d_keeps_to_a_jobs_one_thread(o3d):
    code = "from partwhole.methods.ransac import load_open3d; print(load_open3d().utility.get_max_threads())"
    assert (
        int(subprocess.check_output([sys.executable, "-c", code], env=os.environ | ONE_THREAD, cwd=ROOT)) == 1
    )
