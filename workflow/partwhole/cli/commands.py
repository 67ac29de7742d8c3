"""The command line. Results go to standard output; progress and errors to standard error."""

import json
import os
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

import partwhole
from partwhole.cli.search import search
from partwhole.cli.shared import PATH, UNITS, complain, json_option
from partwhole.errors import InputError


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="partwhole")
def commands() -> None:
    """Find the whole 3D model that a partial scan belongs to."""


@commands.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[SNAKEMAKE ARGS]")
def run(arguments: tuple[str, ...]) -> None:
    """Run the benchmark's workflow in this folder: by default on the demo, with every core."""
    package = Path(partwhole.__file__).parent
    home = package / "bundled" if (package / "bundled").exists() else package.parents[1]
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(home / "Snakefile")]
    # `--profile slurm` means the bundled profile.
    words = [
        str(home / "workflow/profiles/slurm") if pair == ("--profile", "slurm") else pair[1]
        for pair in pairwise(("", *arguments))
    ]
    cores = [] if any(word.startswith(("--profile", "--executor")) for word in words) else ["--cores=all"]
    if not os.access(Path.home(), os.W_OK):  # Snakemake cannot start without a cache folder
        os.environ.setdefault("XDG_CACHE_HOME", str(Path(".snakemake/cache").resolve()))
    os.execv(sys.executable, [*command, *cores, *words])


@commands.command()
@click.argument("file", type=PATH)
@json_option
def inspect(file: Path, as_json: bool) -> None:
    """Say what a mesh or point file holds."""
    facts = partwhole.inspect(file)
    if as_json:
        click.echo(json.dumps(facts))
        return
    facts |= {"area": f"{facts['area']:.6g}", "extent": " x ".join(f"{side:.6g}" for side in facts["extent"])}
    for name, value in facts.items():
        click.echo(f"{name:<10} {value}")


@commands.command()
@click.argument("mesh", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="Folder for the scans.")
@click.option("--resolution", default=512, show_default=True, help="Rays along each side of the raster.")
def scan(mesh: Path, output: Path, resolution: int) -> None:
    """Write the benchmark's 20 scans of MESH as PLY.

    They are in the normalised model's frame: centred, with a longest side of 1.
    """
    from partwhole.io.formats import ply

    for face, shape in enumerate(partwhole.scan(mesh, resolution)):
        path = output / f"{mesh.stem}_{face:02}.ply"
        ply.write(path, shape)
        click.echo(
            f"{click.format_filename(path)}\t{len(shape.vertices)} points\t{len(shape.faces)} triangles"
        )


@commands.command()
@click.argument("folder", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="LIBRARY.h5", help="The library's file.")
@click.option("--method", help="By default viewfit, or in an update the library's own.")
@click.option(
    "--dinov2/--no-dinov2", default=None, help="Rank similar models better; needs the extra `learn`."
)
@click.option("--skip-unreadable", is_flag=True, help="Leave out, and list, files that cannot be models.")
@click.option("--units", type=UNITS, help="The unit of the files that declare none, so that size counts.")
@click.option("--cores", type=click.IntRange(1), help="By default, all.")
def index(folder: Path, output: Path, cores: int | None, **options: Any) -> None:
    """Build a searchable library of the models in FOLDER, or update one."""
    changes = partwhole.index(folder, output, cores=cores or -1, **options)
    complain("\n".join(f"skipped {cause}" for cause in changes.skipped))
    complain("\n".join(f"{model}: left out a ground plane or far-off pieces" for model in changes.trimmed))
    counts = ", ".join(f"{len(models)} {name}" for name, models in vars(changes).items() if name != "trimmed")
    click.echo(f"{click.format_filename(output)}: {counts}")


commands.add_command(search)


@commands.command()
@click.argument("matrix", type=PATH)
@click.option("--targets", type=PATH, required=True, metavar="CLA", help="The classes of the columns.")
@click.option("--queries", type=PATH, required=True, metavar="CLA", help="The classes of the rows.")
@click.option("--partiality", type=PATH, help="Each query's share of its model, for the weighted measures.")
@click.option("--sources", type=PATH, help="Each query's own column, for MQR.")
@click.option("--legacy", is_flag=True, help="Score as the track's own evaluator did.")
@click.option("--full", is_flag=True, help="Add E-measure, DCG, precision at each recall, and each class.")
@json_option
def evaluate(full: bool, as_json: bool, **arguments: Any) -> None:
    """Score a distance matrix that has a row for each query."""
    from partwhole.evaluation.measures import MAIN_MEASURES, MEASURES

    results = partwhole.evaluate(**arguments)
    names = MEASURES if full else MAIN_MEASURES
    means = {kind: {name: results[kind][name] for name in names} for kind in ("unweighted", "weighted")}
    if as_json:
        click.echo(json.dumps(results if full else means))
        return
    rows = [*means.items(), *(results["classes"].items() if full else [])]
    width = max(len(label) for label, _ in rows)
    click.echo(" " * width + "".join(f"{name:>10}" for name in names))
    for label, row in rows:
        cells = ("-" if row[name] is None else f"{row[name]:.4f}" for name in names)
        click.echo(label.ljust(width) + "".join(f"{cell:>10}" for cell in cells))
    if full and (curve := results["unweighted"]["precision"]):
        click.echo("\nprecision at recall 0, 0.1, ... 1: " + " ".join(f"{value:.4f}" for value in curve))


@commands.command()
@click.argument("whole", type=PATH)
@click.argument("part", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="MAP.txt", help="The map's file.")
@click.option("--weights", type=PATH, help="From `snakemake correspondence`. The bundled ones know people.")
@click.option("--fast", is_flag=True, help="No refinement, and no search for orientation: y must be up.")
def match(whole: Path, part: Path, output: Path, weights: Path | None, fast: bool) -> None:
    """Find the vertex of WHOLE for each vertex of PART, even if it has bent.

    Line i of the map holds the vertex, counting from 0, for PART's vertex i.
    """
    from partwhole.io.files import replacing

    if output.exists() and any(
        file and file.exists() and output.samefile(file) for file in (whole, part, weights)
    ):
        raise InputError(f"{output}: is an input; choose another name for the map")
    found = partwhole.match(whole, part, weights, fast)
    with replacing(output) as temporary:
        temporary.write_text("".join(f"{vertex}\n" for vertex in found.tolist()))


def main() -> None:
    # Our matrices are small. More threads gain nothing, and on a busy machine they spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        commands()
    except InputError as error:
        complain(error)
        sys.exit(1)
