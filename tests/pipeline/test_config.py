import pytest
import yaml

from helpers import ROOT
from partwhole import InputError
from partwhole.pipeline.plan.config import checked, configurables, load_schema, variant_configs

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


def test_a_variant_overrides_only_the_keys_that_it_names():
    config = checked(CONFIG | {"variants": {64: {"scan": {"resolution": "64"}}}}, SCHEMA)
    assert variant_configs(config, SCHEMA) == {"64": config | {"scan": config["scan"] | {"resolution": 64}}}


@pytest.mark.parametrize(
    "variants, cause",
    [
        ({"a": {"scan": {"resolutoin": 3}}}, "variants.a: unknown key scan.resolutoin; did you mean"),
        ({"a": {"views": 0}}, "variants.a: views: 0"),
        ({"a": {"dataset": "other"}}, "variants.a: dataset must be the same for all"),
        ({"a": 3}, "variants.a: 3 is not of type 'object'"),
        ({"a/b": {}}, "variants: 'a/b' does not match"),
    ],
)
def test_mistakes_in_a_variant_are_refused_by_name(variants, cause):
    with pytest.raises(InputError, match=cause):
        variant_configs(checked(CONFIG | {"variants": variants}, SCHEMA), SCHEMA)
