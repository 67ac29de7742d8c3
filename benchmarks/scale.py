"""Index a large library of distorted copies of a data set's models, and search it on one core."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from partwhole.scanning.raycast import Posed
from partwhole.shapes.collection import find_meshes
from partwhole.shapes.formats import ply
from partwhole.shapes.normalize import read_normalized
from partwhole.shapes.shape import Shape

SCANS = 200


def distorted(model: Shape, rng: np.random.Generator) -> Shape:
    """Stretched by about a tenth, and gently bent."""
    stretched = model.vertices @ (np.eye(3) + rng.normal(0, 0.1, (3, 3)))
    return Shape(stretched + 0.04 * np.sin(stretched @ rng.normal(0, 3, (3, 3))), model.faces)


def measured(*arguments: object, env: dict[str, str] | None = None) -> tuple[str, float, float, float]:
    """A command's output, wall seconds, CPU seconds, and peak memory in GB."""
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("partwhole"), *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument(
        "size", type=int, help="models in the library; the first copy of each is not distorted"
    )
    arguments = parser.parse_args()
    models = [read_normalized(arguments.dataset / mesh)[0] for mesh in find_meshes(arguments.dataset)]
    rng, size = np.random.default_rng(0), arguments.size
    sources = np.unique(np.linspace(0, size - 1, SCANS).astype(int))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for i in range(size):
            model = models[i] if i < len(models) else distorted(models[i % len(models)], rng)
            ply.write(folder / f"models/{i}.ply", model)
            if i in sources:
                scan = next(Posed().scan(read_normalized(model)[0]))
                ply.write(folder / f"scans/{i}.ply", Shape(scan.points).transformed(scan.pose))
        library, scans = folder / "library.h5", [folder / f"scans/{i}.ply" for i in sources]
        _, wall, cpu, _ = measured("index", folder / "models", "-o", library)
        megabytes = library.stat().st_size / 1e6 / size
        print(f"Indexing {size} models: {wall:.0f} s; {cpu / size:.2f} CPU s and {megabytes:.2f} MB a model")

        one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        output, _, _, memory = measured("search", library, *scans, "--json", env=one_core)
        results = [json.loads(line) for line in output.splitlines()]
        right = np.mean([result["matches"][0]["model"] == Path(result["query"]).name for result in results])
        median, slow = 1000 * np.quantile([result["seconds"] for result in results], [0.5, 0.95])
        print(f"Searching: median {median:.1f} ms, 95% in {slow:.1f} ms, {memory:.2f} GB")
        print(f"Source first: {right:.3f}")
        print(f"One scan from a new process: {measured('search', library, scans[0])[1]:.2f} s")


if __name__ == "__main__":
    main()
