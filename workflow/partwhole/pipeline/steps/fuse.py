"""Fuse runs, and sweep omega."""

from pathlib import Path

import numpy as np

from partwhole.evaluation.fusion import Fusion
from partwhole.evaluation.measures import MAIN_MEASURES, average
from partwhole.io import store
from partwhole.pipeline.steps.score import as_truth
from partwhole.report.tables import write_csv


def run(fusion: Fusion, truth: Path, matrices: list[Path], output: Path, sweep: Path) -> None:
    """`matrices` has the file of each of the fusion's runs."""
    inputs = []
    for name, path in zip(fusion.runs, matrices):
        run_name = name.partition("/")[2]
        inputs.append(store.read(path, [f"distances/{run_name}", f"seconds/{run_name}", "answered"]).values())
    distances, seconds, answered = zip(*inputs)
    facts = store.read(truth)
    blend = fusion.blender(distances)
    scores = fusion.sweep(blend, as_truth(facts))
    chosen = fusion.held_out_omegas(scores, facts["models"])

    runs = {f"omega{float(omega)}": blend(omega) for omega in fusion.omegas} | {
        "best": blend(chosen[:, None])
    }
    record = {"runs": np.array(list(runs)), "answered": np.any(answered, axis=0), "best_omegas": chosen}
    for name, matrix in runs.items():
        record |= {f"distances/{name}": matrix.astype(np.float32), f"seconds/{name}": np.sum(seconds, axis=0)}
    store.write(output, record)
    means = {omega: average(values) for omega, values in scores.items()}
    write_csv(
        sweep,
        [
            {"omega": omega}
            | {name: float(values[name]) for name in MAIN_MEASURES}
            | {"chosen_for": int((chosen == omega).sum())}
            for omega, values in means.items()
        ],
    )
