"""Search a library for the Stanford bunny's real laser scans, and compare with their recorded poses."""

import argparse
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

import partwhole
from partwhole.io.read import read_shape


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="one that holds the bunny's model")
    parser.add_argument("conf", type=Path, help="bun.conf, beside the scans")
    arguments = parser.parse_args()
    library = partwhole.Library(arguments.library)
    print("| Scan | First match | Verified | RMS from the recorded pose, mm |\n|---|---|---|---|")
    for line in arguments.conf.read_text().splitlines():
        if line.startswith("bmesh"):
            name, *numbers = line.split()[1:]
            scan, pose = read_shape(arguments.conf.with_name(name)), np.array(numbers, float)
            recorded = Rotation.from_quat(pose[3:]).inv().apply(scan.vertices) + pose[:3]
            first = library.search(scan).matches[0]
            found = scan.transformed(first.transform).vertices if first.transform is not None else np.nan
            gap = 1000 * np.sqrt(((found - recorded) ** 2).sum(axis=1).mean())
            print(f"| {name} | {first.model} | {first.verified} | {gap:.2f} |")


if __name__ == "__main__":
    main()
