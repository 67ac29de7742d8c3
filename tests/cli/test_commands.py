import json

import numpy as np
import pytest

from helpers import FILES, command
from partwhole.io.read import read_shape


def test_inspect():
    result = command("inspect", FILES / "quads.obj", "--json")
    assert json.loads(result.stdout) == {"points": 8, "triangles": 12, "area": 6, "extent": [1, 1, 1]}
    assert "1 x 1 x 1" in command("inspect", FILES / "quads.obj").stdout


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["inspect", FILES / "truncated.off"], "truncated.off: header promises"),
        (["inspect", "absent.ply"], "absent.ply: No such file"),
        (["scan", FILES / "points.xyz", "-o", "unused"], "points.xyz: holds only points"),
        (["scan", FILES / "plain.off", "-o", "unused", "--resolution", "99999"], "resolution must be"),
    ],
)
def test_bad_input_gives_one_line_and_status_1(arguments, cause):
    result = command(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_scan_writes_twenty_meshes_in_the_normalised_frame(tmp_path):
    command("scan", FILES / "far_from_origin.off", "-o", tmp_path / "new", "--resolution", "64")
    scans = [read_shape(path) for path in (tmp_path / "new").iterdir()]
    assert len(scans) == 20
    for scan in scans:
        np.testing.assert_allclose(np.abs(scan.vertices).max(axis=1), 0.5, atol=1e-6)
        assert 0.8 < scan.area() < 3  # from one face to three


def test_evaluate(tmp_path):
    (tmp_path / "a.cla").write_text("PSB 1\n2 3\nx 0 2\n0\n2\ny 0 1\n1\n")
    (tmp_path / "m.res").write_text("0 1 2\n1 0 2\n1 2 0\n")
    arguments = [
        "evaluate",
        tmp_path / "m.res",
        "--targets",
        tmp_path / "a.cla",
        "--queries",
        tmp_path / "a.cla",
    ]
    assert json.loads(command(*arguments, "--json").stdout) == {
        "unweighted": pytest.approx({"NN": 1, "FT": 5 / 6, "ST": 0.5, "MAP": (5 / 6 + 2) / 3, "MQR": None}),
        "weighted": dict.fromkeys(["NN", "FT", "ST", "MAP", "MQR"]),
    }
    assert "DCG" in command(*arguments, "--full").stdout
