"""Could another definition of partiality explain the official figures? Compares means by class."""

import argparse
from pathlib import Path

import numpy as np

from partwhole.evaluation.track import read_cla
from partwhole.geometry.mesh.refine import weld
from partwhole.io.collection import find_meshes
from partwhole.io.read import read_shape
from partwhole.scanning.raycast import Raster, Scanner
from partwhole.scanning.triangulate import Triangulator
from partwhole.shapes.normalize import normalize
from partwhole.shapes.shape import Shape


def partialities(model: Shape, views: int) -> dict[str, float]:
    """The mean over a model's scans, by each definition."""

    def scanned_area(resolution: int) -> float:
        scans = Scanner(Raster(resolution)).scan(model, views)
        meshes = (Triangulator().triangulate(scan.points, scan.direction, scan.spacing) for scan in scans)
        return float(np.mean([mesh.area() for mesh in meshes]))

    seen = scanned_area(512)
    projected = np.mean([len(scan.points) * scan.spacing**2 for scan in Scanner().scan(model, views)])
    return {
        "Ours": seen / model.area(),
        "Both sides of every face": seen / (2 * weld(model).area()),
        "Projected area": projected / model.area(),
        "128 rays a side": scanned_area(128) / model.area(),
        "64 rays a side": scanned_area(64) / model.area(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, help="a folder for each of the track's classes, in its order")
    parser.add_argument("track", type=Path, help="holds the track's query.cla and partiality.txt")
    parser.add_argument("--views", type=int, default=4)
    arguments = parser.parse_args()

    of_queries = np.loadtxt(arguments.track / "partiality.txt", skiprows=1)
    classes = read_cla(arguments.track / "query.cla").values()
    official = np.array([of_queries[list(map(int, queries))].mean() for queries in classes])
    meshes = find_meshes(arguments.dataset)
    models = (normalize(read_shape(arguments.dataset / mesh))[0] for mesh in meshes)
    rows = [partialities(model, arguments.views) for model in models]
    labels = np.unique([Path(mesh).parts[0] for mesh in meshes], return_inverse=True)[1]

    print("| Definition | Mean | Official over ours: median (range) | Correlation |\n|---|---|---|---|")
    for name in rows[0]:
        ours = np.bincount(labels, [row[name] for row in rows]) / np.bincount(labels)
        low, median, high = np.quantile(official / ours, [0, 0.5, 1])
        correlation = np.corrcoef(official, ours)[0, 1]
        print(f"| {name} | {ours.mean():.3f} | {median:.2f} ({low:.2f} to {high:.2f}) | {correlation:.2f} |")


if __name__ == "__main__":
    main()
