"""After a fault, the next run recovers or names the file."""

import fcntl
import os
import re
import resource
import shutil
import signal
import time

import pytest

from helpers import FILES
from projects import Project

pytestmark = pytest.mark.slow

CONFIG = {"methods": ["data_aware", "sbr_2d3d"], "views": 2}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """The right measures, and how long a run takes."""
    project = Project.create(tmp_path_factory.mktemp("work"), **CONFIG)
    project.run("metrics")
    start = time.monotonic()
    project.run("metrics", "--forceall")
    return project.measures(), time.monotonic() - start


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path, **CONFIG)


@pytest.mark.parametrize("number", range(20))
def test_a_kill(project, undisturbed, number):
    """Kills fall all through the run. Every other one hits Snakemake alone, as the kernel's would."""
    process = project.start("metrics", start_new_session=True)
    time.sleep(undisturbed[1] * (0.15 + 0.8 * (number * 0.618 % 1)))
    (os.kill if number % 2 else os.killpg)(process.pid, signal.SIGKILL)
    process.communicate()
    project.run("metrics")
    assert project.measures() == undisturbed[0]


def test_a_full_disk(project, undisturbed):
    # A limit on file size makes writes fail part of the way through, as a full disk does.
    limit = (200_000, 200_000)
    messages = project.fail("metrics", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert ".h5: cannot be written: File too large" in messages
    project.run("metrics")
    assert project.measures() == undisturbed[0]


def test_a_damaged_cache_file_is_named(project, undisturbed):
    project.run("triangulate")
    path = next((project.results / "cache/rays/paper").iterdir())
    status = path.stat()
    path.write_bytes(path.read_bytes()[:-100])
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    messages = project.fail("metrics")
    log = re.search("The job's log is (.*)", messages)[1]
    assert f"{path.name}: damaged" in messages and "damaged" in (project.folder / log).read_text()
    path.unlink()
    project.run("metrics")
    assert project.measures() == undisturbed[0]


def test_unreadable_meshes_are_all_listed_before_any_work(project, undisturbed):
    shutil.copy(FILES / "truncated.off", project.models / "chaises é")
    (project.models / "chaises é/rig.fbx").write_text("x")
    causes = "truncated.off: header promises 12 faces", "rig.fbx: unknown format; convert it"
    messages = project.fail()
    assert all(cause in messages for cause in causes) and not list(project.results.rglob("*.h5"))
    project.run("--config", "skip_unreadable=true")
    assert project.measures() == undisturbed[0]
    assert all(cause in (project.results / "report.html").read_text("utf-8") for cause in causes)


def test_two_runs_do_not_share_a_results_folder(project):
    (project.results / "cache").mkdir(parents=True)
    with (project.results / "cache/lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another run is writing here" in project.fail("normalize")
