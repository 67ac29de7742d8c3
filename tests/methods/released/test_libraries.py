import lzma
import shutil
from pathlib import Path

import numpy as np
import pytest

import partwhole
from helpers import DEMO, demo_model
from partwhole.methods.clock import Clock
from partwhole.methods.registry import build_method, describe_query, describe_target
from partwhole.shapes.shape import Shape

HERE = Path(__file__).parent
ANSWERS = np.load(HERE / "answers.npz")
SCAN = Shape(ANSWERS["vertices"], ANSWERS["faces"])
MODELS = {"dog.ply": "quadruped/dog", "kitchen.ply": "chair/kitchen", "wine.ply": "bottle/wine1"}


def unpack(name, folder):
    library = folder / "library.h5"
    library.write_bytes(lzma.decompress((HERE / f"{name}.h5.xz").read_bytes()))
    return library


def distances(library):
    matches = sorted(partwhole.search(library, SCAN).matches, key=lambda match: match.model)
    return np.array([match.distance for match in matches])


def add_a_model(library):
    folder = library.with_name("models")
    folder.mkdir()
    for file, model in MODELS.items():
        shutil.copy(DEMO / f"{model}.ply", folder / file)
    assert partwhole.index(folder, library, cores=1).added == ["wine.ply"]


# The view methods now divide every histogram by the same count, which moves their distances a little.
@pytest.mark.parametrize(
    "name, tolerance", [("sqfd", 0.002), ("bof", 0.02), ("sbr_2d3d", 0.06), ("sbr_vc", 0.06)]
)
def test_a_library_gives_its_answers_before_and_after_an_update(name, tolerance, tmp_path):
    library = unpack(name, tmp_path)
    np.testing.assert_allclose(distances(library), ANSWERS[f"{name}/before"], rtol=tolerance)
    add_a_model(library)
    np.testing.assert_allclose(distances(library), ANSWERS[f"{name}/after"], rtol=tolerance)


def test_stored_desire_descriptors_answer_as_new_ones_do(tmp_path):
    library = unpack("data_aware", tmp_path)
    method = partwhole.Library(library).method
    fitted = method.fit([describe_target(method, demo_model(model)) for model in MODELS.values()])
    expected = method.distances(describe_query(method, SCAN), fitted, Clock())[method.runs()[0]]
    np.testing.assert_allclose(distances(library), expected[:2], rtol=0.01)
    add_a_model(library)
    np.testing.assert_allclose(distances(library), expected, rtol=0.01)


def test_newer_settings_take_their_former_values_only_in_an_older_library(tmp_path):
    def newer(method):
        return method.describer.fpfh_angle, method.describer.support.azimuth

    library = unpack("bof", tmp_path)
    assert newer(partwhole.Library(library).method) == (180, "random")
    add_a_model(library)
    assert newer(partwhole.Library(library).method) == (180, "random")
    today = build_method("bof", {"bof": {"sc_words": 5}, "support": {"radius": 0.1}})
    assert newer(today) == newer(build_method("bof", today.to_config())) == (80, "relief")
