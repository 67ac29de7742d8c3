"""From models and scans to distance matrices. These steps serve every method."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.arrays import Arrays, merged
from partwhole.errors import InputError
from partwhole.evaluation.chance import QueryFilter, rank_at_chance
from partwhole.io import store
from partwhole.methods.contract import Describer, Method, Undescribable
from partwhole.methods.registry import fit_method
from partwhole.pipeline.records.descriptions import (
    QueryDescription,
    TargetFiles,
    read_descriptions,
    write_descriptions,
)
from partwhole.pipeline.records.results import Matrices
from partwhole.pipeline.records.scans import ScanFiles, read_model


def describe_target(describer: Describer, model: Path, shared: list[Path], output: Path) -> None:
    store.write(output, describer.describe_target(read_model(model), merged(map(store.read, shared))))


def describe_queries(
    describer: Describer,
    keep: QueryFilter,
    rays: list[Path],
    meshes: list[Path],
    shared: list[Path],
    output: Path,
) -> None:
    write_descriptions(output, _describe_scans(describer, keep, rays, meshes, shared))


def fit(method: Method, targets: list[Path], output: Path) -> None:
    store.write(output, fit_method(method, TargetFiles(targets)))


def compute_distances(
    method: Method,
    keep: QueryFilter,
    targets: int,
    fit: Path,
    queries: list[Path],
    rays: list[Path],
    meshes: list[Path],
    shared: list[Path],
    output: Path,
) -> None:
    """Compare a batch of models' scans with every target.

    The batch brings stored descriptions, as `queries`, or else the files to make them from.
    """
    stored = chain.from_iterable(map(read_descriptions, queries))
    made = _describe_scans(method.describer, keep, rays, meshes, shared)
    _compare(method, targets, fit, chain(stored, made)).write(output)


def join_matrix(seed: int, batches: list[Path], output: Path) -> None:
    parts = [Matrices.read(batch) for batch in batches]
    answered = np.concatenate([part.answered for part in parts])
    distances, seconds = {}, {}
    for run in parts[0].distances:
        rows = np.concatenate([part.distances[run] for part in parts])
        distances[run] = rank_at_chance(rows, answered, np.random.default_rng(seed))
        seconds[run] = np.concatenate([part.seconds[run] for part in parts])
    Matrices(distances, seconds, answered).write(output)


def _describe_scans(
    describer: Describer, keep: QueryFilter, rays: list[Path], meshes: list[Path], shared: list[Path]
) -> Iterator[QueryDescription]:
    """Those of some models. `shared` has their descriptions by each of `describer.needs()`."""
    for files in map(ScanFiles, rays, meshes):
        needed = [read_descriptions(path) for path in shared if path.stem == files.key]
        for scan, *earlier in zip(files.queries(), *needed):
            result = QueryDescription()
            for part in earlier:
                for run, seconds in part.clock.spent.items():
                    result.clock.spent[run] += seconds
            if len(scan.vertices) >= keep.min_points and all(part.arrays for part in earlier):
                given = merged(part.arrays for part in earlier)
                with suppress(Undescribable), result.clock.running():
                    result.arrays = describer.describe_query(scan, given, result.clock)
            yield result


def _compare(method: Method, targets: int, fit: Path, queries: Iterable[QueryDescription]) -> Matrices:
    fitted, runs = method.load(store.read(fit)), method.runs()
    unanswered = dict.fromkeys(runs, np.zeros(targets))
    rows, clocks, answered = [], [], []
    for query in queries:
        rows.append(_distances(method, fitted, targets, query) if query.arrays else unanswered)
        clocks.append(query.clock)
        answered.append(bool(query.arrays))
    return Matrices(
        distances={run: np.array([row[run] for row in rows], np.float32) for run in runs},
        seconds={run: np.array([clock.seconds(run) for clock in clocks]) for run in runs},
        answered=np.array(answered),
    )


def _distances(method: Method, fitted: Any, targets: int, query: QueryDescription) -> Arrays:
    with query.clock.running():
        found = method.distances(query.arrays, fitted, query.clock)
    for run in method.runs():
        if found[run].shape != (targets,) or not np.isfinite(found[run]).all():
            raise InputError(f"{method.section}, run {run}: did not give {targets} finite distances")
    return {run: found[run].astype(np.float32) for run in method.runs()}
