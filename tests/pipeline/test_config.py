import pytest
import yaml

from helpers import ROOT
from partwhole import InputError
from partwhole.pipeline.plan.config import checked, configurables, load_schema

SCHEMA = load_schema(ROOT / "workflow/schemas/config.schema.yaml")
CONFIG = yaml.safe_load((ROOT / "config.yaml").read_bytes())


def test_config_lists_every_setting_with_its_default():
    assert list(configurables(checked(CONFIG, SCHEMA))) == list(configurables({}))
    for part in configurables({}):
        assert part.schemas().keys() <= CONFIG.get(part.section, {}).keys()


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"datset": "x"}, "unknown key datset; did you mean dataset"),
        ({"scan": {"resolutoin": 3}}, "unknown key scan.resolutoin; did you mean resolution"),
        ({"scan": {"resolution": 0}}, "scan.resolution: 0 is less than"),
        ({"scan": {"mu": float("nan")}}, "scan.mu"),
        ({"views": 21}, "views: 21"),
        ({"views": 2.5}, "views: 2.5"),
        ({"methods": ["viewfat"]}, "methods: 'viewfat' is not one of"),
        ({"protocols": []}, "protocols"),
    ],
)
def test_mistakes_are_refused_by_name(change, cause):
    with pytest.raises(InputError, match=cause):
        checked(CONFIG | change, SCHEMA)


def test_values_typed_on_the_command_line_get_their_types():
    change = {"dataset": 2024, "methods": "viewfit", "scan": {"resolution": "64", "fill_holes": "false"}}
    expected = {"dataset": "2024", "methods": ["viewfit"], "scan": {"resolution": 64, "fill_holes": False}}
    assert checked(CONFIG | change, SCHEMA) == CONFIG | expected
