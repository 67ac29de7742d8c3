import json
import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image

import partwhole
from helpers import DEMO, FILES, command, demo_model
from partwhole import InputError, Shape
from partwhole.io import store
from partwhole.io.formats import ply
from partwhole.io.read import read_shape
from partwhole.library import build
from partwhole.scanning.raycast import Noisy, Occluded, Posed, Raster, Sensor
from partwhole.shapes.sample import sample_surface

NAMES = [
    "quadruped/bulldog",
    "quadruped/horse2",
    "chair/antique",
    "chair/kitchen",
    "sofa/corner",
    "biped/man1",
]
BULLDOG = demo_model(NAMES[0])
# The bulldog's file is in other units, and far from the origin.
TO_FILE = np.array([[300, 0, 0, 5e5], [0, 300, 0, 4e6], [0, 0, 300, 7], [0, 0, 0, 1.0]])
RASTER = Raster(256)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "models"
    ply.write(folder / "dogs é/bull dog.ply", BULLDOG.transformed(TO_FILE))
    for name in NAMES[1:]:
        shutil.copy(DEMO / f"{name}.ply", folder)
    return folder


@pytest.fixture(scope="module")
def path(folder):
    partwhole.index(folder, folder.parent / "library.h5")
    return folder.parent / "library.h5"


def posed(scan):
    return Shape(scan.points).transformed(scan.pose).vertices


def check(match, points, pose, tolerance=0.005):
    """The match is the bulldog, and undoes the pose to within a share of its size."""
    assert (match.model, match.verified) == ("dogs é/bull dog.ply", True)
    found, true = (
        Shape(points).transformed(matrix).vertices
        for matrix in (match.transform, TO_FILE @ np.linalg.inv(pose))
    )
    assert np.sqrt(((found - true) ** 2).sum(axis=1).mean()) < tolerance * 300


@pytest.mark.parametrize("scanner", [Posed, Noisy, Occluded, Sensor])
def test_damaged_scans_find_their_model_and_pose(path, scanner):
    library = partwhole.Library(path)
    for scan in scanner(RASTER).scan(BULLDOG, 4):
        check(library.search(posed(scan)).matches[0], posed(scan)[scan.on_model], scan.pose, 0.01)


def test_any_density_units_or_coverage(path, rng):
    scans = list(Posed(RASTER).scan(BULLDOG, 6))
    one = scans[0].points.astype(float)
    uneven = one[rng.random(len(one)) < np.where(one[:, 2] > 0, 1, 0.25)]
    merged = np.concatenate([scan.points for scan in scans])
    for points in (
        rng.permutation(one)[:400],
        uneven,
        merged,
        np.repeat(one, 40, axis=0),
        sample_surface(BULLDOG, 300_000, rng)[0],
    ):
        for pose in (np.diag([1e-6, 1e-6, 1e-6, 1]), TO_FILE):
            moved = Shape(points).transformed(pose).vertices
            check(partwhole.search(path, moved).matches[0], moved, pose)


@pytest.mark.parametrize("name", NAMES[1:])
def test_a_coarse_mesh_is_searched_by_its_visible_surface(path, name):
    match = partwhole.search(path, trimesh.load(DEMO / f"{name}.ply")).matches[0]
    assert (match.model, match.verified) == (f"{name.partition('/')[2]}.ply", True)
    assert np.linalg.det(match.transform) == pytest.approx(1, abs=0.02)


def test_a_stranger_is_ranked_but_not_verified(path):
    result = partwhole.search(path, posed(next(Posed(RASTER).scan(demo_model("biped/man2")))), k=99)
    assert result.matches[0].model == "man1.ply" and len(result.matches) == len(NAMES)
    assert not any(match.verified for match in result.matches)
    assert np.all(np.diff([match.distance for match in result.matches]) >= 0)


def test_with_the_same_units_size_counts(tmp_path):
    for size in (1, 1.1, 5):
        ply.write(tmp_path / f"models/{size}.ply", Shape(BULLDOG.vertices * size, BULLDOG.faces))
    partwhole.index(tmp_path / "models", tmp_path / "a.h5")
    points = next(Posed(RASTER).scan(BULLDOG)).points
    for size in (1, 1.1, 5):
        first, *others = partwhole.search(tmp_path / "a.h5", points * size, same_units=True).matches
        assert (first.model, first.verified) == (f"{size}.ply", True) and not any(m.verified for m in others)
        assert np.linalg.det(first.transform) == pytest.approx(1)
    assert not partwhole.search(tmp_path / "a.h5", points * 1000, same_units=True).matches[0].verified


