"""Make varied.npz: adult bodies of many builds, each in a random pose. Needs `pip install anny==0.6.2`."""

from pathlib import Path

import anny
import numpy as np
import torch
from scipy.spatial.transform import Rotation

from partwhole.geometry.mesh.voronoi import remesh
from partwhole.shapes.shape import Shape

BODIES, VERTICES = 400, 2600
Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])

# Degrees about x (to the body's left), y (backwards) and z (up), for the left side, from the model's A pose.
LIMBS = {
    "upperleg01": [(-115, 35), (-45, 15), (-25, 35)],
    "lowerleg01": [(0, 135), (0, 0), (-10, 10)],
    "foot": [(-25, 50), (-15, 15), (-20, 20)],
    "clavicle": [(0, 0), (-25, 8), (-15, 15)],
    "upperarm01": [(-100, 45), (-110, 40), (-70, 35)],
    "wrist": [(-45, 45), (-45, 45), (-30, 30)],
}
TRUNK = {
    **{f"spine0{n}": [(-7, 15), (-7, 7), (-10, 10)] for n in range(1, 6)},
    **{f"neck0{n}": [(-14, 14), (-9, 9), (-20, 20)] for n in range(1, 4)},
}


def random_pose(joints, rng):
    """A rotation (3, 3) for some bones, given where each bone begins at rest."""
    standing = rng.random() < 0.2
    reach = 0.1 if standing else rng.uniform(0.4, 1)

    def turn(ranges):
        return [rng.uniform(*limits) * reach * rng.choice([0.25, 1]) for limits in ranges]

    turns = {bone: Rotation.from_euler("yxz", np.take(turn(r), [1, 0, 2]), True) for bone, r in TRUNK.items()}
    pose = {bone: rotation.as_matrix() for bone, rotation in turns.items()}
    arms, legs, fist = rng.uniform(-50, 35), rng.uniform(0, 8), rng.uniform(0, 1)
    for side, mirror in (("L", np.eye(3)), ("R", np.diag([-1, 1, 1]))):
        angles = {bone: turn(ranges) for bone, ranges in LIMBS.items()}
        angles["upperarm01"][1] = arms if standing else rng.uniform(-110, 40)
        angles["upperleg01"][1] += legs
        turns = {bone: Rotation.from_euler("yxz", np.take(a, [1, 0, 2]), True) for bone, a in angles.items()}
        upper, lower = np.diff(
            [joints[f"{bone}.L"] for bone in ("upperarm01", "lowerarm01", "wrist")], axis=0
        )
        hinge = np.cross(upper, lower)
        turns["lowerarm01"] = about(hinge, rng.uniform(-40, -10 if standing else rng.choice([-10, 95])))
        turns["upperarm02"] = about(upper, rng.uniform(-50, 50) * reach)
        turns["lowerarm02"] = about(lower, rng.uniform(-70, 70) * reach**0.5)
        knuckles = joints["finger2-1.L"] - joints["finger5-1.L"]
        turns |= {f"finger{f}-{n}": about(-knuckles, 65 * fist) for f in range(2, 6) for n in range(1, 4)}
        pose |= {f"{bone}.{side}": mirror @ rotation.as_matrix() @ mirror for bone, rotation in turns.items()}
    return pose


def about(axis, degrees):
    return Rotation.from_rotvec(axis / np.linalg.norm(axis) * degrees, degrees=True)


def main():
    rng = np.random.default_rng(0)
    model = anny.Anny(topology="notoes", phenotypes="all", skinning_method="lbs")
    rest = model()
    joints = dict(zip(model.bone_labels, rest["bone_poses"][0, :, :3, 3].numpy()))
    template = Shape(rest["vertices"][0].numpy(), model.faces.numpy())
    coarse, _ = remesh(template, VERTICES, rng)
    faces, weights = barycentric(template, coarse.vertices)
    bodies = []
    for _ in range(BODIES):
        build = {label: rng.uniform(0, 1) for label in model.phenotype_labels}
        build |= {"age": rng.uniform(0.7, 1), "height": rng.uniform(0.25, 0.75)}
        pose = torch.eye(4, dtype=rest["vertices"].dtype).repeat(1, model.bone_count, 1, 1)
        for bone, rotation in random_pose(joints, rng).items():
            pose[0, model.bone_labels.index(bone), :3, :3] = torch.from_numpy(rotation)
        vertices = model(pose_parameters=pose, phenotype_kwargs=build)["vertices"][0].numpy()
        bodies.append(np.einsum("vcx,vc->vx", vertices[faces], weights) @ Y_UP.T)
    millimetres = np.round(np.array(bodies) * 1000).astype(np.int16)
    np.savez_compressed(Path(__file__).with_name("varied.npz"), vertices=millimetres, faces=coarse.faces)


def barycentric(mesh, points):
    """The corners (N, 3) and weights (N, 3) of points on a mesh."""
    import open3d

    scene = open3d.t.geometry.RaycastingScene()
    scene.add_triangles(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
    nearest = scene.compute_closest_points(points.astype(np.float32))
    u, v = nearest["primitive_uvs"].numpy().T
    return mesh.faces[nearest["primitive_ids"].numpy()], np.column_stack([1 - u - v, u, v])


if __name__ == "__main__":
    main()
