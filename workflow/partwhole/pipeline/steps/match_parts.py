"""Match one test shape's parts to each whole, as `partwhole match` would, and measure the errors."""

import time
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from partwhole.arrays import Arrays
from partwhole.correspondence.inference.matching import Whole
from partwhole.correspondence.inference.weights import Weights
from partwhole.errors import InputError
from partwhole.evaluation.geodesic import geodesic_errors
from partwhole.geometry.frames import random_rotation
from partwhole.io import store
from partwhole.shapes.shape import Shape


def run(
    name: str, mode: str, seed: int, weights: Path, wholes: list[Path], parts: Path, output: Path
) -> None:
    trained, (source, *of_parts) = Weights.read(weights), store.read_each(parts)
    rng = np.random.default_rng([seed, zlib.crc32(parts.name.encode())])

    def mesh(record: Arrays) -> Shape:
        if mode == "rotated":
            return Shape(record["vertices"] @ random_rotation(rng).T + rng.normal(size=3), record["faces"])
        return Shape(record["vertices"], record["faces"])

    def records(whole: Arrays) -> Iterator[store.Record]:
        if whole["truth"][-1, 0] != source["truth"][-1, 0]:
            raise InputError(f"{whole['name']} and {source['name']} differ in their number of landmarks")
        for number, part in enumerate(of_parts, 1):
            start = time.process_time()
            if number == 1 or mode == "rotated":  # otherwise it would come out the same
                ready = Whole(trained, mesh(whole), fast=mode == "fast")
                shared, start = time.process_time() - start, time.process_time()
            found = ready.match(mesh(part))
            yield {
                "run": name,
                "mode": mode,
                "kind": part["kind"],
                "whole": whole["name"],
                "part": source["name"],
                "number": number,
                "seconds": shared + time.process_time() - start,
                "missing": 1 - Shape(part["vertices"], part["faces"]).area(),
                "found": found,
                "errors": geodesic_errors(whole["distances"], whole["truth"], part["truth"], found),
            }

    store.write_each(output, (each for file in wholes for each in records(next(store.read_each(file)))))
