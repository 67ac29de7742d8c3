"""Scan a model."""

from pathlib import Path

from partwhole import store
from partwhole.scanning.raycast import Scanner
from partwhole.stages.records import read_model


def run(scanner: Scanner, views: int, model: Path, output: Path) -> None:
    scans = scanner.scan(read_model(model), views)
    store.write_each(output, (scan._asdict() for scan in scans))
