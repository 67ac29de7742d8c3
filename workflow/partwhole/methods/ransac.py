"""Open3D's registration recipe against every model: FPFH, RANSAC, then ICP. A peer to measure against.

It cannot find scale, so a scan must be at the normalised model's, as in the `paper` protocol.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.errors import InputError
from partwhole.geometry.mesh.winding import orient_by_visibility
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Method, Registration, Undescribable
from partwhole.settings import setting
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

SAMPLES = 50_000
VERIFIED_FITNESS = 0.99


def _open3d() -> Any:
    try:
        import open3d
    except ImportError as error:
        raise InputError(
            f"ransac needs Open3D, which needs libegl1, libgl1 and libusb-1.0-0: {error}"
        ) from None
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    return open3d


def _cloud(points: Array, normals: Array) -> Any:
    o3d = _open3d()
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points))
    cloud.normals = o3d.utility.Vector3dVector(normals)
    return cloud


def _revive(arrays: Arrays, rows: slice = slice(None)) -> tuple[Any, Any]:
    features = _open3d().pipelines.registration.Feature()
    features.data = arrays["features"][rows].T.astype(float)
    return _cloud(arrays["points"][rows], arrays["normals"][rows]), features


@dataclass(frozen=True)
class Voxels(Describer):
    name = "voxels"
    section = "ransac"

    voxel: float = setting(0.025, minimum=0.002, maximum=0.5)
    feature_radius: float = setting(5.0, minimum=1, maximum=50)

    def describe_target(self, model: Shape, shared: Arrays) -> Arrays:
        return self.describe_query(orient_by_visibility(model), shared, Clock())

    def describe_query(self, scan: Shape, shared: Arrays, clock: Clock) -> Arrays:
        """`points` and `normals` (N, 3), and `features` (N, 33)"""
        if not scan.area() > 0:
            raise Undescribable
        o3d = _open3d()
        cloud = _cloud(*sample_surface(scan, SAMPLES, np.random.default_rng(0))).voxel_down_sample(self.voxel)
        search = o3d.geometry.KDTreeSearchParamHybrid(self.feature_radius * self.voxel, 100)
        features = o3d.pipelines.registration.compute_fpfh_feature(cloud.normalize_normals(), search)
        return {
            "points": np.array(cloud.points),
            "normals": np.array(cloud.normals),
            "features": features.data.T.astype(np.float32),
        }


@dataclass(frozen=True)
class Ransac(Method):
    section = "ransac"

    describer: Voxels = Voxels()
    tolerance: float = setting(1.5, exclusiveMinimum=0)
    trials: int = setting(4000, minimum=1)
    icp_steps: int = setting(10, minimum=0)
    seed: int = 0

    def runs(self) -> list[str]:
        return ["fpfh"]

    def fit(self, targets: Sequence[Arrays]) -> Arrays:
        targets = list(targets)
        joined = {name: np.concatenate([target[name] for target in targets]) for name in targets[0]}
        return joined | {"starts": np.cumsum([0] + [len(target["points"]) for target in targets])}

    def load(self, fitted: Arrays) -> list[tuple[Any, Any]]:
        return [_revive(fitted, slice(*ends)) for ends in pairwise(fitted["starts"])]

    def distances(self, query: Arrays, fitted: Any, clock: Clock) -> dict[str, Array]:
        return {"fpfh": self.search(query, fitted, None, clock)[0]}

    def search(
        self, query: Arrays, fitted: Any, scales: Array | None, clock: Clock
    ) -> tuple[Array, dict[int, Registration]]:
        """The distance is the RMS gap, in tolerances, with each unmatched point counting as one."""
        if scales is not None:
            return super().search(query, fitted, scales, clock)
        _open3d().utility.random.seed(self.seed % 2**31)
        scan, reach = _revive(query), self.tolerance * self.describer.voxel
        found = [self._register(scan, model, reach) for model in fitted]
        distances = np.sqrt(
            [1 - each.fitness + each.fitness * (each.inlier_rmse / reach) ** 2 for each in found]
        )
        return distances, {
            target: Registration(
                np.array(each.transformation), each.inlier_rmse, each.fitness >= VERIFIED_FITNESS
            )
            for target, each in enumerate(found)
            if each.fitness
        }

    def _register(self, scan: tuple[Any, Any], model: tuple[Any, Any], reach: float) -> Any:
        tools = _open3d().pipelines.registration
        rough = tools.registration_ransac_based_on_feature_matching(
            scan[0],
            model[0],
            scan[1],
            model[1],
            mutual_filter=False,
            max_correspondence_distance=reach,
            checkers=[
                tools.CorrespondenceCheckerBasedOnEdgeLength(0.9),
                tools.CorrespondenceCheckerBasedOnDistance(reach),
            ],
            criteria=tools.RANSACConvergenceCriteria(self.trials, 0.999),
        )
        steps = tools.ICPConvergenceCriteria(max_iteration=self.icp_steps)
        to_plane = tools.TransformationEstimationPointToPlane()
        return tools.registration_icp(scan[0], model[0], reach, rough.transformation, to_plane, steps)


METHOD = Ransac
