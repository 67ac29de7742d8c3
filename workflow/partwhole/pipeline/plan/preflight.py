"""What is settled before any job starts."""

import fcntl
import hashlib
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from partwhole.errors import InputError, naming
from partwhole.io.files import replacing
from partwhole.io.models import fault
from partwhole.io.read import reader_module
from partwhole.pipeline.plan.models import Model
from partwhole.pipeline.runner.fingerprint import fingerprint


def readable(models: dict[str, Model], memory: Path, skip: bool) -> tuple[dict[str, Model], list[str]]:
    """The models that can be read, and why the others cannot. `memory` saves reading good ones again."""
    known = set()
    with suppress(OSError, ValueError, TypeError):
        known = set(json.loads(memory.read_bytes()))
    marks = {key: _mark(model) for key, model in models.items()}
    unknown = [key for key in models if marks[key] not in known]
    faults = {key: fault(models[key].file) for key in tqdm(unknown, "Checking meshes", delay=2, leave=False)}
    good = {key: model for key, model in models.items() if not faults.get(key)}
    if not all(faults.values()):
        with replacing(memory) as temporary:
            temporary.write_text(json.dumps([marks[key] for key in good]))
    causes = [cause for cause in faults.values() if cause]
    if causes and not (skip and good):
        raise InputError("\n".join([*causes, "mend or remove these, or set skip_unreadable=true"]))
    for cause in causes:
        print(f"partwhole: skipped {cause}", file=sys.stderr)
    return good, causes


def _mark(model: Model) -> str:
    return ascii(
        [str(model.file), model.stamp(), fingerprint("partwhole.io.models", reader_module(model.file))]
    )


def pair_with_records(results: Path) -> str:
    """A file that every result depends on, and that changes if Snakemake's records are not of these results.

    Snakemake keeps each file's settings in ./.snakemake. Without them, it would take any old file as current.
    """
    token = results / "cache/token"
    twin = Path(".snakemake/partwhole", hashlib.sha256(os.fsencode(results)).hexdigest()[:16])
    if not (token.exists() and twin.exists() and token.read_bytes() == twin.read_bytes()):
        value = os.urandom(16).hex()
        for path in (token, twin):
            with replacing(path) as temporary:
                temporary.write_text(value)
    return str(token)


def lock_results(results: Path) -> None:
    """Keep other runs out until this process ends, and clear away what a killed run left half written."""
    with naming(results):
        try:
            fcntl.flock(
                os.open(results / "cache/lock", os.O_CREAT | os.O_WRONLY), fcntl.LOCK_EX | fcntl.LOCK_NB
            )
        except BlockingIOError:
            raise InputError("another run is writing here") from None
        except OSError:
            return  # some cluster file systems have no locks
    for leftover in (results / "cache").rglob(".*.tmp"):
        leftover.unlink(missing_ok=True)
