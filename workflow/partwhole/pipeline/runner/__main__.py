"""A worker: reads a job from each line of input, calls that stage's `run`, and replies with a line."""

import json
import os
import signal
import sys
import threading
import time
import traceback
from importlib import import_module
from pathlib import Path
from typing import Any

from partwhole.errors import InputError


def _revive(item: dict[str, Any]) -> Any:
    if item.keys() != {"module", "class", "config"}:
        return item
    return getattr(import_module(item["module"]), item["class"]).from_config(item["config"])


def _as_paths(value: str | list[str] | int) -> Path | list[Path] | int:
    """A count of threads comes with the files, since a change to it is no reason for a rerun."""
    return (
        Path(value)
        if isinstance(value, str)
        else list(map(Path, value))
        if isinstance(value, list)
        else value
    )


def _run(settings: str, files: dict[str, Any]) -> str | None:
    try:
        job = json.loads(settings, object_hook=_revive)
        paths = {name: _as_paths(value) for name, value in files.items()}
        import_module(f"partwhole.pipeline.steps.{job['stage']}").run(**job["arguments"], **paths)
    except InputError as error:
        return str(error)
    except Exception:
        return traceback.format_exc()
    return None


def _follow(parent: int) -> None:
    """If Snakemake is killed, the job in hand must not go on to write over the next run's files."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # stop at once, even inside a kernel
    threading.Thread(target=_follow, args=[os.getppid()], daemon=True).start()
    # Whatever a job prints must not be taken for a reply.
    with os.fdopen(os.dup(1), "w") as replies:
        os.dup2(2, 1)
        for line in sys.stdin:
            print(json.dumps(_run(*json.loads(line))), file=replies, flush=True)
