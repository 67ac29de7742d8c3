"""Scan a model."""

from pathlib import Path

from partwhole import store
from partwhole.scanning.raycast import Scanner
from partwhole.stages.records import read_model


def run(scanner: Scanner, protocol: str, views: int, seed: int, model: Path, output: Path) -> None:
    scans = scanner.scan(read_model(model), protocol, views, seed)
    store.write_each(output, (scan._asdict() for scan in scans))
