"""What the timings have in common."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from partwhole.arrays import Array
from partwhole.io.collection import find_meshes
from partwhole.io.read import read_shape
from partwhole.shapes.normalize import normalize
from partwhole.shapes.shape import Shape

HERE = Path(__file__).parent


@dataclass
class Comparison:
    task: str
    size: str
    ours: float
    peers: dict[str, float]

    def __str__(self) -> str:
        peers = ", ".join(f"{name} {_duration(seconds)}" for name, seconds in self.peers.items())
        lead = f"{min(self.peers.values()) / self.ours:.1f}x" if self.peers else ""
        return f"| {self.task} | {self.size} | {_duration(self.ours)} | {peers} | {lead} |"


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least of a few tries, which leaves out compiling."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def some_models(dataset: Path, count: int) -> list[Shape]:
    """Evenly spaced through the data set."""
    meshes = find_meshes(dataset)
    chosen = np.unique(np.linspace(0, len(meshes) - 1, count).astype(int))
    return [normalize(read_shape(dataset / meshes[i]))[0] for i in chosen]


class PclRun(NamedTuple):
    outputs: list[Array]  # flat
    seconds: float  # PCL's own CPU time, without its file handling


def run_pcl(command: str, inputs: list[Array], radius: float, output_types: list[type]) -> PclRun:
    """A command of pcl/README.md."""
    with tempfile.TemporaryDirectory() as folder:
        sources = [f"{folder}/in{i}" for i in range(len(inputs))]
        results = [f"{folder}/out{i}" for i in range(len(output_types))]
        for file, array in zip(sources, inputs):
            array.astype(np.float32 if array.dtype.kind == "f" else np.int32).tofile(file)
        arguments = [_pcl_peer(), command, *sources, str(radius), *results]
        times = json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)
        outputs = list(map(np.fromfile, results, output_types))
    return PclRun(outputs, times["seconds"] + times.get("normal_seconds", 0))


def pcl_seconds(command: str, inputs: list[Array], radius: float, outputs: int = 1) -> float:
    return run_pcl(command, inputs, radius, [np.byte] * outputs).seconds


@cache
def _pcl_peer() -> Path:
    program = HERE.parent / "build/pcl_peer"
    program.parent.mkdir(exist_ok=True)
    if not program.exists() and subprocess.run(["sh", HERE / "pcl/build.sh", program]).returncode:
        sys.exit(
            "Cannot build the PCL peer. On Debian or Ubuntu: sudo apt-get install g++ pkg-config libpcl-dev"
        )
    return program
