"""Verdicts on variants of CAD parts in mm: with an 8 mm hole, with a rib, mirrored, and 3% larger.

Each is scanned as bare points with 0.1 mm of noise, and searched with its size known. Whether a difference
shows is settled apart from the search, by comparing exact depth images. Needs manifold3d, for the holes.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

import partwhole
from cases import sublibrary
from partwhole.arrays import Array
from partwhole.geometry.frames import axes_towards, random_rotation
from partwhole.geometry.images.render import render
from partwhole.geometry.mesh.bvh import build_bvh, nearest_on_mesh
from partwhole.io.formats import ply
from partwhole.io.read import read_shape
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

NOISE, RESOLUTION = 0.1, 384
HOLE, RIB = 8.0, (20.0, 3.0, 4.0)  # a diameter; a length, width and height
DEPTH_STEP, SHOWING_AREA = 1.0, 20.0  # a difference shows if so many square mm differ by so many mm
SAME = 0.2  # mm, for a symmetry
CUBE = Rotation.create_group("O").as_matrix()


def variants_of(part: Shape, rng: np.random.Generator) -> dict[str, Shape]:
    """The hole and the rib are on the flattest places that can be seen from outside."""
    solid = trimesh.Trimesh(part.vertices, part.faces)
    solid.fix_normals()
    drill, rib = trimesh.creation.cylinder(HOLE / 2, 1000), trimesh.creation.box(np.multiply(RIB, [1, 1, 2]))
    holed = trimesh.boolean.difference(
        [solid, drill.apply_transform(_flat_place(part, rng))], check_volume=False
    )
    ribbed = trimesh.boolean.union([solid, rib.apply_transform(_flat_place(part, rng))], check_volume=False)
    ribbed = ribbed if len(holed.faces) else solid + rib
    shapes = {
        "nominal": part,
        "rib": Shape(ribbed.vertices, ribbed.faces),
        "larger": Shape(1.03 * part.vertices, part.faces),
    }
    if len(holed.faces):  # a mesh with cracks has no inside to drill
        shapes["hole"] = Shape(holed.vertices, holed.faces)
    if not len(symmetries(part, -1)):  # otherwise it is the same part
        shapes["mirrored"] = Shape(-part.vertices, part.faces[:, ::-1])
    return shapes


def _flat_place(part: Shape, rng: np.random.Generator) -> Array:
    image = render(part, random_rotation(rng), 64, np.linalg.norm(part.vertices, axis=1).max())
    points, normals = image.points(), part.area_vectors()[image.faces()]
    frames, bvh = axes_towards(normals), build_bvh(part)
    around = points[:, None] + HOLE * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]) @ frames[:, :2]
    best = nearest_on_mesh(bvh, around.reshape(-1, 3), np.inf)[0].reshape(-1, 4).max(axis=1).round(1).argmin()
    return np.vstack([np.column_stack([frames[best].T, points[best]]), [0, 0, 0, 1]])


def symmetries(part: Shape, hand: int) -> Array:
    """The turns (S, 3, 3), in steps of 3 degrees, that lay the part, or its mirror image, on it."""
    spins = Rotation.from_rotvec(np.radians(np.arange(0, 90, 3))[:, None, None] * np.eye(3)).as_matrix()
    turns = (spins.reshape(-1, 1, 3, 3) @ CUBE).reshape(-1, 3, 3)
    turns = turns[np.unique(turns.round(6).reshape(-1, 9) + 0.0, axis=0, return_index=True)[1]]
    points, bvh = (
        np.random.default_rng(0).permutation(sample_surface(part, 5000, np.random.default_rng(0))[0]),
        build_bvh(part),
    )
    for count in (30, len(points)):
        fit = [
            nearest_on_mesh(bvh, hand * points[:count] @ turn.T, 2 * SAME)[0].max() <= SAME for turn in turns
        ]
        turns = turns[np.array(fit, bool)]
    return turns


def differing_area(part: Shape, other: Shape, axes: Array, reach: float, turns: Array) -> float:
    """The least area, in square mm, over which the other's depth image differs, under any of the turns."""
    resolution = RESOLUTION // 2
    ours = render(part, axes, resolution, reach).height.clip(-1e6)
    images = (render(other, axes @ turn, resolution, reach).height.clip(-1e6) for turn in turns)
    return (
        min(np.count_nonzero(np.abs(ours - each) > DEPTH_STEP) for each in images)
        * (2 * reach / resolution) ** 2
    )


def outcome(result: partwhole.Result, own: str) -> str:
    verified = [match.model for match in result.matches if match.verified]
    return result.verdict if not verified or verified == [own] else "passed as another"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", type=Path)
    parser.add_argument("--views", type=int, default=6)
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    table: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as scratch:
        folder, families = Path(scratch, "parts"), {}
        for file in sorted(arguments.parts.glob("*.ply")):
            part = read_shape(file)
            families[file.stem] = variants_of(
                Shape(part.vertices - np.mean(part.bounds(), axis=0), part.faces), rng
            )
            for name, shape in families[file.stem].items():
                ply.write(folder / file.stem / f"{name}.ply", shape)
        partwhole.index(folder, whole := Path(scratch, "all.h5"), units="mm")
        nominals = sublibrary(
            whole, folder, [f"{stem}/nominal.ply" for stem in families], Path(scratch, "nominal.h5")
        )
        every, nominal_only = partwhole.Library(whole), partwhole.Library(nominals)
        for stem, family in families.items():
            reach = 1.1 * np.linalg.norm(family["nominal"].vertices, axis=1).max()
            turns = np.concatenate([CUBE, symmetries(family["nominal"], 1)])
            for name, axes in (
                (name, random_rotation(rng)) for name in family for _ in range(arguments.views)
            ):
                points = render(family[name], axes, RESOLUTION, reach).points()
                points = (points + rng.normal(0, NOISE, (len(points), 1)) * axes[2]) @ random_rotation(rng)
                areas = {
                    other: differing_area(family[name], family[other], axes, reach, turns)
                    for other in family
                    if other != name
                }
                tries = [("all variants", every, min(areas.values()))]
                tries += [("nominal only", nominal_only, areas["nominal"])] if name != "nominal" else []
                for label, library, area in tries:
                    shown = "shows" if area >= SHOWING_AREA else "barely shows" if area else "is hidden"
                    table[label, shown][outcome(library.search(points), f"{stem}/{name}.ply")] += 1
    outcomes = ("verified", "ambiguous", "none", "passed as another")
    print(f"| Library | The difference | Scans | {' | '.join(outcomes)} |\n{'|---' * 7}|")
    for (label, shown), counts in sorted(table.items()):
        print(
            f"| {label} | {shown} | {counts.total()} | {' | '.join(str(counts[each]) for each in outcomes)} |"
        )


if __name__ == "__main__":
    main()
