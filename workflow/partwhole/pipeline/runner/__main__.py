"""A worker: reads a job from each line of input, does it, and replies with a line."""

import gc
import json
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from partwhole.errors import InputError, naming
from partwhole.pipeline.runner.jobs import call_step

STDOUT, STDERR = 1, 2
PARENT_CHECK_SECONDS = 0.2
# Importing and compiling make millions of objects, which Python would by default sweep after every 700.
OBJECTS_PER_SWEEP = 50_000


def _run(job: str, files: dict[str, Any], log: str) -> str | None:
    """Why the job failed, if it did."""
    try:
        with _logging_to(Path(log)):
            print(job, file=sys.stderr)
            call_step(job, {name: _as_paths(value) for name, value in files.items()})
    except InputError as error:
        return str(error)
    except Exception:
        return traceback.format_exc()
    return None


def _as_paths(value: str | list[str] | int) -> Path | list[Path] | int:
    if isinstance(value, list):
        return [Path(file) for file in value]
    # A count of threads comes with the files, since a change to it is no reason for a rerun.
    return Path(value) if isinstance(value, str) else value


@contextmanager
def _logging_to(log: Path) -> Iterator[None]:
    """Send there whatever Python or a library prints, and then how the job ended."""
    with naming(log), log.open("w") as file:
        os.dup2(file.fileno(), STDOUT)
        os.dup2(file.fileno(), STDERR)
    start = time.process_time()
    try:
        yield
    except Exception:
        with suppress(OSError):  # a full disk must not hide the failure itself
            traceback.print_exc()
        raise
    print(f"Done in {time.process_time() - start:.3f} CPU seconds", flush=True)


def _follow(parent: int) -> None:
    """If Snakemake is killed, the job in hand must not go on to write over the next run's files."""
    while os.getppid() == parent:
        time.sleep(PARENT_CHECK_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    gc.set_threshold(OBJECTS_PER_SWEEP)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # stop at once, even inside a kernel
    threading.Thread(target=_follow, args=[os.getppid()], daemon=True).start()
    with os.fdopen(os.dup(STDOUT), "w") as replies:
        for line in sys.stdin:
            print(json.dumps(_run(*json.loads(line))), file=replies, flush=True)
