"""The command line. Results go to standard output; progress and errors to standard error."""

import json
import sys
from pathlib import Path
from typing import Any

import click

import partwhole
from partwhole.errors import InputError, naming

PATH = click.Path(path_type=Path, readable=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="partwhole")
def commands() -> None:
    """Find the whole 3D model that a partial scan belongs to."""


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
    from partwhole.shapes.formats import ply

    for face, shape in enumerate(partwhole.scan(mesh, resolution)):
        path = output / f"{mesh.stem}_{face:02}.ply"
        with naming(path):
            ply.write(path, shape)
        click.echo(
            f"{click.format_filename(path)}\t{len(shape.vertices)} points\t{len(shape.faces)} triangles"
        )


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


def main() -> None:
    try:
        commands()
    except InputError as error:
        click.echo(f"partwhole: {error}", err=True)
        sys.exit(1)
