"""Running jobs in long-lived Python processes.

Starting Python and numba takes 0.3 s, longer than most of a run's thousands of jobs. So rules hand their
jobs to workers. One is started whenever none is idle, so there are never more than Snakemake has jobs
running. They end when Snakemake does, since their input then closes.
"""

import atexit
import json
import os
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

# A job keeps to its one core, which also makes its sums the same on any number of cores.
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")} | {
    "VECLIB_MAXIMUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
}

_idle: list[subprocess.Popen[str]] = []


def run_job(job: str, files: Mapping[str, Any], log: str) -> str | None:
    """Run what `jobs.job` described on its named files. Returns why it failed, if it did."""
    try:
        worker = _idle.pop()
    except IndexError:
        command = [sys.executable, "-P", "-u", "-m", "partwhole.pipeline.runner"]
        pipe = subprocess.PIPE
        worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | ONE_THREAD)
    assert worker.stdin and worker.stdout
    print(json.dumps([job, files, log]), file=worker.stdin, flush=True)
    reply = worker.stdout.readline()
    if not reply:
        return f"the job's process ended with status {worker.wait()}; it may have run out of memory"
    _idle.append(worker)
    return json.loads(reply)


@atexit.register
def _dismiss() -> None:
    for worker in _idle:
        worker.communicate()
