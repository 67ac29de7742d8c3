"""Checking the workflow's config."""

import difflib
import math
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from partwhole.correspondence.datasets.parts import Cutter
from partwhole.correspondence.recipe import Objective, Plan, Resolution, Schedule
from partwhole.errors import InputError
from partwhole.evaluation.chance import QueryFilter
from partwhole.evaluation.fusion import Fusion
from partwhole.methods.registry import build_method, method_names
from partwhole.scanning.raycast import PROTOCOLS, SCANNERS
from partwhole.scanning.triangulate import Triangulator
from partwhole.settings import Config, Configured

Schema = dict[str, Any]
OUTSIDE_RUN = "matrix"  # what the one run of a matrix made elsewhere is called
# All variants have the same of these.
COMMON_KEYS = ("dataset", "results", "skip_unreadable", "correspondence", "variants")


def load_schema(path: Path) -> Schema:
    """The schema file, completed with the sections that scanners and methods declare for themselves."""
    schema: Schema = yaml.safe_load(path.read_bytes())
    keys = schema["properties"]
    keys["methods"]["items"]["enum"] = method_names()
    keys["protocols"]["items"]["enum"] = list(PROTOCOLS)
    for part in filter(Configured.schemas, configurables({})):
        section = keys.setdefault(part.section, {"type": "object", "additionalProperties": False})
        section.setdefault("properties", {}).update(part.schemas())
    return schema


def configurables(config: Config) -> Iterable[Configured]:
    kinds: list[type[Configured]] = [*SCANNERS.values(), Triangulator, QueryFilter, Fusion]
    kinds += [Plan, Cutter, Resolution, Objective, Schedule]
    for kind in kinds:
        yield from kind.from_config(config).tree()
    for name in method_names():
        yield from build_method(name, config).tree()


def checked(config: Config, schema: Schema) -> Config:
    """The config with values in their proper types. Refuses unknown keys and impossible values by name."""
    config = _typed(dict(config), schema)
    for error in jsonschema.Draft202012Validator(schema).iter_errors(config):
        place = [str(step) for step in error.absolute_path if not isinstance(step, int)]
        if error.validator == "additionalProperties":
            known = error.schema["properties"]
            key = next(str(key) for key in error.instance if key not in known)
            hint = "".join(f"; did you mean {near}?" for near in difflib.get_close_matches(key, known, 1))
            raise InputError(f"config: unknown key {'.'.join([*place, key])}{hint}")
        raise InputError(f"config: {'.'.join(place)}{': ' if place else ''}{error.message}")
    list(configurables(config))  # each checks its own settings against one another
    _check_runs(config)
    return config


def variant_configs(config: Config, schema: Schema) -> dict[str, Config]:
    """The whole checked config of each variant, by name."""
    configs = {}
    for name, overrides in config["variants"].items():
        try:
            if common := [key for key in overrides if key in COMMON_KEYS]:
                raise InputError(f"{common[0]} must be the same for all variants")
            configs[name] = checked(_overridden(config, overrides), schema)
        except InputError as error:
            raise InputError(f"config: variants.{name}: {str(error).removeprefix('config: ')}") from None
    return configs


def _overridden(value: Any, override: Any) -> Any:
    """Sections are merged key by key, as `--config` merges them. Anything else is replaced."""
    if isinstance(value, dict) and isinstance(override, dict):
        return value | {key: _overridden(value.get(key), item) for key, item in override.items()}
    return override


def _check_runs(config: Config) -> None:
    runs = [f"{name}/{run}" for name in method_names() for run in build_method(name, config).runs()]
    for name, matrices in config["outside"].items():
        if name in (*method_names(), "fusion", "truth"):
            raise InputError(f"config: outside.{name}: that name is taken")
        if unknown := matrices.keys() - PROTOCOLS.keys():
            raise InputError(f"config: outside.{name}: there is no protocol {unknown.pop()}")
        runs.append(f"{name}/{OUTSIDE_RUN}")
    for run in runs:
        if runs.count(run) > 1:
            raise InputError(f"config: two runs would both be called {run}")
    fusion = Fusion.from_config(config)
    if len(fusion.runs) < 2:
        raise InputError("config: fusion.runs: needs two runs or more")
    # The default pair need not exist in a run that leaves its methods out.
    unused = fusion.runs == Fusion.runs and not set(fusion.methods()) <= set(config["methods"])
    for run in fusion.runs:
        if run not in runs and not unused:
            raise InputError(f"config: fusion.runs: there is no run {run}; choose from {', '.join(runs)}")


def _typed(value: Any, schema: Schema) -> Any:
    """`--config` gives nested values as text, and YAML reads 1e-5 as text and a folder 2024 as a number."""
    kind = schema.get("type")
    if kind == "object" and isinstance(value, dict):
        known = schema.get("properties", {})
        return {str(key): _typed(item, known.get(key, {})) for key, item in value.items()}
    if kind == "array" and value is not None:
        return [_typed(item, schema["items"]) for item in (value if isinstance(value, list) else [value])]
    if kind == "string" and type(value) is int:
        return str(value)
    if kind == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), value)
    if kind in ("integer", "number") and type(value) in (str, int, float):
        with suppress(ValueError, OverflowError):
            number = float(value)
            if not math.isfinite(number):
                return str(value)
            return int(number) if kind == "integer" and number.is_integer() else number
    return value
