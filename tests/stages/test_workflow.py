"""The real Snakemake, on a tiny data set with awkward names."""

import csv
import shutil
import subprocess
import sys

import numpy as np
import pytest
import yaml

from helpers import DEMO, ROOT
from partwhole import store
from partwhole.methods.registry import build_method

HOSTILE = "=1+1 <b>$x"
MESHES = {
    "chaises é/same name.ply": "chair/garden",
    "chaises é/it's {2}.ply": "chair/padded",
    f"{HOSTILE}/same name.ply": "quadruped/dog",
    f"{HOSTILE}/猫.ply": "quadruped/cat",
}
NEEDLE = "OFF\n3 1 0\n0 0 0\n1 0 0\n0 0.0001 0\n3 0 1 2\n"
CONFIG = {
    "dataset": "my models",
    "results": "my results",
    "protocols": ["paper", "posed"],
    "views": 3,
    "scan": {"resolution": 96},
    "keypoints": {"target_vertices": 2000},
    "support": {"samples": 3000},
}


def snakemake(folder, *arguments):
    """Run it; return its messages, and the files that it wrote."""

    def stamps():
        return {path: path.stat().st_mtime_ns for path in (folder / "my results").rglob("*.*")}

    before = stamps()
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        ROOT / "Snakefile",
        "--configfile",
        "test.yaml",
        "-c2",
    ]
    result = subprocess.run([*command, *arguments], cwd=folder, capture_output=True, text=True)
    changed = [path for path, stamp in stamps().items() if before.get(path) != stamp]
    return result, {path.relative_to(folder / "my results").as_posix() for path in changed}


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work")
    for name, source in MESHES.items():
        (folder / "my models" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(DEMO / f"{source}.ply", folder / "my models" / name)
    (folder / "my models/thin").mkdir()
    (folder / "my models/thin/needle.off").write_text(NEEDLE)
    (folder / "test.yaml").write_text(yaml.safe_dump(CONFIG))
    result, _ = snakemake(folder)
    assert result.returncode == 0, result.stderr
    return folder


def test_metrics(folder):
    rows = table(folder / "my results/metrics.csv")
    columns = "protocol,method,run,rules,NN,FT,ST,MAP,MQR,wNN,wFT,wST,wMAP,wMQR,source_first,query_ms"
    assert ",".join(rows[0]).startswith(columns)
    assert {(row["protocol"], row["rules"]) for row in rows} == {
        (protocol, rules) for protocol in CONFIG["protocols"] for rules in ("paper", "legacy")
    }
    assert len(rows) == 2 * 2 * (14 + 4 + len(build_method("viewfit", {}).runs()))
    assert all(
        (row["queries"], row["unanswered"]) == ("15", "3") and float(row["query_ms"]) > 0 for row in rows
    )


@pytest.mark.parametrize("protocol", CONFIG["protocols"])
def test_scans_find_their_models_and_empty_scans_are_recorded(folder, protocol):
    truth = store.read(folder / f"my results/matrices/{protocol}/truth.h5")
    assert sorted(truth["targets"]) == sorted([*MESHES, "thin/needle.off"])
    np.testing.assert_array_equal(truth["tiny"], truth["query_classes"] == "thin")
    matrix = store.read(folder / f"my results/matrices/{protocol}/viewfit.h5")
    first = matrix[f"distances/{matrix['runs'][0]}"].argmin(axis=1)
    np.testing.assert_array_equal(first[~truth["tiny"]], truth["sources"][~truth["tiny"]])


def test_class_names_stay_text(folder):
    page = (folder / "my results/report.html").read_text("utf-8")
    assert "=1+1 &lt;b&gt;$x" in page and HOSTILE not in page
    assert {row["class"] for row in table(folder / "my results/per_class.csv")} == {
        f"'{HOSTILE}",
        "chaises é",
        "thin",
    }


def test_a_second_call_does_nothing(folder):
    result, written = snakemake(folder)
    assert (result.returncode, written) == (0, set())


def test_a_mistyped_key_stops_the_run(folder):
    result, written = snakemake(folder, "--config", "veiws=2")
    assert (result.returncode, written) == (1, set())
    assert "unknown key veiws; did you mean views?" in result.stderr


def test_a_method_is_a_target(folder):
    result, written = snakemake(folder, "viewfit")
    assert result.returncode == 0, result.stderr
    assert written == {f"methods/viewfit/{name}.csv" for name in ("metrics", "per_class", "precision_recall")}


def test_a_new_omega_redoes_only_fusion_and_what_follows(folder):
    result, written = snakemake(folder, "--config", "fusion={omegas: [0.5]}")
    assert result.returncode == 0, result.stderr
    assert {path for path in written if "fusion" not in path} == {
        "metrics.csv",
        "per_class.csv",
        "precision_recall.csv",
        "report.html",
    }
    assert {row["run"] for row in table(folder / "my results/metrics.csv") if row["method"] == "fusion"} == {
        "omega0.5",
        "best",
    }
