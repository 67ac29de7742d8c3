"""Scan a model."""

from pathlib import Path

from partwhole.io import store
from partwhole.pipeline.steps.records import read_model
from partwhole.scanning.raycast import Scanner


def run(scanner: Scanner, views: int, model: Path, output: Path) -> None:
    scans = scanner.scan(read_model(model), views)
    store.write_each(output, (scan._asdict() for scan in scans))
