"""A bracket, in mm, and its look-alikes."""

import numpy as np
import pytest
import trimesh

import partwhole
from helpers import demo_model, from_trimesh
from partwhole import InputError, Shape
from partwhole.geometry.frames import axes_towards, random_rotation
from partwhole.geometry.images.render import render
from partwhole.io.formats import ply
from partwhole.scanning.depth_camera import DepthCamera
from partwhole.scanning.effects import on_table
from partwhole.shapes.sample import sample_surface


def blocks(*bounds):
    mesh = trimesh.util.concatenate(
        [trimesh.creation.box(bounds=np.reshape(each, (2, 3))) for each in bounds]
    )
    return from_trimesh(mesh.apply_translation([-50, -30, -20]))


FLANGES = (0, 0, 0, 4, 60, 40), (0, 0, 0, 60, 4, 25)
NOMINAL = blocks((0, 0, 0, 100, 60, 4), *FLANGES)
VARIANTS = {
    "nominal": NOMINAL,
    "hole": blocks(
        (0, 0, 0, 66, 60, 4), (74, 0, 0, 100, 60, 4), (66, 0, 0, 74, 36, 4), (66, 44, 0, 74, 60, 4), *FLANGES
    ),
    "rib": blocks((0, 0, 0, 100, 60, 4), (30, 30, 4, 50, 33, 8), *FLANGES),
    "mirrored": Shape(NOMINAL.vertices * [-1, 1, 1], NOMINAL.faces),
    "larger": Shape(NOMINAL.vertices * 1.03, NOMINAL.faces),
}
INSIDE, UNDER = (0.5, 0.45, 0.75), (-0.5, -0.45, -0.75)


def scan(shape, direction=INSIDE, noise=0.1, reach=80):
    rng, axes = np.random.default_rng(0), axes_towards(np.array(direction, float))
    points = render(shape, axes, 300, reach).points()
    return (points + rng.normal(0, noise, (len(points), 1)) * axes[2]) @ random_rotation(rng) + 500


def library(folder, shapes, **options):
    for name, shape in shapes.items():
        ply.write(folder / f"models/{name}.ply", shape)
    partwhole.index(folder / "models", folder / "library.h5", **options)
    return partwhole.Library(folder / "library.h5")


def verified(result):
    assert (result.verdict == "verified") == result.matches[0].verified
    return sorted(match.model.removesuffix(".ply") for match in result.matches if match.verified)


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    return library(tmp_path_factory.mktemp("family"), VARIANTS, units="mm")


@pytest.fixture(scope="module")
def nominal(tmp_path_factory):
    return library(tmp_path_factory.mktemp("nominal"), {"nominal": NOMINAL}, units="mm")


@pytest.mark.parametrize("name", VARIANTS)
def test_each_variant_is_told_from_the_others(family, name):
    assert verified(family.search(scan(VARIANTS[name]))) == [name]


@pytest.mark.parametrize("name", ["nominal", "rib"])
def test_a_hidden_difference_is_ambiguous_and_names_the_rival(family, name):
    result = family.search(scan(VARIANTS[name], UNDER))
    assert result.verdict == "ambiguous" and not verified(result)
    assert {result.matches[0].model, *result.rivals} == {"nominal.ply", "rib.ply"}
    assert result.rivals[0] in result.reason and result.matches[1].fits


@pytest.mark.parametrize("direction", [INSIDE, (0.05, 0.1, 1)])
@pytest.mark.parametrize("name", [*VARIANTS][1:])
def test_no_variant_passes_as_the_nominal_part(nominal, name, direction):
    assert not verified(nominal.search(scan(VARIANTS[name], direction)))


def test_the_tolerance_decides_and_deviations_show_where(nominal):
    points = scan(VARIANTS["rib"])
    strict, lax = nominal.search(points), nominal.search(points, tolerance=5)
    assert (strict.verdict, lax.matches[0].fits, lax.tolerance) == ("none", True, 5)
    assert strict.deviation.max == pytest.approx(4, abs=0.5) and 0.005 < strict.deviation.beyond < 0.05
    assert strict.deviation.median == pytest.approx(0.05, abs=0.03)
    departing = Shape(points[strict.deviations > 1]).transformed(strict.matches[0].transform).vertices
    np.testing.assert_allclose(departing.mean(axis=0), [-10, 2, -13], atol=1.5)  # the rib's middle


