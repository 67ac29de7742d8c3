import json

import numpy as np
import pytest
from PIL import Image

from partwhole import InputError
from partwhole.io.scans import as_scan

VALUES = (1000 + np.arange(24 * 32).reshape(24, 32)).astype(np.uint16)
VALUES[0, :2] = 0, 65535
K = [[50.0, 0, 15.5], [0, 60.0, 11.5], [0, 0, 1]]
BOP = {"fx": 50, "fy": 60, "cx": 15.5, "cy": 11.5}
MASK = np.zeros((24, 32), np.uint8)
MASK[5:15, 10:20] = 255


def save(path, content):
    if isinstance(content, np.ndarray):
        np.save(path, content) if path.suffix == ".npy" else Image.fromarray(content).save(path)
    else:
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


@pytest.mark.parametrize("image", ["000007.png", "7.tif", "7.npy"])
@pytest.mark.parametrize(
    "camera",
    [
        BOP,
        {"7": {"cam_K": np.ravel(K).tolist(), "depth_scale": 1}, "8": BOP | {"fx": 9}},
        {"width": 32, "height": 24, "intrinsic_matrix": np.ravel(K, "F").tolist()},
        "50 0 15.5\n0 60 11.5\n0 0 1\n",
        "\ufeff50;0;15,5\r\n0;60;11,5\r\n0;0;1\r\n",
    ],
)
def test_every_layout_gives_points_that_project_back_to_their_pixels(tmp_path, image, camera):
    scan = as_scan(save(tmp_path / image, VALUES), save(tmp_path / "camera", camera))
    u, v, depths = np.array(K) @ scan.shape.vertices.T
    np.testing.assert_allclose([v / depths, u / depths], np.nonzero(scan.pixels), atol=1e-9)
    np.testing.assert_array_equal(depths, VALUES.ravel()[2:])


def test_depth_agrees_with_open3d(o3d):
    camera = o3d.camera.PinholeCameraIntrinsic(32, 24, 50, 60, 15.5, 11.5)
    theirs = o3d.geometry.PointCloud.create_from_depth_image(
        o3d.geometry.Image(VALUES), camera, depth_trunc=60
    )
    ours = as_scan(o3d.geometry.Image(VALUES), camera, depth_scale=0.001)
    np.testing.assert_allclose(ours.shape.vertices, theirs.points, atol=1e-6)


def test_the_given_depth_scale_replaces_the_cameras():
    camera = BOP | {"depth_scale": 0.1}
    assert [as_scan(VALUES, camera, depth_scale=each).shape.vertices[0, 2] for each in (None, 2)] == [
        100.2,
        2004,
    ]


@pytest.mark.parametrize(
    "mask",
    [MASK, MASK // 255, MASK > 0, np.dstack([MASK, 0 * MASK, 0 * MASK]), np.dstack([0 * MASK] * 3 + [MASK])],
)
def test_a_mask_parts_the_object_from_its_background(tmp_path, mask):
    scan = as_scan(VALUES, K, save(tmp_path / "mask.png", mask))
    np.testing.assert_array_equal(scan.pixels, MASK > 0)
    assert (len(scan.shape.vertices), len(scan.background)) == (100, 24 * 32 - 102)


def test_an_organised_cloud_keeps_its_grid_and_viewpoint(tmp_path):
    header = "FIELDS x y z\nWIDTH 3\nHEIGHT 2\nVIEWPOINT 1 2 3 1 0 0 0\nPOINTS 6\nDATA ascii\n"
    path = save(tmp_path / "a.pcd", header + "0 0 0\n1 0 9\n2 0 9\nnan nan nan\n1 1 9\n2 1 9\n")
    scan = as_scan(path, mask=np.array([[1, 1, 0], [1, 1, 0]]))
    assert scan.viewpoint.tolist() == [1, 2, 3] and scan.shape.vertices.tolist() == [[1, 0, 9], [1, 1, 9]]
    assert scan.background.tolist() == [[2, 0, 9], [2, 1, 9]]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ((VALUES,), "needs its camera"),
        ((np.zeros((24, 32, 3), np.uint8), K), "colour image"),
        ((MASK, K), "8 bits"),
        ((0 * VALUES, K), "no points"),
        ((VALUES, K, MASK[1:]), "32 x 23 pixels, but the scan has 32 x 24"),
        ((VALUES, K, 0 * MASK), "mask is empty"),
        ((VALUES, K, MASK // 255 + np.roll(MASK, 10, axis=1) // 100), "several labels"),
        ((VALUES, BOP | {"width": 640, "height": 480}), "for 640 x 480 pixels"),
        ((VALUES, BOP | {"fx": 0.9}), "must be in pixels"),
        ((VALUES, BOP | {"fx": "wide"}), "needs numbers"),
        ((VALUES, np.transpose(K)), "must have the rows"),
        ((VALUES, {"1": BOP, "2": BOP | {"fx": 70}}), "name the depth image by its frame"),
        ((VALUES, K, None, -1), "above 0"),
        ((np.eye(3), None, MASK), "no grid"),
        ((np.zeros((9, 3)),), "no points but"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        as_scan(*arguments)


def test_an_array_file_is_never_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[{}]]), allow_pickle=True)
    with pytest.raises(InputError, match=r"a\.npy: damaged, or not a \.npy array"):
        as_scan(tmp_path / "a.npy", K)
