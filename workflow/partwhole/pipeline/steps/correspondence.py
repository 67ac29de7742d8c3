"""From a collection with ground truth to trained matchers and their errors."""

import hashlib
import time
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from partwhole.arrays import Array, Arrays, under
from partwhole.correspondence.datasets.benchmark import Labelled, shapes_of
from partwhole.correspondence.datasets.collection import Member
from partwhole.correspondence.datasets.parts import Cutter
from partwhole.correspondence.inference.matching import Whole
from partwhole.correspondence.inference.orientation import Target
from partwhole.correspondence.inference.weights import Weights, classifier_record, read_classifier
from partwhole.correspondence.model.operators import at_samples, at_vertices
from partwhole.correspondence.model.surface import Surface
from partwhole.correspondence.model.tensors import quick_products, using_threads
from partwhole.correspondence.model.working import Working
from partwhole.correspondence.recipe import Objective, Resolution, Schedule
from partwhole.correspondence.training.trainer import Group, Training
from partwhole.correspondence.training.upright import train_upright_classifier
from partwhole.errors import InputError, naming
from partwhole.evaluation.geodesic import MatchedPair, geodesic_errors
from partwhole.geometry.frames import random_rotation
from partwhole.geometry.mesh.geodesics import distances_from
from partwhole.io import store
from partwhole.pipeline.plan.models import stamps
from partwhole.pipeline.records.correspondence import (
    CutShape,
    read_cut_shape,
    read_pairs,
    write_cut_shape,
    write_pairs,
)
from partwhole.pipeline.runner.fingerprint import fingerprint
from partwhole.report import correspondence as report
from partwhole.report.tables import write_csv
from partwhole.shapes.shape import Shape

MAX_TEST_VERTICES = 30_000  # their distances take 1.8 GB
DISTANCE_BATCHES = 20  # so that only one batch of them is ever in double precision
HALF_PRECISION_FROM = 20_000  # values in an array; the large ones would fill the disk
# The weights keep this many points of this many training wholes, to find a new whole's orientation by.
REFERENCE_POINTS, MAX_REFERENCES = 400, 20


def sample_shapes(
    member: dict[str, Any], kinds: list[str], cutter: Cutter, resolution: Resolution, seed: int, output: Path
) -> None:
    """Make a training or validation shape's parts, and the operators and distances of them all."""
    shape = Member(**member)
    shapes = list(shapes_of(shape, kinds, cutter, resolution.vertices, seed))
    record: dict[str, Any] = {"count": len(shapes), "group": ascii(shape.group), "is_whole": shape.is_whole}
    for number, each in enumerate(shapes):
        with naming(shape.file):
            arrays = _sampled(each, resolution)
        if shape.split == "training":  # so that it cannot be used
            del arrays["truth"]
        record |= {f"{number}/{name}": array for name, array in arrays.items()}
    store.write(output, record, compress=False)


def _sampled(shape: Labelled, resolution: Resolution) -> Arrays:
    working = Working.of(shape.mesh, resolution.vertices, 1.0)
    operators = at_vertices(working.mesh, resolution.eigenvectors)
    arrays = at_samples(working.mesh, operators, resolution.points, is_part=bool(shape.kind)).to_record()
    landmarks, vertices = shape.truth.T
    cells = arrays.pop("cells")[working.nearest[vertices]]
    small = {
        name: array.astype(np.float32 if array.size < HALF_PRECISION_FROM else np.float16)
        for name, array in arrays.items()
    }
    return small | {"truth": np.column_stack([landmarks, cells])}


def _read_groups(files: list[Path]) -> list[Group]:
    """What `sample_shapes` wrote. Each shape is read when it is called for."""

    def read_shape(file: Path, name: str) -> Arrays:
        return under(name, store.read(file, [name]))

    groups: dict[str, Group] = {}
    for file in files:
        about = store.read(file, ["group", "count", "is_whole"])
        group = groups.setdefault(str(about["group"]), Group([], []))
        whole, *parts = (partial(read_shape, file, str(number)) for number in range(about["count"]))
        if about["is_whole"]:
            group.wholes.append(whole)
        group.parts.extend(parts)
    return [group for group in groups.values() if group.wholes]


def cut_test_shapes(
    member: dict[str, Any], kinds: list[str], cutter: Cutter, seed: int, output: Path
) -> None:
    """Make a test shape's parts. A whole also gets the distances that errors are measured in."""
    source = Member(**member)
    whole, *parts = shapes_of(source, kinds, cutter, cutter.test_vertices, seed)
    shape = CutShape(source.name.encode(errors="backslashreplace").decode(), whole, parts)
    if source.is_whole:
        with naming(source.file):
            shape = replace(shape, distances=_all_distances(whole.mesh))
    write_cut_shape(output, shape)


