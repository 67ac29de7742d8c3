"""Time every command, and its Python twin, on a tiny input, a usual one and a large one."""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trimesh

import partwhole
from partwhole.geometry.mesh.refine import split_long_edges
from partwhole.io.collection import find_meshes
from partwhole.io.formats import off, ply
from partwhole.io.models import read_normalized
from partwhole.io.read import read_shape
from partwhole.scanning.raycast import Posed
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

ROOT = Path(__file__).parents[1]
DOG = ROOT / "workflow/demo/quadruped/dog.ply"
SCANS = 100


class Case(NamedTuple):
    size: str
    words: list[object]
    twin: Callable[[], object] | None  # none where doing the work twice would take minutes


def measured(*words: object) -> tuple[str, float, float]:
    """A command's output, its wall seconds, and its largest process's peak memory in GB."""
    # Through a small process, since a child starts with its parent's peak.
    watch = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True)"
    watch += "; print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    command = [sys.executable, "-Sc", watch, Path(sys.executable).with_name("partwhole"), *map(str, words)]
    start = time.perf_counter()
    output, _, peak = (
        subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout[:-1].rpartition("\n")
    )
    return output, time.perf_counter() - start, int(peak) / 1e6


@cache
def dog(triangles: int, suffix: str = "ply") -> Path:
    mesh, path = split_long_edges(read_shape(DOG), triangles // 2), Path(f"dog{triangles}/dog.{suffix}")
    path.parent.mkdir(exist_ok=True)
    if suffix in ("ply", "off"):
        (ply if suffix == "ply" else off).write(path, mesh)
    else:
        trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).export(path)
    return path


@cache
def dog_scan(points: int) -> Path:
    scan = partwhole.scan(DOG)[0]
    ply.write(
        path := Path(f"scan{points}.ply"), Shape(sample_surface(scan, points, np.random.default_rng(0))[0])
    )
    return path


@cache
def models(dataset: Path, count: int) -> Path:
    """The dog, then the data set's models, then copies of those, stretched by a tenth and bent."""
    folder, rng, meshes = Path(f"models{count}"), np.random.default_rng(0), find_meshes(dataset)
    for i in range(count):
        model = read_normalized(dataset / meshes[i % len(meshes)] if i else DOG)[0]
        if i >= len(meshes):
            stretched = model.vertices @ (np.eye(3) + rng.normal(0, 0.1, (3, 3)))
            model = Shape(stretched + 0.04 * np.sin(stretched @ rng.normal(0, 3, (3, 3))), model.faces)
        ply.write(folder / f"{i}.ply", model)
    return folder


def write_track(folder: Path, views: int) -> list[Path]:
    """A random matrix, and the classes of its columns and rows."""
    folder.mkdir()
    for name, size in (("targets", 18), ("queries", 18 * views)):
        lines = [f"PSB 1\n20 {20 * size}"]
        for label in range(20):
            lines += [f"class{label} 0 {size}", *map(str, range(label * size, (label + 1) * size))]
        (folder / name).write_text("\n".join(lines))
    np.savetxt(folder / "matrix.res", np.random.default_rng(0).random((360 * views, 360)), "%.6f")
    return [folder / name for name in ("matrix.res", "targets", "queries")]


def inspecting(dataset: Path, large: int) -> Iterator[Case]:
    files = {"4,000 triangles": DOG, "5 million points, PLY": dog_scan(5_000_000)}
    np.savetxt("scan.xyz", read_shape(dog_scan(5_000_000)).vertices, "%.6f")
    files["5 million points, XYZ"] = Path("scan.xyz")
    files |= {
        f"2 million triangles, {suffix.upper()}": dog(2_000_000, suffix)
        for suffix in ("ply", "stl", "obj", "off")
    }
    for size, file in files.items():
        yield Case(size, ["inspect", file], lambda file=file: partwhole.inspect(file))


def scanning(dataset: Path, large: int) -> Iterator[Case]:
    for size, file in {"4,000": DOG, "200,000": dog(200_000), "2 million": dog(2_000_000)}.items():
        yield Case(f"{size} triangles", ["scan", file, "-o", "scans"], lambda file=file: partwhole.scan(file))


