"""Train the network that says which way up a shape is."""

from pathlib import Path

from partwhole.correspondence.inference.weights import classifier_record
from partwhole.correspondence.model.tensors import quick_products, using_threads
from partwhole.correspondence.recipe import Schedule
from partwhole.correspondence.training.upright import train_upright_classifier
from partwhole.io import store
from partwhole.pipeline.steps.sampled import read_groups


def run(schedule: Schedule, training: list[Path], output: Path, threads: int) -> None:
    shapes = [shape for group in read_groups(training) for shape in group.wholes + group.parts]
    with using_threads(threads), quick_products():
        store.write(output, classifier_record(train_upright_classifier(shapes, schedule)))
