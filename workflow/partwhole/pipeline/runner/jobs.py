"""What a rule tells its job. Snakemake reruns the job whenever this text changes."""

import json
from typing import Any

from partwhole.pipeline.runner.fingerprint import fingerprint
from partwhole.settings import Configured


def settings(stage: str, depends: tuple[str, ...] = (), watch: object = None, **arguments: Any) -> str:
    """JSON with the arguments of the stage's `run`, and a fingerprint of its code.

    `depends` names modules that are imported only at run time. `watch` is anything else worth a rerun.
    """
    classes = [
        type(part) for value in arguments.values() if isinstance(value, Configured) for part in value.tree()
    ]
    code = fingerprint(f"partwhole.pipeline.steps.{stage}", *depends, *(kind.__module__ for kind in classes))
    return json.dumps(
        {"stage": stage, "arguments": arguments, "code": code, "watch": watch},
        default=_encode,
        sort_keys=True,
    )


def _encode(value: Configured) -> dict[str, Any]:
    return {"module": type(value).__module__, "class": type(value).__name__, "config": value.to_config()}
