"""The paper's pictures of the benchmark itself: its models, the stages of a scan, and viewpoint entropy."""

from dataclasses import dataclass

import numpy as np

from partwhole.arrays import Array
from partwhole.geometry.frames import axes_towards, fibonacci_directions
from partwhole.geometry.images.render import render
from partwhole.methods.shared.outlines import viewpoint_entropy
from partwhole.report import figures
from partwhole.report.exhibits import Picture
from partwhole.scanning.icosahedron import FACES, VERTICES
from partwhole.shapes.shape import Shape
from partwhole.view.pictures import BLUE, GREY, camera, picture, rods, splats

STAGE_PIXELS, STAGE_POINTS = 260, 2500
LINE_RADIUS = 0.004  # of the icosahedron's edges and of a scan's points, in the model's longest sides
ENTROPY_VIEWS, ENTROPY_PIXELS = 642, 192
ASIDE = np.array([0.7, 0.3, 1.0])  # a direction in the scanner's frame


@dataclass(frozen=True)
class Example:
    label: str
    model: Shape
    scan: Shape  # in the model's frame
    direction: Array  # (3,) towards the scanner

    def camera(self) -> Array:
        """From a little aside, so that both the scan and what it missed can be seen."""
        return camera(ASIDE @ camera(self.direction))

    def picture(self) -> bytes:
        return picture([(self.model, GREY), (self.scan, BLUE)], self.camera())


def scan_stages(example: Example) -> list[Picture]:
    edges = np.stack([FACES, np.roll(FACES, 1, axis=1)], axis=2).reshape(-1, 2)
    cage = rods(VERTICES[edges] / 2, LINE_RADIUS)
    points = np.random.default_rng(0).permutation(example.scan.vertices)[:STAGE_POINTS]
    dots = splats(points, np.broadcast_to(example.camera()[2], points.shape), LINE_RADIUS)
    frame = Shape(example.model.vertices)
    stages = {
        "icosahedron": (
            "Rays are cast from each face of an icosahedron",
            [(cage, BLUE), (example.model, GREY)],
        ),
        "points": ("Some of one face's hits", [(frame, GREY), (dots, BLUE)]),
        "mesh": ("The hits, triangulated", [(frame, GREY), (example.scan, BLUE)]),
    }
    return [
        Picture(f"scan_{name}.png", caption, picture(layers, example.camera(), STAGE_PIXELS))
        for name, (caption, layers) in stages.items()
    ]


def entropy_sphere(example: Example) -> Picture:
    directions = fibonacci_directions(ENTROPY_VIEWS)
    radius = np.linalg.norm(example.model.vertices, axis=1).max()
    views = (render(example.model, axes, ENTROPY_PIXELS, radius).face for axes in axes_towards(directions))
    svg = figures.on_sphere(directions, np.array(list(map(viewpoint_entropy, views))), "Viewpoint entropy")
    return Picture("viewpoint_entropy.svg", "The same model's viewpoint entropy, from every direction", svg)
