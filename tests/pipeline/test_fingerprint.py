"""Which edits and upgrades change a job."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from helpers import ROOT

JOBS = """
import json
from partwhole.methods.registry import build_method
from partwhole.pipeline.runner.jobs import job
def describing(name, **config):
    return job("methods.describe_target", describer=build_method(name, config).describer)
steps = "scans.normalize", "scans.raycast", "results.score", "results.fuse", "report.write_report"
jobs = {step: job(step) for step in steps}
jobs |= {name: describing(name) for name in ("sbr_2d3d", "ransac", "viewfit")}
print(json.dumps(jobs | {"dinov2": describing("viewfit", viewfit={"dinov2": True})}))
"""


def jobs(folder):
    env = os.environ | {"PYTHONPATH": str(folder)}
    return json.loads(subprocess.check_output([sys.executable, "-c", JOBS], env=env))


@pytest.fixture(scope="module")
def before():
    return jobs(ROOT / "workflow")


@pytest.fixture
def changed(before, tmp_path):
    """The jobs that differ, with the code in tmp_path."""
    ignored = shutil.ignore_patterns("__pycache__", "*.h5")
    shutil.copytree(ROOT / "workflow/partwhole", tmp_path / "partwhole", ignore=ignored)
    return lambda: {name for name, job in jobs(tmp_path).items() if job != before[name]}


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_docstrings_and_comments_change_nothing(changed, tmp_path):
    for file in tmp_path.rglob("*.py"):
        reworded = re.sub(r'(?m)^( *""")(?=\w)', r"\1Reworded. ", file.read_text("utf-8"))
        file.write_text(reworded + "# more\n", "utf-8")
    edit(
        tmp_path / "partwhole/pipeline/steps/scans.py",
        "    write_rays(output",
        '    "New."\n    write_rays(output',
    )
    assert changed() == set()


def test_a_step_follows_what_it_uses_and_not_its_whole_module(changed, tmp_path):
    edit(tmp_path / "partwhole/pipeline/records/scans.py", "scan._asdict()", "dict(scan._asdict())")
    edit(tmp_path / "partwhole/pipeline/steps/results.py", "argmin(axis=1)", "argmin(1)")
    assert changed() == {"scans.raycast", "results.score"}


@pytest.mark.parametrize(
    "package, expected",
    [("torch", {"dinov2"}), ("open3d", {"ransac"}), ("matplotlib", {"report.write_report"}), ("h5py", set())],
)
def test_an_upgrade_changes_the_jobs_that_use_the_library(changed, tmp_path, package, expected):
    (record := tmp_path / f"{package}-999.dist-info").mkdir()
    (record / "METADATA").write_text(f"Name: {package}\nVersion: 999\n")
    (record / "top_level.txt").write_text(package)
    assert changed() == expected