def test_units_are_converted_and_pose_undoes_the_transform(nominal):
    for units, factor in (("m", 0.001), ("in", 1 / 25.4)):
        first = nominal.search(scan(NOMINAL) * factor, units=units).matches[0]
        assert first.verified and np.cbrt(np.linalg.det(first.pose)) == pytest.approx(factor)
        np.testing.assert_allclose(first.pose @ first.transform, np.eye(4), atol=1e-6)
    with pytest.raises(InputError, match="units must be one of"):
        nominal.search(scan(NOMINAL), units="feet")


def test_a_declared_unit_wins_over_the_librarys(tmp_path):
    (tmp_path / "models").mkdir()
    trimesh.Trimesh(NOMINAL.vertices / 1000, NOMINAL.faces).export(tmp_path / "models/metres.glb")
    assert library(tmp_path, {}, units="mm").search(scan(NOMINAL)).verdict == "verified"


def test_copies_are_one_model_and_scaled_ones_too_unless_size_counts(tmp_path, rng):
    moved = Shape(NOMINAL.vertices @ random_rotation(rng) + 9, NOMINAL.faces)
    copies = library(tmp_path, {"a": NOMINAL, "b": moved, "c": VARIANTS["larger"]})
    assert verified(copies.search(scan(NOMINAL))) == ["a", "b", "c"]
    assert verified(copies.search(scan(NOMINAL), same_units=True)) == ["a", "b"]


def test_a_box_does_not_pass_for_a_models_corner(nominal):
    result = nominal.search(scan(blocks((0, 0, 0, 40, 35, 20)), UNDER, noise=0.1))
    assert result.matches[0].fits and result.verdict == "ambiguous" and result.matches[0].coverage < 0.5


def test_a_plane_is_set_aside_only_under_the_model(tmp_path):
    dog = demo_model("quadruped/dog")
    dogs, scene = library(tmp_path, {"dog": dog}), on_table(dog, 2)
    assert verified(dogs.search(scan(scene, (0.5, 0.7, 0.5), 0.001, 1.2))) == ["dog"]
    scene.vertices[-4:, 1] += 0.2  # now the dog would be sunk in it
    assert not verified(dogs.search(scan(scene, (0.5, 0.7, 0.5), 0.001, 1.2)))


def test_a_model_may_be_points_or_have_stray_geometry(tmp_path, rng):
    dog, cat, horse = (demo_model(f"quadruped/{name}") for name in ("dog", "cat", "horse1"))
    far_off = Shape(
        np.vstack([cat.vertices, 300 + 0.01 * np.eye(3)]),
        np.vstack([cat.faces, len(cat.vertices) + np.arange(3)]),
    )
    shapes = {"dog": Shape(sample_surface(dog, 50_000, rng)[0]), "cat": far_off, "horse": on_table(horse, 30)}
    odd = library(tmp_path, shapes)
    assert partwhole.index(tmp_path / "models", tmp_path / "again.h5").trimmed == ["cat.ply", "horse.ply"]
    for name, model in (("dog", dog), ("cat", cat), ("horse", horse)):
        assert verified(odd.search(scan(model, noise=0.001, reach=0.7))) == [name]


@pytest.mark.parametrize("scale", [1e-320, 1e-170, 1e-50, 1e50])
@pytest.mark.parametrize("extra", [0, 1, 1e59])
def test_any_finite_scan_ends_in_an_answer_or_an_error(nominal, scale, extra):
    points = np.vstack([scan(NOMINAL)[::9] * scale, np.eye(3) * extra])
    if scale < 1e-60:
        with pytest.raises(InputError, match=r"too little|only"):
            nominal.search(points)
    else:
        assert nominal.search(points).verdict == "none"  # size counts


def test_a_depth_camera_does_not_pass_a_thin_rod_as_another(tmp_path, rng):
    square = library(tmp_path, {"square": from_trimesh(trimesh.creation.box([14, 14, 200]))}, units="mm")
    rod, camera = from_trimesh(trimesh.creation.cylinder(8, 200)), DepthCamera(400, 320)
    for _ in range(4):
        depths, faces = camera.capture(
            Shape(rod.vertices @ random_rotation(rng) + [0, 0, 600], rod.faces), rng
        )
        assert not verified(square.search(depths, camera=camera.camera(), mask=faces >= 0))
