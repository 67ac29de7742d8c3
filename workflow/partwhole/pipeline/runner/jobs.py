"""What a rule tells its job. Snakemake reruns the job whenever this text changes."""

import json
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from partwhole.pipeline.runner.fingerprint import fingerprint
from partwhole.settings import Configured

STEPS = "partwhole.pipeline.steps"
# Modules that serve only when a setting is on. Otherwise installing PyTorch would rerun viewfit.
SWITCHED_MODULES = {"dinov2": "partwhole.recognition.dinov2"}


def job(step: str, depends: tuple[str, ...] = (), watch: object = None, **arguments: Any) -> str:
    """JSON with a step, such as "scans.raycast", its arguments, and a fingerprint of its code.

    `depends` names modules that are imported only at run time. `watch` is anything else worth a rerun.
    """
    module, function = step.split(".")
    code = code_of(arguments.values(), f"{STEPS}.{module}:{function}", *depends)
    content = {"step": step, "arguments": arguments, "code": code, "watch": watch}
    return json.dumps(content, default=_encode, sort_keys=True)


def code_of(values: Iterable[object], *roots: str) -> str:
    """The fingerprint of the roots, and of the classes of those values that come from the config."""
    parts = [part for value in values if isinstance(value, Configured) for part in value.tree()]
    classes = [f"{type(part).__module__}:{type(part).__name__}" for part in parts]
    unused = [
        module
        for switch, module in SWITCHED_MODULES.items()
        if not any(getattr(part, switch, False) for part in parts)
    ]
    return fingerprint(*roots, *classes, unused=tuple(unused))


def call_step(text: str, files: dict[str, Any]) -> None:
    """Do what `job` described. The files are further keyword arguments."""
    content = json.loads(text, object_hook=_decode)
    module, function = content["step"].split(".")
    getattr(import_module(f"{STEPS}.{module}"), function)(**content["arguments"], **files)


def _encode(value: Configured) -> dict[str, Any]:
    return {"module": type(value).__module__, "class": type(value).__name__, "config": value.to_config()}


def _decode(item: dict[str, Any]) -> Any:
    if item.keys() != {"module", "class", "config"}:
        return item
    return getattr(import_module(item["module"]), item["class"]).from_config(item["config"])
