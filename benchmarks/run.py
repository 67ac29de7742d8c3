"""Time our code beside its peers: on the same input, on one core, in one run."""

import argparse
import os
from importlib import import_module
from pathlib import Path

GROUPS = ["scanning", "descriptors", "search", "files"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--dataset", type=Path, default=Path(__file__).parents[1] / "workflow/demo")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"no group called {unknown.pop()}")
    # Before any library sizes its thread pool.
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    print("| Task | Input | Ours | Peers | Lead over the fastest |\n|---|---|---|---|---|")
    for group in arguments.groups or GROUPS:
        for comparison in import_module(f"time_{group}").comparisons(arguments.dataset):
            print(comparison, flush=True)


if __name__ == "__main__":
    main()
