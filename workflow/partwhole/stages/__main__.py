"""`python -m partwhole.stages STAGE SETTINGS --name PATH...` calls that stage's `run`.

SETTINGS is JSON from `jobs.settings`. Both it and the paths arrive as keyword arguments.
"""

import argparse
import gc
import json
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from partwhole.errors import InputError


def _revive(item: dict[str, Any]) -> Any:
    if item.keys() != {"module", "class", "config"}:
        return item
    return getattr(import_module(item["module"]), item["class"]).from_config(item["config"])


def main(stage: str, settings: str, *paths: str) -> None:
    # There are thousands of short jobs, and collecting garbage during imports is a fifth of their start-up.
    gc.disable()
    run = import_module(f"partwhole.stages.{stage}").run
    arguments = json.loads(settings, object_hook=_revive)["arguments"]
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()

    parser = argparse.ArgumentParser(stage)
    for name, kind in run.__annotations__.items():
        if name not in arguments and kind in (Path, list[Path]):
            parser.add_argument(f"--{name}", type=Path, nargs=None if kind is Path else "*", required=True)
    run(**arguments, **vars(parser.parse_args(paths)))


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except InputError as error:
        sys.exit(f"partwhole: {error}")
    sys.stdout.flush()
    os._exit(0)  # every file is closed by now, and unloading numba is slow
