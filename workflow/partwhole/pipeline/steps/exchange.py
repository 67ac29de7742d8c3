"""The benchmark and its matrices in the track's layout, and matrices made elsewhere."""

import re
from itertools import chain
from pathlib import Path

import numpy as np

from partwhole.errors import InputError, naming
from partwhole.evaluation.benchmark import Benchmark
from partwhole.evaluation.measures import check_matrix
from partwhole.evaluation.named import Axis
from partwhole.evaluation.track import QUERY_LISTING, TARGET_LISTING, read_matrix, write_matrix, write_truth
from partwhole.io.formats import off
from partwhole.pipeline.records.results import Matrices, read_benchmark
from partwhole.pipeline.records.scans import ScanFiles, read_model
from partwhole.report.tables import write_csv

MAX_FOLDER_NAME = 60  # letters of a class's name


def export_benchmark(
    truth: Path, models: list[Path], rays: list[Path], meshes: list[Path], output: Path
) -> None:
    """Write a protocol's targets, scans and ground truth."""
    benchmark = read_benchmark(truth)
    queries, targets = _query_rows(benchmark), _target_rows(benchmark)
    for target, model in zip(targets, models):
        off.write(output / target["file"], read_model(model))
    scans = chain.from_iterable(files.queries() for files in map(ScanFiles, rays, meshes))
    for query, scan in zip(queries, scans):
        off.write(output / query["file"], scan)
    write_truth(output, benchmark.truth())
    write_csv(output / TARGET_LISTING, [{"column": i, **target} for i, target in enumerate(targets)])
    write_csv(output / QUERY_LISTING, [{"row": i, **query} for i, query in enumerate(queries)])


def export_matrix(matrix: Path, output: Path) -> None:
    """Write each run of a method as a `.res` file."""
    for run, distances in Matrices.read(matrix).distances.items():
        write_matrix(output / f"{run}.res", distances)


def import_matrix(run: str, truth: Path, matrix: Path, output: Path) -> None:
    benchmark = read_benchmark(truth)
    rows = Axis.named([row.values() for row in _query_rows(benchmark)])
    columns = Axis.named([row.values() for row in _target_rows(benchmark)])
    queries, targets = rows.size, columns.size
    distances = read_matrix(matrix, rows, columns)
    with naming(matrix):
        check_matrix(distances, queries, targets)
        if np.isinf(distances).any():
            raise InputError(
                "the matrix holds infinity, which cannot be scaled for fusion; use a large number"
            )
    Matrices({run: distances}, {run: np.full(queries, np.nan)}, np.ones(queries, bool)).write(output)


def _query_rows(benchmark: Benchmark) -> list[dict[str, str]]:
    folders = _class_folders(benchmark)
    return [
        {"file": f"{folders[label]}/{key}/views_20/{name}.off", "id": name}
        for label, key, name in zip(benchmark.query_classes, benchmark.models, benchmark.query_ids())
    ]


def _target_rows(benchmark: Benchmark) -> list[dict[str, str]]:
    folders = _class_folders(benchmark)
    return [
        {"file": f"{folders[label]}/{key}/{key}.off", "from": path, "id": key}
        for label, key, path in zip(benchmark.target_classes, benchmark.target_ids, benchmark.targets)
    ]


def _class_folders(benchmark: Benchmark) -> dict[str, str]:
    return {
        label: f"meshes/{number:02}_" + re.sub(r"\W", "_", label)[:MAX_FOLDER_NAME]
        for number, label in enumerate(np.unique(benchmark.target_classes), 1)
    }
