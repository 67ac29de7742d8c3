"""Draw some searches by a protocol's best run."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from partwhole.io import store
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Method
from partwhole.methods.registry import describe_query
from partwhole.pipeline.steps.records import read_model
from partwhole.pipeline.steps.score import read_summaries
from partwhole.report.gallery import MATCHES, choose_scans, draw_search
from partwhole.shapes.shape import Shape


def run(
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
    """`fits` holds the aligner's, if it was run. `sources`, `rays` and `meshes` are of the scanned models."""
    listed = store.read(truth)
    best = max((s for s in read_summaries(scores) if s.rules == "paper"), key=lambda s: s.metrics()["MAP"])
    matrix = next(file for file in matrices if file.stem == best.method)
    (distances,) = store.read(matrix, [f"distances/{best.run}"]).values()
    fitted = aligner.load(store.read(fits[0])) if best.method == aligner.section else None
    files = {each[0].stem: each for each in zip(sources, rays, meshes)}

    def records() -> Iterator[store.Record]:
        usable = best.answered & (listed["triangles"] > 0)
        for title, row in choose_scans(best.scores["MAP"], listed["models"], usable).items():
            key, label = listed["models"][row], listed["query_classes"][row]
            source, *of_scans = files[key]
            view, mesh = next(
                islice(zip(*map(store.read_each, of_scans)), (listed["models"][:row] == key).sum(), None)
            )
            scan, columns = (
                Shape(view["points"], mesh["faces"]),
                np.argsort(distances[row], kind="stable")[:MATCHES],
            )
            found = {}
            if fitted is not None:
                found = aligner.search(
                    describe_query(aligner, scan.transformed(view["pose"])), fitted, None, Clock()
                )[1]
            aligned = {
                place: found[column]._replace(transform=found[column].transform @ view["pose"])
                for place, column in enumerate(columns)
                if column in found
            }
            matches = [
                (listed["targets"][i], read_model(targets[i]), listed["target_classes"][i] == label)
                for i in columns
            ]
            on_model = Shape(scan.vertices, scan.faces[view["on_model"][scan.faces].all(axis=1)])
            about = {
                "title": title,
                "run": f"{best.method} {best.run}",
                "source": listed["paths"][row],
                "label": label,
            }
            yield (
                about
                | {"precision": best.scores["MAP"][row]}
                | draw_search(on_model, view["direction"], read_model(source), matches, aligned)
            )

    store.write_each(output, records())
