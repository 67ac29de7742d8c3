"""Describe a whole model."""

from pathlib import Path

from partwhole.arrays import merged
from partwhole.io import store
from partwhole.methods.contract import Describer
from partwhole.pipeline.steps.records import read_model


def run(describer: Describer, model: Path, shared: list[Path], output: Path) -> None:
    store.write(output, describer.describe_target(read_model(model), merged(map(store.read, shared))))
