"""Mesh a model's scans, and measure their partiality."""

from pathlib import Path

from partwhole.io import store
from partwhole.pipeline.steps.records import mesh_record, read_model
from partwhole.scanning.triangulate import Triangulator


def run(triangulator: Triangulator, model: Path, rays: Path, output: Path) -> None:
    area = read_model(model).area()
    records = (
        mesh_record(
            triangulator.triangulate(scan["points"], scan["direction"], float(scan["spacing"])),
            scan["on_model"],
            area,
        )
        for scan in store.read_each(rays)
    )
    store.write_each(output, records)
