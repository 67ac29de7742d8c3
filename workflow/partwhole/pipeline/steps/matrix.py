"""Join a method's batches into one matrix per run."""

from pathlib import Path

import numpy as np

from partwhole.evaluation.chance import rank_at_chance
from partwhole.io import store


def run(seed: int, batches: list[Path], output: Path) -> None:
    parts = [store.read(batch) for batch in batches]
    distances, seconds, answered = (
        np.concatenate([part[name] for part in parts]) for name in ("distances", "seconds", "answered")
    )
    record = {"runs": parts[0]["runs"], "answered": answered}
    for i, name in enumerate(record["runs"]):
        record[f"distances/{name}"] = rank_at_chance(distances[:, i], answered, np.random.default_rng(seed))
        record[f"seconds/{name}"] = seconds[:, i]
    store.write(output, record)
