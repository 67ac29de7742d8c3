"""Train the network that says which way up a shape is."""

from pathlib import Path

from partwhole import store
from partwhole.correspondence.compass import train_compass
from partwhole.correspondence.recipe import Schedule
from partwhole.correspondence.surface import quick_products, using_threads
from partwhole.correspondence.weights import named_arrays
from partwhole.stages.sampled import read_groups


def run(schedule: Schedule, training: list[Path], output: Path, threads: int) -> None:
    shapes = [shape for group in read_groups(training) for shape in group.wholes + group.parts]
    with using_threads(threads), quick_products():
        store.write(output, named_arrays("compass", train_compass(shapes, schedule).state_dict()))
