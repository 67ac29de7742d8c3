"""Train a matcher, from where a killed run stopped if there was one."""

import hashlib
import sys
from pathlib import Path

import torch

from partwhole.correspondence.inference.orientation import Target
from partwhole.correspondence.inference.weights import Weights, read_classifier
from partwhole.correspondence.model.surface import Surface
from partwhole.correspondence.model.tensors import using_threads
from partwhole.correspondence.recipe import Objective, Resolution, Schedule
from partwhole.correspondence.training.trainer import Training
from partwhole.io import store
from partwhole.pipeline.runner.fingerprint import fingerprint
from partwhole.pipeline.steps.sampled import read_groups
from partwhole.report.tables import write_csv

REFERENCE_POINTS, MAX_REFERENCES = 400, 20


def run(
    layer: str,
    objective: Objective,
    schedule: Schedule,
    resolution: Resolution,
    training: list[Path],
    validation: list[Path],
    compass: Path,
    output: Path,
    history: Path,
    threads: int,
) -> None:
    # Not an output of the rule, since Snakemake deletes those when a job is killed.
    checkpoint = output.with_suffix(".checkpoint.h5")
    stamps = [(file.name, file.stat().st_mtime_ns) for file in training + validation]
    job = hashlib.sha256(
        ascii([layer, objective, schedule, stamps, fingerprint(__name__)]).encode()
    ).hexdigest()
    groups, trainer = read_groups(training), Training(layer, objective, schedule)
    if checkpoint.exists() and (state := store.read(checkpoint))["job"] == job:
        trainer.resume(state)
        print(f"{layer}: resuming at step {trainer.history[-1][0]}", file=sys.stderr)
    with using_threads(threads):
        for state in trainer.run(groups, read_groups(validation)):
            store.write(checkpoint, {"job": job, **state})
            step, loss, error = trainer.history[-1]
            print(f"{layer}: step {step}, loss {loss:.3g}, validation error {error:.2f}", file=sys.stderr)
    with torch.no_grad():
        firsts = (Surface.from_record(group.wholes[0]()) for group in groups[:MAX_REFERENCES])
        references = [Target.of(trainer.matcher, whole, REFERENCE_POINTS) for whole in firsts]
    Weights(trainer.matcher, read_classifier(store.read(compass)), resolution, references).write(output)
    write_csv(history, [dict(zip(("step", "loss", "validation_error"), row)) for row in trainer.history])
    checkpoint.unlink()
