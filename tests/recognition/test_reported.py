"""Small scans like those in users' bug reports."""

import json
from pathlib import Path

import numpy as np
import pytest

import partwhole
from helpers import DEMO
from partwhole.io.read import read_shape

HERE = Path(__file__).with_name("reported")
EXPECTED = json.loads((HERE / "expected.json").read_text())


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    partwhole.index(DEMO, folder / "demo.h5")
    partwhole.index(HERE / "sheet_parts", folder / "sheets.h5")
    return {
        "workflow/demo": partwhole.Library(folder / "demo.h5"),
        "sheet_parts": partwhole.Library(folder / "sheets.h5"),
    }


@pytest.mark.parametrize("name", EXPECTED)
def test_the_model_is_first_and_no_other_is_verified(libraries, name):
    expected = EXPECTED[name]
    first, *others = libraries[expected["library"]].search(HERE / name).matches
    assert first.model == expected["model"] and not any(other.verified for other in others)
    assert first.verified or not expected.get("verified")


def test_metres_against_millimetres_are_named_or_converted(libraries):
    library, scan = libraries["sheet_parts"], HERE / "bracket_left_metres.ply"
    result = library.search(scan, same_units=True)
    assert result.verdict == "none" and "bracket_left.stl does at 1,000 times" in result.reason
    inches = read_shape(scan).vertices / 0.0254
    assert "25.4 times" in library.search(inches, same_units=True).reason


def test_a_flat_part_does_not_slide_on_its_table(libraries):
    result = libraries["sheet_parts"].search(HERE / "plate_L_on_table.ply")
    first = result.matches[0]
    assert first.fits and first.coverage > 0.95 and result.ignored > 0.5
    assert np.cbrt(np.linalg.det(first.transform)) == pytest.approx(1, abs=0.02)
