"""The results folder: whose it is, and that one run at a time writes there."""

import fcntl
import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from partwhole.errors import InputError, naming
from partwhole.io import store
from partwhole.io.files import replacing


class ResultsFolder:
    def __init__(self, path: Path, is_main_process: bool) -> None:
        self.path = path
        self._twin = Path(".snakemake/partwhole", hashlib.sha256(os.fsencode(path)).hexdigest()[:16])
        self._owners = path / "cache/datasets.json"
        self.token = self._find_token(is_main_process)

    def _find_token(self, is_main_process: bool) -> Path:
        """A file that every result depends on. It gets a new name if Snakemake's records are of other files.

        Snakemake keeps each file's settings in ./.snakemake. Without them, it would take any old file as
        current. So the token's name is kept there too, in its twin.
        """
        tokens = self.path / "cache/tokens"
        with suppress(OSError):
            token = tokens / self._twin.read_text()
            if token.is_file() or not is_main_process:
                return token
        return tokens / os.urandom(16).hex()

    def outdate_unknown_results(self) -> None:
        """Make a new token now: Snakemake redoes what is older than an input, but not what lacks one."""
        if self.token.parent.parent.is_dir() and not self.token.exists():
            with naming(self.path):
                self.token.parent.mkdir(exist_ok=True)
                self.token.touch()

    def datasets(self) -> dict[str, str]:
        """Which data sets the results are of, by the config's key for each."""
        return json.loads(self._owners.read_bytes()) if self._owners.exists() else {}

    def other_dataset(self, key: str, dataset: str, meshes: set[str] | None = None) -> str | None:
        """The data set whose results are here, unless that is `dataset`, whose files are `meshes`."""
        if recorded := self.datasets().get(key):
            return recorded if recorded != dataset else None
        # A folder without that record still lists the meshes that were searched.
        for truth in self.path.glob("matrices/*/truth.h5") if meshes else []:
            if not set(store.read(truth, ["targets"])["targets"]) <= (meshes or set()):
                return "another data set"
        return None

    def claim(self, datasets: dict[str, str]) -> None:
        """Keep other runs out until this process ends, and record the data sets that it works on."""
        if self._lock():
            for folder in (self.path / "cache", self.path / "variants"):
                for leftover in folder.rglob(".*.tmp"):  # half written by a run that was killed
                    leftover.unlink(missing_ok=True)
        for token in self.token.parent.glob("*"):
            if token != self.token:
                token.unlink()
        with replacing(self._twin) as temporary:
            temporary.write_text(self.token.name)
        with replacing(self._owners) as temporary:
            temporary.write_text(json.dumps(self.datasets() | datasets))

    def _lock(self) -> bool:
        with naming(self.path):
            (self.path / "cache").mkdir(parents=True, exist_ok=True)
            lock = os.open(self.path / "cache/lock", os.O_CREAT | os.O_WRONLY, 0o666)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError("another run is writing here") from None
            except OSError:
                return False  # some cluster file systems have no locks
        return True
