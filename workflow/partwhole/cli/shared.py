"""What the commands have in common."""

from pathlib import Path

import click

from partwhole.errors import InputError
from partwhole.shapes.units import METRES

PATH = click.Path(path_type=Path, readable=False)
UNITS = click.Choice(list(METRES), case_sensitive=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def complain(error: InputError | str) -> None:
    for line in str(error).splitlines():
        click.echo(f"partwhole: {click.format_filename(line)}", err=True)
