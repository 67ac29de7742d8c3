"""pyfmaps (WKS and ZoomOut) on the pairs that `snakemake correspondence` tested. It must be installed."""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from pyFM.functional import FunctionalMapping
from pyFM.mesh import TriMesh

from partwhole.evaluation.geodesic import geodesic_errors
from partwhole.io import store
from partwhole.report.tables import read_csv


def peer_map(whole: dict, part: dict) -> np.ndarray:
    model = FunctionalMapping(*(TriMesh(mesh["vertices"], mesh["faces"]) for mesh in (whole, part)))
    model.preprocess(n_descr=100, descr_type="WKS", subsample_step=5, k_process=128)
    model.fit(K=(35, 35))
    return model.get_p2p(model.zoomout_refine(nit=13, step=5, subsample=1000))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the workflow's results folder")
    results = parser.parse_args().results
    files = (list(store.read_each(file)) for file in (results / "cache/correspondence/test").glob("*.h5"))
    shapes = {str(records[0]["name"]): records for records in files}
    pairs = {
        (row["whole"], row["part"], int(row["number"]))
        for row in read_csv(results / "correspondence/per_pair.csv")
    }
    errors, seconds = defaultdict(list), []
    for whole_name, part_name, number in sorted(pairs):
        whole, part, start = shapes[whole_name][0], shapes[part_name][number], time.process_time()
        found = peer_map(whole, part)
        seconds.append(time.process_time() - start)
        errors[str(part["kind"])].append(
            geodesic_errors(whole["distances"], whole["truth"], part["truth"], found)
        )
    for kind, each in errors.items():
        print(f"{kind}: {len(each)} pairs, error {100 * np.concatenate(each).mean():.2f}")
    print(f"{np.mean(seconds):.1f} CPU s a pair")


if __name__ == "__main__":
    main()
