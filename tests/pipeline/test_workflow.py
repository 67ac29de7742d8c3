"""Every method, end to end."""

import numpy as np
import pytest

import partwhole
from partwhole.io import store
from partwhole.io.read import read_shape
from partwhole.methods.registry import build_method
from partwhole.pipeline.plan.models import find_models
from projects import HOSTILE, MESHES, TABLES, Project

pytestmark = pytest.mark.slow

NEEDLE = "OFF\n3 1 0\n0 0 0\n1 0 0\n0 0.0001 0\n3 0 1 2\n"
PROTOCOLS = ["paper", "posed", "unseen"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("work"), protocols=PROTOCOLS)
    (project.models / "thin").mkdir()
    (project.models / "thin/needle.off").write_text(NEEDLE)
    project.run()
    return project


def test_metrics(project):
    rows = project.table()
    columns = "protocol,method,run,rules,NN,FT,ST,MAP,MQR,wNN,wFT,wST,wMAP,wMQR,source_first,query_ms"
    assert ",".join(rows[0]).startswith(columns)
    # The paper's 14 runs, four fusions and viewfit, under two sets of rules
    runs = 14 + 4 + len(build_method("viewfit", {}).runs())
    assert len({tuple(row.values())[:4] for row in rows}) == len(rows) == len(PROTOCOLS) * runs * 2
    for row in rows:
        assert (row["queries"], row["unanswered"]) == (
            ("6", "0") if row["protocol"] == "unseen" else ("15", "3")
        )
        assert float(row["query_ms"]) > 0


@pytest.mark.parametrize("protocol", ["paper", "posed"])
def test_scans_find_their_models_and_empty_scans_are_recorded(project, protocol):
    truth = store.read(project.results / f"matrices/{protocol}/truth.h5")
    assert sorted(truth["targets"]) == sorted([*MESHES, "thin/needle.off"])
    np.testing.assert_array_equal(truth["tiny"], truth["query_classes"] == "thin")
    first = store.read(project.results / f"matrices/{protocol}/viewfit.h5")["distances/gallery"].argmin(
        axis=1
    )
    np.testing.assert_array_equal(first[~truth["tiny"]], truth["sources"][~truth["tiny"]])


def test_unseen_searches_only_models_that_were_not_scanned(project):
    truth = store.read(project.results / "matrices/unseen/truth.h5")
    assert sorted(truth["target_classes"]) == [HOSTILE, "chaises é", "thin"]
    models = find_models(project.models)
    assert {models[key].path for key in truth["models"]} == set(MESHES) - set(truth["targets"])
    assert len(store.read(project.results / "cache/fits/half/viewfit.h5")["frames"]) == 3
    rows = [row for row in project.table() if row["protocol"] == "unseen"]
    assert rows and all(row["MQR"] == row["source_first"] == "" for row in rows)


def test_class_names_stay_text(project):
    page = (project.results / "report.html").read_text("utf-8")
    assert "=1+1 &lt;b&gt;$x" in page and HOSTILE not in page
    assert {row["class"] for row in project.table("per_class.csv")} == {f"'{HOSTILE}", "chaises é", "thin"}


def test_a_second_call_does_nothing(project):
    assert project.run() == set()


def test_a_mistyped_key_stops_the_run(project):
    assert "unknown key veiws; did you mean views?" in project.fail("--config", "veiws=2")


def test_a_new_omega_redoes_only_fusion_and_what_follows(project):
    written = project.run("--config", "fusion={omegas: [0.5]}")
    others = {path.partition("/")[0] for path in written if "fusion" not in path}
    assert others == {*TABLES, "report.html", "report_files"}
    assert {row["run"] for row in project.table() if row["method"] == "fusion"} == {"omega0.5", "best"}


def test_the_export_scores_the_same_and_comes_back_in(project):
    project.run("export", "export_matrices", "--config", "protocols=[paper]", "methods=[sqfd]")
    folder, matrix = (
        project.results / "export/paper/benchmark",
        project.results / "export/paper/matrices/sqfd/spin.res",
    )
    ours = next(row for row in project.table() if (row["method"], row["run"]) == ("sqfd", "spin"))
    files = (folder / name for name in ("target.cla", "query.cla", "partiality.txt", "sources.txt"))
    assert partwhole.evaluate(matrix, *files)["weighted"]["MAP"] == pytest.approx(
        float(ours["wMAP"]), abs=1e-6
    )
    row, column = (project.table(folder / name)[0]["file"] for name in ("queries.csv", "targets.csv"))
    share = read_shape(folder / row).area() / read_shape(folder / column).area()
    assert share == pytest.approx(float((folder / "partiality.txt").read_text().split()[1]))

    settings = f"outside={{mine: {{paper: {matrix}}}}}", "fusion={runs: [mine/matrix, sqfd/spin]}"
    project.run("--config", "protocols=[paper]", "methods=[sqfd]", *settings)
    theirs = {row["method"]: row["MAP"] for row in project.table() if row["rules"] == "paper"}
    assert theirs["mine"] == theirs["fusion"] == ours["MAP"]

    names = [[row["id"] for row in project.table(folder / name)] for name in ("queries.csv", "targets.csv")]
    backwards = zip(names[0][::-1], np.loadtxt(matrix, dtype=str)[::-1, ::-1])
    lines = [["", *names[1][::-1]], *([name, *values] for name, values in backwards)]
    matrix.write_text("".join(",".join(line) + "\n" for line in lines))
    found = partwhole.evaluate(matrix, folder / "target.cla", folder / "query.cla")
    assert found["unweighted"]["MAP"] == pytest.approx(float(ours["MAP"]), abs=1e-6)
    project.run("--config", "protocols=[paper]", "methods=[sqfd]", "rerank=true", *settings)
    maps = {(row["method"], row["run"]): row["MAP"] for row in project.table() if row["rules"] == "paper"}
    assert maps["mine", "matrix"] == ours["MAP"]
    assert maps["mine", "matrix+diffusion"] == maps["sqfd", "spin+diffusion"]

    matrix.write_text("1 2\n")
    assert "spin.res: the matrix is 1 x 2" in project.fail(
        "--config", "protocols=[paper]", "methods=[sqfd]", *settings
    )


def test_a_data_sets_own_scans_are_used_on_request(tmp_path):
    project = Project.create(tmp_path, methods=["data_aware"], views=20)
    project.run("export", "metrics")
    simulated = project.table()[0]
    (project.results / "export/paper/benchmark/meshes").rename(tmp_path / "official")
    project.run("metrics", "--config", "dataset=official", "protocols=[official]")
    assert project.table()[0]["queries"] == "80"
    assert float(project.table()[0]["wMAP"]) == pytest.approx(float(simulated["wMAP"]), abs=0.01)
