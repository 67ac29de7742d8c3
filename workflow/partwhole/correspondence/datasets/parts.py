"""The kinds of part that the benchmark makes, and their settings."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from partwhole.errors import InputError
from partwhole.scanning.parts import Part, cut_by_plane, punch_holes, range_scan
from partwhole.settings import Configured, setting
from partwhole.shapes.shape import Shape

MIN_AREA = 0.2  # of the whole's. A recipe can leave a scrap, which is drawn again
TRIES = 100  # draws, after which the settings are at fault


@dataclass(frozen=True)
class Cutter(Configured):
    section = "correspondence"

    test_vertices: int = setting(5000, minimum=500, maximum=20_000)
    m_holes: int = setting(4, minimum=1, maximum=1000)
    m_radius: float = setting(0.16, exclusiveMinimum=0)
    h_holes: int = setting(13, minimum=1, maximum=1000)
    h_radius: float = setting(0.10, exclusiveMinimum=0)

    def part(self, mesh: Shape, kind: str, rng: np.random.Generator) -> Part:
        """Of a complete mesh of area 1."""
        makers: dict[str, Callable[[], Part]] = {
            "M": lambda: punch_holes(mesh, self.m_holes, self.m_radius, rng),
            "H": lambda: punch_holes(mesh, self.h_holes, self.h_radius, rng),
            "cut": lambda: cut_by_plane(mesh, rng),
            "scan": lambda: range_scan(mesh, rng),
        }
        for _ in range(TRIES):
            part = makers[kind]()
            if part.mesh.area() >= MIN_AREA:
                return part
        raise InputError(f"no part of the kind {kind} keeps {MIN_AREA:.0%} of the area")