def test_an_update_describes_only_what_is_new(folder, path, tmp_path, monkeypatch):
    models, library = shutil.copytree(folder, tmp_path / "models"), shutil.copy(path, tmp_path / "a.h5")
    described, record = [], build._record
    monkeypatch.setattr(
        build, "_record", lambda method, file, old: described.append(file.name) or record(method, file, old)
    )
    stamp = library.stat().st_mtime_ns
    assert (
        len(partwhole.index(models, library).unchanged) == len(NAMES) and library.stat().st_mtime_ns == stamp
    )

    (models / "man1.ply").rename(models / "renamed.ply")
    (models / "corner.ply").unlink()
    shutil.copy(DEMO / "bottle/baby.ply", models / "kitchen.ply")
    changes = partwhole.index(models, library)
    assert (changes.added, changes.changed, changes.removed) == (
        ["renamed.ply"],
        ["kitchen.ply"],
        ["corner.ply", "man1.ply"],
    )
    assert described == ["kitchen.ply"]
    partwhole.index(models, tmp_path / "fresh.h5")
    np.testing.assert_equal(store.read(library), store.read(tmp_path / "fresh.h5"))


def test_a_failed_update_leaves_the_library_whole(folder, path, tmp_path, monkeypatch):
    models, library = shutil.copytree(folder, tmp_path / "models"), shutil.copy(path, tmp_path / "a.h5")
    for name in ("truncated.off", "points_only.ply"):
        shutil.copy(FILES / name, models)
    with pytest.raises(InputError, match=r"(?s)points_only.ply: holds only points.*truncated.off: header"):
        partwhole.index(models, library)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(store, "_put", interrupt)
    with pytest.raises(KeyboardInterrupt):
        partwhole.index(folder / "dogs é", library)
    assert library.read_bytes() == path.read_bytes()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.h5", "models"]


def test_another_file_is_never_overwritten(folder, tmp_path):
    (tmp_path / "thesis.h5").write_text("precious")
    with pytest.raises(InputError, match="left as it is"):
        partwhole.index(folder, tmp_path / "thesis.h5")
    assert (tmp_path / "thesis.h5").read_text() == "precious"


@pytest.mark.parametrize("points", [np.eye(3), np.ones((500, 3))])
def test_too_little_to_search_with(path, points):
    with pytest.raises(InputError, match="too little"):
        partwhole.search(path, points)


@pytest.mark.parametrize("scales", [(1, 0, 0), (1, 1, 0), (1, 1, 1)])
def test_lines_planes_and_dust_are_answered_but_not_verified(path, rng, scales):
    matches = partwhole.search(path, rng.uniform(size=(3000, 3)) * scales).matches
    assert np.isfinite([match.distance for match in matches]).all() and not matches[0].verified


def test_any_method_takes_bare_points_and_an_update_keeps_it(folder, tmp_path):
    partwhole.index(folder, tmp_path / "a.h5", "sbr_2d3d")
    assert not partwhole.index(folder, tmp_path / "a.h5").changed
    points = posed(next(Posed(RASTER).scan(demo_model("chair/antique"))))
    first = partwhole.search(tmp_path / "a.h5", points).matches[0]
    assert (first.model, first.transform, first.verified) == ("antique.ply", None, False)
    with pytest.raises(InputError, match="cannot compare sizes"):
        partwhole.search(tmp_path / "a.h5", points, same_units=True)


def test_the_command_line(folder, tmp_path):
    models = shutil.copytree(folder, tmp_path / "models")
    assert "6 added" in command("index", models, "-o", tmp_path / "a.h5").stdout
    shutil.rmtree(models)  # a library is self-contained
    scan = next(Posed(RASTER).scan(BULLDOG))
    np.savetxt(tmp_path / "scan.xyz", posed(scan))
    scans = FILES / "empty.off", tmp_path / "scan.xyz"
    result = command("search", tmp_path / "a.h5", *scans, "-k", "3", "--json", "--save", tmp_path / "out")
    assert (
        result.returncode == 1 and result.stderr.count("\n") == 1 and "empty.off: empty file" in result.stderr
    )
    line = json.loads(result.stdout)
    assert " ".join(line) == "query seconds verdict reason rivals ignored tolerance deviation matches"
    assert len(line["matches"]) == 3
    assert line["matches"][0]["verified"] is True and np.shape(line["matches"][0]["transform"]) == (4, 4)
    aligned = read_shape(tmp_path / "out/scan_aligned.ply").vertices
    np.testing.assert_allclose(aligned, Shape(scan.points).transformed(TO_FILE).vertices, rtol=0, atol=1)
    assert Image.open(tmp_path / "out/scan_matches.png").width == 3 * 240
    assert "yes       dogs é/bull dog.ply" in command("search", tmp_path / "a.h5", scans[1]).stdout
