"""Several settings side by side."""

from collections import Counter

import pytest

from helpers import assert_same_matrices
from projects import Project

pytestmark = pytest.mark.slow

CONFIG = {"methods": ["data_aware", "sbr_2d3d"], "views": 2}
VARIANTS = {
    "r64": {"scan": {"resolution": 64}},
    "r80": {"scan": {"resolution": 80}},
    "r80_mirror": {"scan": {"resolution": 80}, "sbr_2d3d": {"mirror": True}},
    "rank": {"fusion": {"scaling": "rank"}},
    "seeded": {"seed": 1, "views": 1, "protocols": ["unseen"], "methods": ["data_aware"]},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("work"), variants=VARIANTS, **CONFIG)
    project.run()
    return project


def own_files(project, variant):
    folder = project.results / "variants" / variant
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*.h5")}


def test_one_table_has_them_all(project):
    counts = Counter(row["variant"] for row in project.table())
    of_both = 2 * (3 + 3 + 4)
    assert counts == dict.fromkeys(["", *VARIANTS], of_both) | {"seeded": 2 * 3}
    assert {row["variant"] for row in project.table("per_class.csv")} == set(counts)
    assert project.run() == set()


def test_a_sweep_of_the_scans_describes_and_fits_the_models_once(project):
    for variant in ("r64", "r80"):
        stages = {file.split("/")[1] for file in own_files(project, variant) if file.startswith("cache/")}
        assert stages == {"rays", "meshes", "queries", "distances", "scores"}


def test_variants_share_with_one_another_too(project):
    assert not any("rays" in file or "data_aware" in file for file in own_files(project, "r80_mirror"))
    assert own_files(project, "rank") == {"matrices/paper/fusion.h5", "cache/scores/paper/fusion.h5"}


@pytest.mark.parametrize("variant", ["r64", "r80_mirror", "seeded"])
def test_a_variant_gives_what_its_settings_give_alone(project, tmp_path, variant):
    alone = Project.create(tmp_path, **CONFIG | VARIANTS[variant])
    alone.run("metrics")
    ours = [row | {"variant": ""} for row in project.measures() if row["variant"] == variant]
    assert ours == alone.measures()
    if variant == "r64":  # which shares no matrix
        assert_same_matrices(project.results / "variants" / variant, alone.results)


def test_every_two_distinct_runs_are_tested(project):
    listed = project.table("report_files/paper_leaderboard.csv")
    assert Counter(row["variant"] for row in listed) == {
        "": 10,
        "r64": 10,
        "r80": 10,
        "r80_mirror": 7,
        "rank": 4,
    }
    pairs = [row for row in project.table("paired_tests.csv") if row["protocol"] == "paper"]
    assert len(pairs) == len(listed) * (len(listed) - 1) // 2
    assert all(float(row["p"]) <= float(row["p_holm"]) and float(row["difference"]) >= 0 for row in pairs)
    assert [row["p"] for row in listed[1:]] == [row["p_holm"] for row in pairs[: len(listed) - 1]]
