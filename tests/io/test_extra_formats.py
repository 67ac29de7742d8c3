import sys

import laspy
import numpy as np
import pye57
import pytest
import trimesh

import partwhole
from helpers import FILES, ROOT
from partwhole import InputError
from partwhole.io import formats
from partwhole.io.read import read_shape

POINTS = np.random.default_rng(0).uniform(0, 9, (50, 3)).round(3)
STEP = ROOT / "tests/io/box.step"  # 10 x 20 x 30 mm


@pytest.mark.parametrize("name", ["a.las", "a.laz"])
def test_las_keeps_survey_coordinates(tmp_path, name):
    cloud = laspy.create(point_format=3)
    cloud.header.scales, cloud.header.offsets = [0.001] * 3, [5e5, 4e6, 0]
    cloud.x, cloud.y, cloud.z = (POINTS + cloud.header.offsets).T
    cloud.write(tmp_path / name)
    np.testing.assert_allclose(read_shape(tmp_path / name).vertices - cloud.header.offsets, POINTS, atol=1e-8)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-200])
    with pytest.raises(InputError, match=name):
        read_shape(tmp_path / name)


def test_e57_scans_are_joined_in_their_poses(tmp_path):
    with pye57.E57(str(tmp_path / "a.e57"), mode="w") as file:
        for shift in (0, 100):
            columns = {f"cartesian{axis}": values for axis, values in zip("XYZ", POINTS.T)}
            file.write_scan_raw(
                columns, rotation=np.array([1.0, 0, 0, 0]), translation=np.array([shift, 0.0, 0])
            )
    expected = np.vstack([POINTS, POINTS + np.array([100, 0, 0])])
    np.testing.assert_allclose(read_shape(tmp_path / "a.e57").vertices, expected, atol=1e-5)


def test_3mf_places_its_objects(tmp_path):
    scene = trimesh.Scene(trimesh.creation.box())
    scene.add_geometry(
        trimesh.creation.box(), transform=trimesh.transformations.translation_matrix([3, 0, 0])
    )
    scene.export(tmp_path / "a.3mf")
    assert partwhole.inspect(tmp_path / "a.3mf") == {
        "points": 16,
        "triangles": 24,
        "area": 12,
        "extent": [4, 1, 1],
    }


@pytest.mark.parametrize("prefix", [".MILLI.", ".CENTI.", "$"])
def test_step_stays_in_its_own_unit(tmp_path, prefix):
    (tmp_path / "a.stp").write_text(STEP.read_text().replace(".MILLI.", prefix))
    facts = partwhole.inspect(tmp_path / "a.stp")
    assert [facts["area"], *facts["extent"]] == pytest.approx([2200, 10, 20, 30])


@pytest.mark.parametrize("name", ["a.step", "a.3mf", "a.e57", "a.las"])
def test_nonsense_is_refused(tmp_path, name):
    (tmp_path / name).write_text("nonsense\nEND-ISO-10303-21;")
    with pytest.raises(InputError, match=name):
        read_shape(tmp_path / name)


def test_without_the_extra_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "cascadio", None)
    with pytest.raises(InputError, match=r"pip install .*\[formats\]"):
        read_shape(STEP)


def test_limits(tmp_path, monkeypatch):
    with (tmp_path / "a.ply").open("wb") as file:
        file.truncate(formats.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 4 GiB"):
        read_shape(tmp_path / "a.ply")
    monkeypatch.setattr(formats, "MAX_TRIANGLES", 11)
    with pytest.raises(InputError, match="12 triangles; the limit is 11"):
        read_shape(FILES / "quads.obj")
