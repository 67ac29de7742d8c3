"""Facts about the methods as wholes, and about their distances."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import demo_model
from partwhole.methods.bof.vocabulary import soft_bag
from partwhole.methods.clock import Clock
from partwhole.methods.data_aware.matching import DataAware
from partwhole.methods.registry import build_method, describe_query, describe_target, method_names
from partwhole.methods.sbr_vc import visual_complexity
from partwhole.methods.shared.outlines import view_directions, viewpoint_entropy
from partwhole.methods.sqfd.distance import Sqfd
from partwhole.methods.sqfd.signatures import Signatures
from partwhole.scanning.raycast import Posed, Raster, random_pose
from partwhole.scanning.triangulate import Triangulator

CONFIG = {
    "keypoints": {"target_vertices": 10_000},
    "scan": {"resolution": 256},
    "support": {"samples": 8000},
    "bof": {"sc_words": 100},
}
MODELS = [demo_model(name) for name in ("quadruped/bulldog", "chair/garden", "bottle/baby", "sofa/corner")]


@cache
def targets_of(name):
    return [describe_target(build_method(name, CONFIG), model) for model in MODELS]


@cache
def ranker(name):
    method, targets = build_method(name, CONFIG), targets_of(name)
    fitted = method.load(
        method.fit(targets) | {key: np.array([each[key] for each in targets]) for key in method.keeps}
    )
    return lambda scan: method.distances(describe_query(method, scan), fitted, Clock())


@cache
def bulldog_scan():
    view = next(Posed(Raster(256)).scan(MODELS[0]))
    return Triangulator().triangulate(view.points, view.direction, view.spacing)


@pytest.mark.parametrize("name", sorted(set(method_names()) - {"ransac"}))
def test_a_scans_pose_and_scale_hardly_matter(rng, name):
    before, after = ranker(name)(bulldog_scan()), ranker(name)(bulldog_scan().transformed(random_pose(rng)))
    assert set(before) == set(build_method(name, CONFIG).runs())
    for run in before:
        assert np.abs(after[run] - before[run]).max() < 0.2 * np.ptp(before[run]), run


@pytest.mark.parametrize("name", ["data_aware", "bof"])
def test_a_whole_model_is_nearest_to_itself(name):
    method = build_method(name, CONFIG)
    targets = targets_of(name)
    for distances in method.distances(targets[1], method.fit(targets), Clock()).values():
        assert (
            distances[1] == pytest.approx(0, abs=1e-5) and (np.delete(distances, 1) > abs(distances[1])).all()
        )


def test_ransac_finds_the_source_at_its_own_scale(o3d):
    assert ranker("ransac")(bulldog_scan())["fpfh"].argmin() == 0


def test_a_longer_shortlist_never_costs_more():
    found = ranker("sbr_2d3d")(bulldog_scan())
    assert (found["views16"] <= found["views8"]).all() and (found["views8"] <= found["views4"]).all()


def test_sample_views_are_half_a_subdivided_icosahedron():
    for count, angle in ((6, 63.43), (21, 31.72), (81, 15.86)):
        directions = view_directions()[:count]
        nearest = np.abs(directions @ directions.T - np.eye(count)).max()
        assert np.degrees(np.arccos(nearest)) == pytest.approx(angle, abs=0.01)
    assert len(view_directions()) == 81


def test_entropy_and_complexity():
    assert viewpoint_entropy(np.array([[-1, 0], [5, 9]])) == pytest.approx(1)
    assert viewpoint_entropy(np.full((2, 2), -1)) == 0
    np.testing.assert_allclose(visual_complexity(np.array([[0, 0], [0.5, 0.5], [0, 1]])), [0, 0.5**0.5, 1])
    np.testing.assert_allclose(visual_complexity(np.array([[0.1, 0.2]])), 0.35)


def test_parts_are_matched_one_to_one():
    def shape(whole, *parts):
        return {"whole": np.array([whole], float), "parts": np.array(parts, float).reshape(-1, 1)}

    method = DataAware(mu=(0.5,))
    fitted = method.fit([shape(2, 1, 10, 50), shape(4), shape(0, 3)])
    found = method.distances(shape(0, 0, 2), fitted, Clock())["mu0.5"]
    np.testing.assert_allclose(found, [(2 + (1 + 8) / 2) / 2, 4, (0 + 1) / 2])


def test_soft_votes_follow_the_gaussian():
    bag = soft_bag(np.zeros((1, 1)), np.array([[0.0], [1.0]]), sigma=2)
    assert bag[1] / bag[0] == pytest.approx(np.exp(-1 / 8)) and bag.sum() == pytest.approx(1)


@given(st.integers(0, 1000))
def test_sqfd_is_the_quadratic_form_and_a_metric(seed):
    rng = np.random.default_rng(seed)
    pairs = [(rng.normal(size=(size, 3)), rng.dirichlet(np.ones(size))) for size in rng.integers(1, 6, 4)]
    signatures = [
        {f"{run}/{key}": value for run in ("sc", "spin") for key, value in zip(("centres", "weights"), pair)}
        for pair in pairs
    ]
    fitted = Sqfd().fit(signatures)
    d = np.array([Sqfd().distances(signature, fitted, Clock())["spin"] for signature in signatures])
    np.testing.assert_allclose(d, d.T, atol=1e-7)
    np.testing.assert_allclose(np.diag(d), 0, atol=1e-7)
    assert (d[:, None] <= d[:, :, None] + d + 1e-7).all()
    centres, x = np.vstack([pairs[0][0], pairs[1][0]]), np.concatenate([pairs[0][1], -pairs[1][1]])
    assert d[0, 1] ** 2 == pytest.approx(
        x @ np.exp(-0.9 * ((centres[:, None] - centres) ** 2).sum(axis=2)) @ x
    )


def test_a_signature_finds_groups_that_noise_in_many_dimensions_hides(rng):
    kinds = np.repeat(rng.random((3, 600)) ** 8, [100, 60, 40], axis=0)
    descriptors = rng.poisson(5 * kinds).astype(np.float32)
    centres, weights = Signatures().signature(descriptors)
    assert sorted(weights) == pytest.approx([0.2, 0.3, 0.5]) and centres.shape == (3, 600)
    assert Signatures(cluster_dimensions=0).signature(descriptors)[1] == [1]


@pytest.mark.parametrize("count", [1, 2, 30])
def test_few_or_empty_descriptors_have_a_signature(count):
    centres, weights = Signatures().signature(np.zeros((count, 4), np.float32))
    assert (centres.tolist(), weights.tolist()) == ([[0] * 4], [1])


def test_demo_models_have_several_clusters_and_parts():
    assert np.median([len(target["spin/weights"]) for target in targets_of("sqfd")]) > 1
    assert min(len(target["parts"]) for target in targets_of("data_aware")) > 0
