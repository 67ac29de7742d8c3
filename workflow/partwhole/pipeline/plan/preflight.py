"""Finding the meshes that cannot be read, before any job starts."""

import json
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from partwhole.errors import InputError
from partwhole.io.files import replacing
from partwhole.io.models import fault
from partwhole.io.read import reader_module
from partwhole.pipeline.plan.models import Model
from partwhole.pipeline.runner.fingerprint import fingerprint


class Preflight:
    """`readable` has the good models, and `causes` says why the others are not."""

    def __init__(self, models: dict[str, Model], memory: Path) -> None:
        self.memory, known = memory, set()
        with suppress(OSError, ValueError, TypeError):
            known = set(json.loads(memory.read_bytes()))
        unknown = [key for key, model in models.items() if _mark(model) not in known]
        checking = tqdm(unknown, "Checking meshes", delay=2, leave=False, disable=None)
        faults = {key: cause for key in checking if (cause := fault(models[key].file))}
        self.readable = {key: model for key, model in models.items() if key not in faults}
        self.causes = list(faults.values())
        self._marks = list(map(_mark, self.readable.values()))

    def refuse_faults(self, skip: bool) -> None:
        if self.causes and not (skip and self.readable):
            raise InputError("\n".join([*self.causes, "mend or remove these, or set skip_unreadable=true"]))

    def remember(self) -> None:
        """Save the next run from reading the good ones again."""
        with replacing(self.memory) as temporary:
            temporary.write_text(json.dumps(self._marks))


def _mark(model: Model) -> str:
    reader = fingerprint("partwhole.io.models", reader_module(model.file))
    return ascii([str(model.file), model.stamp(), reader])
