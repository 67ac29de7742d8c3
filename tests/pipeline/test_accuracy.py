"""A floor under each run's MAP on the demo, so that a broken method fails."""

import pytest

from projects import Project

pytestmark = pytest.mark.slow

# For every run of a method, or for one run, with two views of each model. A random ranking gets 0.25.
FLOORS = {
    "sbr_2d3d": 0.56,
    "sbr_vc": 0.6,
    "data_aware": 0.35,
    "bof": 0.3,
    "bof/fpfh": 0.44,
    "sqfd": 0.4,
    "fusion": 0.51,
    "viewfit": 0.8,
    "viewfit/gallery": 0.95,
}


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("work"))
    (project.folder / "test.yaml").write_text("{results: my results, views: 2}")
    project.run("metrics")
    return {
        f"{row['method']}/{row['run']}": float(row["MAP"])
        for row in project.table()
        if row["rules"] == "paper"
    }


@pytest.mark.parametrize("name", FLOORS)
def test_map_is_above_its_floor(maps, name):
    assert min(value for run, value in maps.items() if name in (run, run.partition("/")[0])) >= FLOORS[name]


def test_every_method_has_a_floor(maps):
    assert {run.partition("/")[0] for run in maps} <= FLOORS.keys()
