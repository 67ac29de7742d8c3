"""`partwhole search`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import partwhole
from partwhole.cli.shared import PATH, UNITS, complain, json_option
from partwhole.errors import InputError

if TYPE_CHECKING:
    from partwhole.library.result import Result

POSITIVE = click.FloatRange(0, min_open=True)


@click.command()
@click.argument("library", type=PATH)
@click.argument("scans", type=PATH, nargs=-1, required=True, metavar="SCAN...")
@click.option("-k", default=10, show_default=True, help="Matches to list.")
@click.option("--camera", type=PATH, metavar="FILE", help="The intrinsics of a depth image.")
@click.option("--depth-scale", type=POSITIVE, help="A pixel's depth is its value times this.")
@click.option("--mask", type=PATH, metavar="FILE", help="An image that marks the object's pixels.")
@click.option("--units", type=UNITS, help="The scans' unit, so that size counts.")
@click.option("--same-units", is_flag=True, help="Scans and models share their units, so size counts.")
@click.option(
    "--tolerance", type=POSITIVE, help="The largest deviation of the same shape, in the scan's units."
)
@click.option(
    "--save", type=PATH, metavar="DIR", help="Write each aligned scan, its deviations and a picture."
)
@json_option
def search(
    library: Path,
    scans: list[Path],
    camera: Path | None,
    depth_scale: float | None,
    mask: Path | None,
    save: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Say which model of LIBRARY each scan is of, and where it lies.

    A scan is a mesh, points, or a depth image with its --camera.
    """
    opened, failed = partwhole.Library(library), False
    for number, path in enumerate(scans, 1):
        try:
            result = opened.search(path, camera=camera, mask=mask, depth_scale=depth_scale, **options)
        except InputError as error:  # one bad file should not cost the others their answers
            complain(error)
            failed = True
            continue
        click.echo(
            json.dumps({"query": str(path)} | result.to_json()) if as_json else _in_words(path, result)
        )
        if save:
            from partwhole.view.matches import save_result

            namesakes = sum(other.stem.lower() == path.stem.lower() for other in scans) > 1
            name = f"{number}_{path.stem}" if namesakes else path.stem
            save_result(opened, result, save, name, inputs=[library, *scans, *filter(None, (camera, mask))])
    sys.exit(int(failed))


def _in_words(path: Path, result: "Result") -> str:
    lines = [str(path), f"{result.verdict}: {result.reason}"]
    if result.deviation:
        _, rms, p95, largest, beyond = result.deviation
        lines.append(
            f"deviation: RMS {rms:.3g}, 95% within {p95:.3g}, largest {largest:.3g};"
            f" {beyond:.1%} beyond the tolerance of {result.tolerance:.3g};"
            f" {result.ignored:.0%} of the scan ignored"
        )
    lines.append("rank  distance  fit error  fitness  coverage  fits  verified  model")
    for rank, match in enumerate(result.matches, 1):
        error = "-" if match.error is None else f"{match.error:.3g}"
        fitness, coverage = (
            "-" if share is None else f"{share:.0%}" for share in (match.fitness, match.coverage)
        )
        fits, verified = ("yes" if flag else "no" for flag in (match.fits, match.verified))
        numbers = f"{rank:>4}  {match.distance:>8.4f}  {error:>9}  {fitness:>7}  {coverage:>8}"
        lines.append(f"{numbers}  {fits:<4}  {verified:<8}  {match.model}")
    return "\n".join(map(click.format_filename, lines))
