"""Verdicts on real depth frames in the BOP layout: each object by its mask, with its size known.

Each is searched as depth and as bare points, with its model in the library and taken out.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import partwhole
from cases import sublibrary
from partwhole.io.scans import as_scan
from partwhole.shapes.scan import Scan


def objects(scene: Path) -> Iterator[tuple[str, Scan]]:
    for frame, truths in json.loads((scene / "scene_gt.json").read_text()).items():
        for number, truth in enumerate(truths):
            depth, mask = (
                scene / f"depth/{int(frame):06}.png",
                scene / f"mask_visib/{int(frame):06}_{number:06}.png",
            )
            if mask.exists():
                yield f"obj_{truth['obj_id']:06}.ply", as_scan(depth, scene / "scene_camera.json", mask)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("scenes", type=Path, nargs="+")
    parser.add_argument("--among", type=Path, help="also time the frames against this larger library")
    arguments = parser.parse_args()
    scans, table = defaultdict(list), defaultdict(list)
    for model, scan in (each for scene in arguments.scenes for each in objects(scene)):
        scans[model].append(scan)
    with tempfile.TemporaryDirectory() as scratch:
        partwhole.index(arguments.models, whole := Path(scratch, "all.h5"), units="mm")
        libraries = {"in": partwhole.Library(whole)}
        if arguments.among:
            libraries["in a larger library"] = partwhole.Library(arguments.among)
        for model, of_model in scans.items():
            others = set(libraries["in"].models) - {model}
            libraries["taken out"] = partwhole.Library(
                sublibrary(whole, arguments.models, others, Path(scratch, f"{model}.h5"))
            )
            for scan in of_model:
                for form, given in (("depth", scan), ("bare points", scan.shape)):
                    for name, library in libraries.items():
                        result = library.search(given, units="mm")
                        right, verified = (
                            result.matches[0].model.endswith(model),
                            result.verdict == "verified",
                        )
                        table[form, name].append(
                            (right, right and verified, verified and not right, result.seconds)
                        )
    print("| As | Its model | Objects | First | Verified | Wrongly verified | Median ms |")
    print("|---" * 7 + "|")
    for (form, name), rows in sorted(table.items()):
        counts = " | ".join(str(int(count)) for count in np.sum(rows, axis=0)[:3])
        print(f"| {form} | {name} | {len(rows)} | {counts} | {1000 * np.median(rows, axis=0)[3]:.0f} |")


if __name__ == "__main__":
    main()