def _all_distances(whole: Shape) -> Array:
    count = len(whole.vertices)
    if count > MAX_TEST_VERTICES:
        raise InputError(f"has {count:,} vertices; a test whole may have {MAX_TEST_VERTICES:,}")
    batches = np.array_split(np.arange(count), DISTANCE_BATCHES)
    distances = np.vstack([distances_from(whole, sources).astype(np.float16) for sources in batches])
    used = np.unique(whole.faces)
    if np.isinf(distances[used[0], used]).any():
        raise InputError("is in pieces, so errors cannot be measured along it")
    return distances


def train_classifier(schedule: Schedule, training: list[Path], output: Path, threads: int) -> None:
    """Train the network that says which way up a shape is."""
    shapes = [shape for group in _read_groups(training) for shape in group.wholes + group.parts]
    with using_threads(threads), quick_products():
        store.write(output, classifier_record(train_upright_classifier(shapes, schedule)))


def train_matcher(
    layer: str,
    objective: Objective,
    schedule: Schedule,
    resolution: Resolution,
    training: list[Path],
    validation: list[Path],
    classifier: Path,
    output: Path,
    history: Path,
    threads: int,
) -> None:
    """Carries on from where a killed run stopped, if there was one."""
    # Not an output of the rule, since Snakemake deletes those when a job is killed.
    checkpoint = output.with_suffix(".checkpoint.h5")
    code = fingerprint(f"{__name__}:train_matcher")
    basis = [layer, objective, schedule, stamps(training + validation), code]
    job = hashlib.sha256(ascii(basis).encode()).hexdigest()
    groups, trainer = _read_groups(training), Training(layer, objective, schedule)
    if checkpoint.exists() and (state := store.read(checkpoint))["job"] == job:
        trainer.resume(state)
        print(f"{layer}: resuming at step {trainer.history[-1][0]}")
    with using_threads(threads):
        for state in trainer.run(groups, _read_groups(validation)):
            store.write(checkpoint, {"job": job, **state})
            step, loss, error = trainer.history[-1]
            print(f"{layer}: step {step}, loss {loss:.3g}, validation error {error:.2f}")
    with torch.no_grad():
        firsts = (Surface.from_record(group.wholes[0]()) for group in groups[:MAX_REFERENCES])
        references = [Target.of(trainer.matcher, whole, REFERENCE_POINTS) for whole in firsts]
    Weights(trainer.matcher, read_classifier(store.read(classifier)), resolution, references).write(output)
    write_csv(history, [dict(zip(("step", "loss", "validation_error"), row)) for row in trainer.history])
    checkpoint.unlink()


def match_parts(
    run: str, mode: str, seed: int, weights: Path, wholes: list[Path], parts: Path, output: Path
) -> None:
    """Match one test shape's parts to each whole, as `partwhole match` would, and measure the errors."""
    trained, source = Weights.read(weights), read_cut_shape(parts)
    rng = np.random.default_rng([seed, zlib.crc32(parts.name.encode())])

    def posed(mesh: Shape) -> Shape:
        if mode != "rotated":
            return mesh
        return Shape(mesh.vertices @ random_rotation(rng).T + rng.normal(size=3), mesh.faces)

    def pairs(target: CutShape) -> Iterator[MatchedPair]:
        assert target.distances is not None
        if target.whole.truth[-1, 0] != source.whole.truth[-1, 0]:
            raise InputError(f"{target.name} and {source.name} differ in their number of landmarks")
        for number, part in enumerate(source.parts, 1):
            if number == 1 or mode == "rotated":  # otherwise it would come out the same
                start = time.process_time()
                ready = Whole(trained, posed(target.whole.mesh), fast=mode == "fast")
                preparing = time.process_time() - start
            start = time.process_time()
            found = ready.match(posed(part.mesh))
            yield MatchedPair(
                run=run,
                mode=mode,
                kind=part.kind,
                whole=target.name,
                part=source.name,
                number=number,
                seconds=preparing + time.process_time() - start,
                missing=1 - part.mesh.area(),
                found=found,
                errors=geodesic_errors(target.distances, target.whole.truth, part.truth, found),
            )

    write_pairs(output, (pair for file in wholes for pair in pairs(read_cut_shape(file))))


def score_matches(
    matches: list[Path], shapes: list[Path], metrics: Path, pairs: Path, curves: Path, figures: Path
) -> None:
    """Write the benchmark's tables and pictures."""
    matched = [pair for file in matches for pair in read_pairs(file) if len(pair.errors)]
    write_csv(metrics, report.metrics(matched))
    write_csv(pairs, report.per_pair(matched))
    write_csv(curves, report.pck_curves(matched))
    meshes = {
        shape.name: [each.mesh for each in (shape.whole, *shape.parts)]
        for shape in map(read_cut_shape, shapes)
    }
    for picture in report.pictures(matched, meshes):
        picture.save(figures)
