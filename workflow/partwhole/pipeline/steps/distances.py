"""Compare a batch of models' scans with every target."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from partwhole.errors import InputError
from partwhole.io import store
from partwhole.methods.contract import Method
from partwhole.pipeline.steps.queries import Description, QueryFilter, describe_scans, read_descriptions


def run(
    method: Method, keep: QueryFilter, targets: int, fit: Path, queries: list[Path], output: Path
) -> None:
    fitted, runs = method.load(store.read(fit)), method.runs()
    distances, seconds, answered = [], [], []
    for query in _descriptions(method, keep, queries):
        rows = np.zeros((len(runs), targets), np.float32)
        if query.arrays:
            with query.clock.running():
                found = method.distances(query.arrays, fitted, query.clock)
            for row, name in zip(rows, runs):
                if found[name].shape != (targets,) or not np.isfinite(found[name]).all():
                    raise InputError(f"{method.section}, run {name}: did not give {targets} finite distances")
                row[:] = found[name]
        distances.append(rows)
        seconds.append([query.clock.seconds(name) for name in runs])
        answered.append(bool(query.arrays))
    store.write(output, {"runs": runs, "distances": distances, "seconds": seconds, "answered": answered})


def _descriptions(method: Method, keep: QueryFilter, files: list[Path]) -> Iterator[Description]:
    """Each model brings one file of stored descriptions, or else the files to make them from."""
    describer = method.describer
    if describer.stores_queries:
        for file in files:
            yield from read_descriptions(file)
    else:
        each = 2 + len(describer.needs())
        for start in range(0, len(files), each):
            yield from describe_scans(describer, keep, files[start : start + each])