def searching(dataset: Path, large: int) -> Iterator[Case]:
    Path("one").mkdir()
    Path("one/dog.ply").symlink_to(dog(2_000_000).resolve())
    yield Case(
        "1 model of 2 million triangles",
        ["index", "one", "-o", "one.h5"],
        lambda: partwhole.index("one", "twin.h5"),
    )
    for count in (3, large // 10, large):
        folder, library, scan = models(dataset, count), f"{count}.h5", dog_scan(20_000)
        twin = (lambda: partwhole.index("models3", "twin3.h5")) if count == 3 else None
        yield Case(f"{count:,} models", ["index", folder, "-o", library], twin)
        again = lambda folder=folder, library=library: partwhole.index(folder, library)  # noqa: E731
        yield Case(f"{count:,} models, unchanged", ["index", folder, "-o", library], again)
        search = lambda library=library, scan=scan: partwhole.search(library, scan)  # noqa: E731
        yield Case(f"{count:,} models, 20,000 points", ["search", library, scan], search)
    scan = dog_scan(5_000_000)
    yield Case(
        f"{large:,} models, 5 million points",
        ["search", library, scan],
        lambda: partwhole.search(library, scan),
    )
    ply.write(folder / "new.ply", read_shape(dog(20_000)))
    yield Case(f"{large:,} models, 1 added", ["index", folder, "-o", library], None)
    scans = [Path(f"scans{large}/{i}.ply") for i in np.unique(np.linspace(1, large - 1, SCANS).astype(int))]
    for file in scans:
        view = next(Posed().scan(read_normalized(folder / file.name)[0]))
        ply.write(file, Shape(view.points).transformed(view.pose))
    results = list(map(json.loads, measured("search", library, *scans, "--json")[0].splitlines()))
    right = np.mean([result["matches"][0]["model"] == Path(result["query"]).name for result in results])
    median, slow = 1000 * np.quantile([result["seconds"] for result in results], [0.5, 0.95])
    yield Case(
        f"{large:,} models, {len(scans)} scans: median {median:.0f} ms, 95% in {slow:.0f} ms,"
        f" {right:.0%} source first",
        ["search", library, *scans],
        None,
    )


def evaluating(dataset: Path, large: int) -> Iterator[Case]:
    for views in (1, 20, 200):
        matrix, targets, queries = files = write_track(Path(f"track{views}"), views)
        words = ["evaluate", matrix, "--targets", targets, "--queries", queries]
        yield Case(f"{360 * views:,} x 360", words, lambda files=files: partwhole.evaluate(*files))


def matching(dataset: Path, large: int) -> Iterator[Case]:
    for vertices in (5000, 100_000):
        files = [Path(f"{name}{vertices}.ply") for name in ("whole", "part")]
        for file, name in zip(files, ("whole", "part")):
            mesh = read_shape(ROOT / f"examples/match/{name}.ply")
            ply.write(file, split_long_edges(mesh, len(mesh.vertices) * vertices // 5000))
        for flags in (["--fast"], []):
            twin = lambda files=files, flags=flags: partwhole.match(*files, fast=bool(flags))  # noqa: E731
            yield Case(
                " ".join([f"{vertices:,} vertices", *flags]), ["match", *files, "-o", "map.txt", *flags], twin
            )


def starting(dataset: Path, large: int) -> Iterator[Case]:
    yield Case("", ["--help"], None)
    yield Case("the demo", ["run", "--quiet", "all"], None)
    yield Case("the demo, unchanged", ["run", "--quiet", "all"], None)


GROUPS = {
    "inspect": inspecting,
    "scan": scanning,
    "search": searching,
    "evaluate": evaluating,
    "match": matching,
    "run": starting,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument(
        "--dataset", type=Path, default=ROOT / "workflow/demo", help="models for the libraries"
    )
    parser.add_argument("--large", type=int, default=3000, help="models in the large library")
    arguments = parser.parse_args()
    dataset = arguments.dataset.resolve()
    print("| Command | Input | Command line | Memory | Python |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for group in arguments.groups or GROUPS:
            for size, words, twin in GROUPS[group](dataset, arguments.large):
                os.sync()  # so that writing the input is not timed
                _, seconds, memory = measured(*words)
                start = time.perf_counter()
                in_python = f"{(twin(), time.perf_counter() - start)[1]:.2f} s" if twin else ""
                print(
                    f"| `{words[0]}` | {size} | {seconds:.2f} s | {memory:.2f} GB | {in_python} |", flush=True
                )


if __name__ == "__main__":
    main()
