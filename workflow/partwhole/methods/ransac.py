"""Open3D's registration recipe against every model: FPFH, RANSAC, then ICP. A peer to measure against.

It cannot find scale, so a scan must be at the normalised model's, as in the `paper` protocol.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from partwhole.arrays import Array, Arrays
from partwhole.errors import InputError
from partwhole.geometry.mesh.winding import orient_by_visibility
from partwhole.methods.clock import Clock
from partwhole.methods.contract import Describer, Method, Registration, Undescribable
from partwhole.settings import setting
from partwhole.shapes.sample import sample_surface
from partwhole.shapes.shape import Shape

SAMPLES = 50_000  # on a shape, before they are thinned to one a voxel
VERIFIED_FITNESS = 0.99  # the share of a scan's points that must be matched
# These three are the values of Open3D's tutorial on global registration.
MAX_FEATURE_NEIGHBOURS = 100
EDGE_SIMILARITY = 0.9  # the least ratio of a sample's edges in the two clouds
CONFIDENCE = 0.999  # RANSAC stops early once it is this sure


@cache
def load_open3d() -> Any:
    try:
        import open3d
    except ModuleNotFoundError:
        raise InputError(
            'ransac needs the extra `open3d`: in the project\'s folder, pip install ".[open3d]"'
        ) from None
    except (ImportError, OSError) as error:
        raise InputError(
            f"ransac needs Open3D's system libraries: install libegl1, libgl1 and libusb-1.0-0 ({error})"
        ) from None
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    # Its thread pool ignores the variable by which jobs are held to one core.
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        open3d.utility.set_max_threads(int(threads))
    return open3d


def _cloud(points: Array, normals: Array) -> Any:
    o3d = load_open3d()
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points))
    cloud.normals = o3d.utility.Vector3dVector(normals)
    return cloud


class Described(NamedTuple):
    """A shape, as Open3D's objects."""

    cloud: Any
    features: Any


def _revive(arrays: Arrays, rows: slice = slice(None)) -> Described:
    features = load_open3d().pipelines.registration.Feature()
    features.data = arrays["features"][rows].T.astype(float)
    return Described(_cloud(arrays["points"][rows], arrays["normals"][rows]), features)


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
        o3d = load_open3d()
        cloud = _cloud(*sample_surface(scan, SAMPLES, np.random.default_rng(0))).voxel_down_sample(self.voxel)
        search = o3d.geometry.KDTreeSearchParamHybrid(
            self.feature_radius * self.voxel, MAX_FEATURE_NEIGHBOURS
        )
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

    def load(self, fitted: Arrays) -> list[Described]:
        return [_revive(fitted, slice(*ends)) for ends in pairwise(fitted["starts"])]

    def distances(self, query: Arrays, fitted: Any, clock: Clock) -> dict[str, Array]:
        return {"fpfh": self.search(query, fitted, None, clock)[0]}

    def search(
        self, query: Arrays, fitted: Any, scales: Array | None, clock: Clock
    ) -> tuple[Array, dict[int, Registration]]:
        """The distance is the RMS gap, in tolerances, with each unmatched point counting as one."""
        if scales is not None:
            return super().search(query, fitted, scales, clock)
        load_open3d().utility.random.seed(self.seed % 2**31)
        scan, reach = _revive(query), self.tolerance * self.describer.voxel
        found = [self._register(scan, model, reach) for model in fitted]
        fitness = np.array([each.fitness for each in found])
        matched_gaps = np.array([each.inlier_rmse for each in found]) / reach
        distances = np.sqrt(1 - fitness + fitness * matched_gaps**2)
        registrations = {
            target: Registration(
                np.array(each.transformation), each.inlier_rmse, each.fitness >= VERIFIED_FITNESS
            )
            for target, each in enumerate(found)
            if each.fitness
        }
        return distances, registrations

    def _register(self, scan: Described, model: Described, reach: float) -> Any:
        tools = load_open3d().pipelines.registration
        rough = tools.registration_ransac_based_on_feature_matching(
            scan.cloud,
            model.cloud,
            scan.features,
            model.features,
            mutual_filter=False,
            max_correspondence_distance=reach,
            checkers=[
                tools.CorrespondenceCheckerBasedOnEdgeLength(EDGE_SIMILARITY),
                tools.CorrespondenceCheckerBasedOnDistance(reach),
            ],
            criteria=tools.RANSACConvergenceCriteria(self.trials, CONFIDENCE),
        )
        steps = tools.ICPConvergenceCriteria(max_iteration=self.icp_steps)
        to_plane = tools.TransformationEstimationPointToPlane()
        return tools.registration_icp(scan.cloud, model.cloud, reach, rough.transformation, to_plane, steps)


METHOD = Ransac
