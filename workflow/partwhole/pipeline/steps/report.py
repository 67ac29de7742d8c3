"""The report, and its gallery of searches."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from partwhole.io import store
from partwhole.io.files import replacing
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Method, Registration
from partwhole.methods.registry import describe_query
from partwhole.pipeline.records.results import Matrices, read_benchmark, read_summaries
from partwhole.pipeline.records.scans import ScanFiles, part_on_model, read_model
from partwhole.report.correspondence import read_exhibits
from partwhole.report.gallery import MATCHES, Candidate, Search, choose_scans, draw_search
from partwhole.report.page import Results, render_page
from partwhole.report.retrieval import Protocol
from partwhole.report.scanning import Example
from partwhole.report.summary import ranked
from partwhole.report.tables import read_csv


def draw_gallery(
    aligner: Method,
    truth: Path,
    scores: list[Path],
    matrices: list[Path],
    fits: list[Path],
    targets: list[Path],
    sources: list[Path],
    rays: list[Path],
    meshes: list[Path],
    output: Path,
) -> None:
    """Draw some searches by a protocol's best run.

    `fits` holds the aligner's, if it was run. `sources`, `rays` and `meshes` are of the scanned models.
    """
    benchmark = read_benchmark(truth)
    summaries = read_summaries([""] * len(scores), scores, [truth] * len(scores))
    best = ranked(summaries)[0].scores
    matrix = next(file for file in matrices if file.stem == best.method)
    distances = Matrices.read(matrix, [best.run]).distances[best.run]
    fitted = aligner.load(store.read(fits[0])) if best.method == aligner.section else None
    scanned = {file.stem: number for number, file in enumerate(sources)}

    def search(title: str, row: int) -> Search:
        key, label = benchmark.models[row], benchmark.query_classes[row]
        number, earlier_views = scanned[key], (benchmark.models[:row] == key).sum()
        scans = ScanFiles(rays[number], meshes[number]).in_model_frame()
        view, scan = next(islice(scans, earlier_views, None))
        found: dict[int, Registration] = {}
        if fitted is not None:
            query = describe_query(aligner, scan.transformed(view.pose))
            _, found = aligner.search(query, fitted, None, Clock())
        candidates = []
        for column in np.argsort(distances[row], kind="stable")[:MATCHES]:
            relevant = benchmark.target_classes[column] == label
            candidate = Candidate(benchmark.targets[column], read_model(targets[column]), relevant)
            if column in found:
                transform = found[column].transform @ view.pose
                candidate = replace(candidate, transform=transform, verified=found[column].verified)
            candidates.append(candidate)
        source = read_model(sources[number])
        return Search(
            title=title,
            run=f"{best.method} {best.run}",
            source=benchmark.paths[row],
            label=label,
            precision=best.measures["MAP"][row],
            drawing=draw_search(part_on_model(scan, view.on_model), view.direction, source, candidates),
        )

    usable = best.answered & (benchmark.triangles > 0)
    chosen = choose_scans(best.measures["MAP"], benchmark.models, usable)
    store.write_each(output, (search(title, row).to_record() for title, row in chosen.items()))


def write_report(
    config: dict[str, Any],
    variants: list[str],
    labels: list[str],
    skipped: list[str],
    matching: str,
    scores: list[Path],
    truths: list[Path],
    sweeps: list[Path],
    galleries: list[Path],
    models: list[Path],
    rays: list[Path],
    meshes: list[Path],
    output: Path,
    files: Path,
) -> None:
    """`labels`, `models`, `rays` and `meshes` are of an example of each class.

    `matching` is the folder of the correspondence benchmark's results, which need not exist.
    """
    summaries = read_summaries(variants, scores, truths)
    swept = {path.name.removesuffix("_sweep.csv"): read_csv(path) for path in sweeps}
    protocols = [
        Protocol(
            name=gallery.stem,
            summaries=[summary for summary in summaries if summary.protocol == gallery.stem],
            sweep=swept.get(gallery.stem, []),
            searches=[Search.from_record(record) for record in store.read_each(gallery)],
            seed=config["seed"],
        )
        for gallery in galleries
    ]
    examples = list(map(_example, labels, models, map(ScanFiles, rays, meshes)))
    results = Results(config, protocols, examples, read_exhibits(Path(matching)), skipped)
    page, exhibits = render_page(results)
    for exhibit in exhibits:
        exhibit.save(files)
    with replacing(output) as temporary:
        temporary.write_text(page, "utf-8", "backslashreplace")


def _example(label: str, model: Path, scans: ScanFiles) -> Example:
    view, scan = next(scans.in_model_frame())
    return Example(label, read_model(model), scan, view.direction)
