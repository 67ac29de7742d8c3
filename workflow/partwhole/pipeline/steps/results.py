"""From matrices to measures."""

import time
from pathlib import Path

import numpy as np

from partwhole.arrays import Array
from partwhole.evaluation.benchmark import Benchmark
from partwhole.evaluation.chance import QueryFilter
from partwhole.evaluation.fusion import Fusion
from partwhole.evaluation.measures import MAIN_MEASURES, RULES, average, score_queries
from partwhole.io import store
from partwhole.pipeline.plan.models import find_models
from partwhole.pipeline.records.descriptions import TargetFiles
from partwhole.pipeline.records.results import (
    Matrices,
    read_benchmark,
    read_summaries,
    write_benchmark,
    write_scores,
)
from partwhole.recognition.graph import build_graph, load_graph
from partwhole.recognition.rerank import SUFFIX, is_diffused, reach_of, rerank
from partwhole.report.pairs import COLUMNS, paired_tests
from partwhole.report.summary import Scores
from partwhole.report.tables import write_csv


def list_truth(
    dataset: str, keep: QueryFilter, targets: list[str], rays: list[Path], meshes: list[Path], output: Path
) -> None:
    """List a protocol's rows and columns. Labels enter the workflow here, out of every method's reach.

    `targets` are the keys of the models that are searched.
    """
    models = find_models(Path(dataset))
    keys, scans = [], []
    for views, faces in zip(rays, meshes):
        sizes = store.read_each(faces, ["points", "triangles", "partiality"])
        for view, size in zip(store.read_each(views, ["face", "kind"]), sizes):
            keys.append(views.stem)
            scans.append(view | size)
    facts = {name: np.array([scan[name] for scan in scans]) for name in scans[0]}
    columns = {key: column for column, key in enumerate(targets)}
    benchmark = Benchmark(
        models=np.array(keys),
        paths=_printable([models[key].path for key in keys]),
        query_classes=_printable([models[key].label for key in keys]),
        tiny=facts["points"] < keep.min_points,
        targets=_printable([models[key].path for key in targets]),
        target_ids=np.array(targets),
        target_classes=_printable([models[key].label for key in targets]),
        sources=np.array([columns[key] for key in keys]) if keys[0] in columns else None,
        **facts,
    )
    write_benchmark(output, benchmark)


def _printable(names: list[str]) -> Array:
    """A file's name need not be valid UTF-8."""
    return np.array([name.encode(errors="backslashreplace").decode() for name in names])


def fuse(fusion: Fusion, truth: Path, matrices: list[Path], output: Path, sweep: Path) -> None:
    """Fuse runs, and sweep omega. `matrices` has the file of each of the fusion's runs."""
    runs = [name.partition("/")[2] for name in fusion.runs]
    inputs = [Matrices.read(path, [run]) for path, run in zip(matrices, runs)]
    benchmark = read_benchmark(truth)
    blend = fusion.blender([each.distances[run] for each, run in zip(inputs, runs)])
    scores = fusion.sweep(blend, benchmark.truth())
    chosen = fusion.held_out_omegas(scores, benchmark.models)

    omegas: dict[str, Array | float] = {f"omega{float(omega)}": omega for omega in fusion.omegas}
    omegas["best"] = chosen[:, None]
    seconds = np.sum([each.seconds[run] for each, run in zip(inputs, runs)], axis=0)
    fused = Matrices(
        distances={run: blend(omega).astype(np.float32) for run, omega in omegas.items()},
        seconds=dict.fromkeys(omegas, seconds),
        answered=np.any([each.answered for each in inputs], axis=0),
    )
    fused.write(output, best_omegas=chosen)

    rows = []
    for omega, of_queries in scores.items():
        means = average(of_queries)
        measures = {name: float(means[name]) for name in MAIN_MEASURES}
        rows.append({"omega": omega, **measures, "chosen_for": int((chosen == omega).sum())})
    write_csv(sweep, rows)


def link_models(targets: list[Path], output: Path) -> None:
    """The graph that viewfit diffuses over, from its descriptions of the models."""
    described = TargetFiles(targets)
    store.write(output, build_graph(described.column("layout"), [(described.column("surroundings"), 1.0)]))


def rerank_matrix(method: str, matrix: Path, graph: Path, output: Path) -> None:
    """Diffuse each of a method's runs that is not diffused already."""
    found, reach = Matrices.read(matrix), reach_of(load_graph(store.read(graph)))
    distances, seconds = {}, {}
    for run in (run for run in found.distances if not is_diffused(method, run)):
        start = time.process_time()
        distances[run + SUFFIX] = rerank(found.distances[run], reach)
        seconds[run + SUFFIX] = found.seconds[run] + (time.process_time() - start) / len(found.answered)
    Matrices(distances, seconds, found.answered).write(output)


def score(method: str, truth: Path, matrix: Path, output: Path) -> None:
    """Score each query of a method's runs."""
    known, found = read_benchmark(truth).truth(), Matrices.read(matrix)
    scores = (
        Scores(
            method=method,
            run=run,
            rules=rules,
            measures=score_queries(distances, known, rules),
            seconds=found.seconds[run],
            answered=found.answered,
            first=distances.argmin(axis=1),
        )
        for run, distances in found.distances.items()
        for rules in RULES
    )
    write_scores(output, scores)


def write_metrics(
    variants: list[str],
    scores: list[Path],
    truths: list[Path],
    metrics: Path,
    classes: Path,
    kinds: Path,
    curves: Path,
    pairs: Path,
) -> None:
    summaries = read_summaries(variants, scores, truths)
    write_csv(metrics, [summary.metrics for summary in summaries])
    write_csv(classes, [row for summary in summaries for row in summary.per_class()])
    write_csv(kinds, [row for summary in summaries for row in summary.per_kind()])
    write_csv(curves, [row for summary in summaries for row in summary.precision_recall()])
    write_csv(pairs, paired_tests(summaries), COLUMNS)
