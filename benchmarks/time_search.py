"""viewfit against Open3D's registration recipe, as whole searches of the same library for the same scans."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import partwhole
from harness import Comparison
from partwhole.evaluation.labels import read_labels
from partwhole.evaluation.measures import Truth, average, score_queries
from partwhole.io.collection import find_meshes
from partwhole.shapes.shape import Shape

SCANS = 40


def comparisons(dataset: Path) -> Iterator[Comparison]:
    meshes = find_meshes(dataset)
    labels = np.array(read_labels(dataset, meshes))
    sources = np.linspace(0, len(meshes) - 1, SCANS).astype(int)
    # As in the `paper` protocol, since the recipe cannot find scale.
    scans = [partwhole.scan(dataset / meshes[source])[i % 20] for i, source in enumerate(sources)]
    truth = Truth(labels, labels[sources], sources)
    (ours, our_scores), (theirs, their_scores) = (
        _search(dataset, name, scans, truth) for name in ("viewfit", "ransac")
    )
    size = f"mean of {SCANS} scans, {len(meshes)} models"
    yield Comparison(f"viewfit search ({our_scores})", size, ours, {f"Open3D ({their_scores})": theirs})


def _search(dataset: Path, method: str, scans: list[Shape], truth: Truth) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as folder:
        partwhole.index(dataset, f"{folder}/library.h5", method, cores=1)
        library = partwhole.Library(f"{folder}/library.h5")
        library.search(scans[0])  # loads the kernels
        results = [library.search(scan, len(library.models)) for scan in scans]
    ranks = np.array(
        [np.argsort([library.models.index(match.model) for match in each.matches]) for each in results]
    )
    scores = score_queries(ranks, truth)
    summary = f"source first {np.mean(scores['MQR'] == 1):.2f}, MAP {average(scores)['MAP']:.2f}"
    return float(np.mean([result.seconds for result in results])), summary
