"""Train the network that says which way up a shape is."""

from pathlib import Path

from partwhole.correspondence.inference.weights import named_arrays
from partwhole.correspondence.model.surface import quick_products, using_threads
from partwhole.correspondence.model.upright_classifier import train_compass
from partwhole.correspondence.recipe import Schedule
from partwhole.io import store
from partwhole.pipeline.steps.sampled import read_groups


def run(schedule: Schedule, training: list[Path], output: Path, threads: int) -> None:
    shapes = [shape for group in read_groups(training) for shape in group.wholes + group.parts]
    with using_threads(threads), quick_products():
        store.write(output, named_arrays("compass", train_compass(shapes, schedule).state_dict()))
