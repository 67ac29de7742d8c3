"""Write tests/pcl/*.npz: what PCL makes of the demo's meshes. See tests/pcl/README.md."""

import numpy as np

from harness import HERE, run_pcl
from partwhole.arrays import Array, Arrays
from partwhole.geometry.frames import unit
from partwhole.geometry.mesh.geodesics import edge_uses
from partwhole.io.read import read_shape
from partwhole.scanning.raycast import Posed, Raster
from partwhole.shapes.normalize import normalize
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

SCANNED = "biped/man1", "bottle/baby", "chair/antique", "quadruped/bulldog", "sofa/cushions", "table/round"
DESCRIBED = "chair/antique", "quadruped/bulldog"
RESOLUTION, VIEWS, SHUFFLES = 160, 2, 10
MAX_EDGE = 8  # in ray spacings, as in config.yaml
SAMPLES, KEYPOINTS = 5000, 20
RADIUS = 0.08  # of the diagonal, as in the paper
PCL_SEED = 12345  # of its shape contexts' Mersenne twister


def scan_case(points: Array, direction: Array, spacing: float, rng: np.random.Generator) -> Arrays:
    """PCL's normals, and the sizes of its mesh for the points in their own order, then in random ones."""
    orders = [points, *(rng.permutation(points) for _ in range(SHUFFLES))]
    normals, sizes = zip(*(triangulate(order, MAX_EDGE * spacing) for order in orders))
    about = {"points": points, "direction": direction, "spacing": np.array(spacing)}
    return about | {"normals": normals[0], "sizes": np.array(sizes)}


def triangulate(points: Array, max_edge: float) -> tuple[Array, list[float]]:
    """The normals (N, 3), and the mesh's area, triangles and boundary edges."""
    normals, faces = run_pcl("gp3", [points], max_edge, [np.float32, np.int32]).outputs
    mesh = Shape(points, faces.reshape(-1, 3))
    boundary_edges = np.count_nonzero(edge_uses(mesh).data == 1) // 2
    return normals.reshape(-1, 3), [mesh.area(), len(mesh.faces), boundary_edges]


def descriptor_case(model: Shape, rng: np.random.Generator) -> Arrays:
    points, normals = (array.astype(np.float32) for array in sample_surface(model, SAMPLES, rng))
    keypoints = rng.choice(SAMPLES, KEYPOINTS, replace=False)
    radius = RADIUS * float(np.linalg.norm(np.ptp(model.vertices, axis=0)))
    case = {"points": points, "normals": normals, "keypoints": keypoints, "radius": np.array(radius)}
    for kind in ("rsi", "psi", "sc", "fpfh"):
        (values,) = run_pcl(kind, [points, normals, keypoints], radius, [np.float32]).outputs
        case[kind] = values.reshape(KEYPOINTS, -1)
    return case | {"sc_x_axis": azimuth_zeros(normals[keypoints])}


def azimuth_zeros(normals: Array) -> Array:
    """The tangents (K, 3) that PCL draws: three uniform numbers, one of which it then solves for."""
    draws = np.random.RandomState(PCL_SEED).randint(2**32, size=normals.shape, dtype=np.uint32) / 2**32
    for draw, normal in zip(draws, normals):
        solved = np.flatnonzero(np.abs(normal) > 1e-8)[-1]
        draw[solved] -= draw @ normal / normal[solved]
    return unit(draws)


def demo_model(name: str) -> Shape:
    return normalize(read_shape(HERE.parent / f"workflow/demo/{name}.ply"))[0]


def save(name: str, case: Arrays) -> None:
    np.savez_compressed(HERE.parent / "tests/pcl" / f"{name.replace('/', '_')}.npz", **case)


def main() -> None:
    rng = np.random.default_rng(0)
    for name in SCANNED:
        for scan in Posed(Raster(RESOLUTION)).scan(demo_model(name), VIEWS):
            save(f"gp3_{name}_{scan.face}", scan_case(scan.points, scan.direction, scan.spacing, rng))
    for name in DESCRIBED:
        save(f"desc_{name}", descriptor_case(demo_model(name), rng))


if __name__ == "__main__":
    main()
