"""From a depth camera's files to a pose."""

import json

import numpy as np
import pytest
import trimesh
from PIL import Image

import partwhole
from helpers import command, demo_model
from partwhole import Shape
from partwhole.io.formats import ply
from partwhole.scanning.depth_camera import DepthCamera
from partwhole.scanning.effects import on_table

CAMERA = DepthCamera(320, 240)
POSE = np.array([[0.6, 0, -0.8, 10], [0.48, -0.8, 0.36, 0], [-0.64, -0.6, -0.48, 800], [0, 0, 0, 1]])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frame")
    for name in ("dog", "cat", "bulldog"):
        model = demo_model(f"quadruped/{name}").transformed(np.diag([250.0, 250, 250, 1]))
        ply.write(folder / f"models/{name}.ply", model)
    depths, faces = CAMERA.capture(on_table(model, 600).transformed(POSE), np.random.default_rng(0))
    Image.fromarray((10 * depths).round().astype(np.uint16)).save(folder / "depth.png")
    Image.fromarray((faces >= 0) & (faces < len(model.faces))).save(folder / "mask.png")
    (folder / "camera.json").write_text(json.dumps(CAMERA.camera()._replace(depth_scale=0.1)._asdict()))
    assert command("index", folder / "models", "-o", folder / "library.h5", "--units", "mm").returncode == 0
    return folder


def search(folder, *options):
    return command(
        "search", folder / "library.h5", folder / "depth.png", "--camera", folder / "camera.json", *options
    )


def test_a_masked_frame_gives_its_pose_and_a_cloud_of_deviations(folder):
    line = json.loads(
        search(folder, "--mask", folder / "mask.png", "--json", "--save", folder / "out").stdout
    )
    first = line["matches"][0]
    assert (line["verdict"], first["model"], first["fits"]) == ("verified", "bulldog.ply", True)
    assert first["fitness"] > 0.98 and first["coverage"] > 0.9 and line["deviation"]["median"] < 1
    corners = Shape(125 * np.eye(3))
    np.testing.assert_allclose(
        corners.transformed(np.array(first["pose"])).vertices, corners.transformed(POSE).vertices, atol=2
    )
    cloud = trimesh.load(folder / "out/depth_deviation.ply")
    deviations = cloud.metadata["_ply_raw"]["vertex"]["data"]["quality"]
    assert np.median(deviations) == pytest.approx(line["deviation"]["median"], rel=0.1)
    red, _, blue, _ = cloud.colors.T.astype(int)
    np.testing.assert_array_equal(blue > red, deviations <= line["tolerance"])


def test_without_a_mask_the_table_is_set_aside_and_the_console_says_so_in_words(folder):
    assert "verified: This is bulldog.ply." in search(folder).stdout
    assert (
        partwhole.search(folder / "library.h5", folder / "depth.png", camera=folder / "camera.json").ignored
        > 0.6
    )


def test_the_wrong_unit_is_named(folder):
    assert (
        "none: No model fits at the scan's size"
        in search(folder, "--mask", folder / "mask.png", "--units", "m").stdout
    )


def test_saving_never_replaces_a_scan(folder, tmp_path):
    scan = partwhole.scan(folder / "models/dog.ply", 128)[0]
    for name in ("a.ply", "a_deviation.ply"):
        ply.write(tmp_path / name, scan)
    before = (tmp_path / "a_deviation.ply").read_bytes()
    done = command(
        "search", folder / "library.h5", *sorted(tmp_path.iterdir()), "--units", "m", "--save", tmp_path
    )
    assert "is an input" in done.stderr and (tmp_path / "a_deviation.ply").read_bytes() == before
