"""How much does `sbr_2d3d` owe to the direction from which it looks at a scan?"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

from partwhole.arrays import Array
from partwhole.descriptors.shape_context_2d import shape_contexts_2d
from partwhole.descriptors.zfec import zfec
from partwhole.evaluation.measures import Truth, average, score_queries
from partwhole.geometry.frames import axes_towards
from partwhole.geometry.images.outline import facing_axes, scan_silhouette
from partwhole.geometry.mesh.surface import surface_axes
from partwhole.io.collection import find_meshes
from partwhole.io.read import read_shape
from partwhole.methods.clock import Clock
from partwhole.methods.sbr_2d3d import Sbr2d3d
from partwhole.methods.shared.outlines import Outlines
from partwhole.scanning.raycast import Scanner
from partwhole.scanning.triangulate import Triangulator
from partwhole.shapes.normalize import normalize
from partwhole.shapes.shape import Shape

# From a scan and its scanner's direction, the axes to look along.
DIRECTIONS: dict[str, Callable[[Shape, Array], Array]] = {
    "The way that its faces point (ours)": lambda scan, _: facing_axes(scan),
    "The scanner's own": lambda _, scanner: axes_towards(scanner),
    "Its axis of least variance": lambda scan, _: surface_axes(scan)[1],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, help="a folder for each class")
    parser.add_argument("--views", type=int, default=2)
    arguments = parser.parse_args()

    meshes = find_meshes(arguments.dataset)
    models = [normalize(read_shape(arguments.dataset / mesh))[0] for mesh in meshes]
    method, outlines = Sbr2d3d(candidates=(16,)), Outlines()
    fitted = method.fit([outlines.describe_target(model, {}) for model in models])
    rows: dict[str, list[Array]] = {name: [] for name in DIRECTIONS}
    for view in (view for model in models for view in Scanner().scan(model, arguments.views)):
        scan = Triangulator().triangulate(view.points, view.direction, view.spacing)
        for name, choose in DIRECTIONS.items():
            axes = choose(scan, view.direction)
            seen = scan_silhouette(scan, axes, outlines.resolution, outlines.closing, outlines.dilation)
            query = {"zfec": zfec(seen), "contexts": shape_contexts_2d(seen.contours)}
            rows[name].append(method.distances(query, fitted, Clock())["views16"])

    classes = np.unique([Path(mesh).parts[0] for mesh in meshes], return_inverse=True)[1]
    sources = np.repeat(np.arange(len(meshes)), arguments.views)
    truth = Truth(classes, classes[sources], sources)
    print("| Direction | NN | MAP |\n|---|---|---|")
    for name, distances in rows.items():
        means = average(score_queries(np.array(distances), truth, "legacy"))
        print(f"| {name} | {means['NN']:.3f} | {means['MAP']:.3f} |")


if __name__ == "__main__":
    main()
