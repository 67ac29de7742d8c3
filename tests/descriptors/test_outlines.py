import cv2
import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from helpers import box, demo_model
from partwhole.descriptors.assignment import ONE, ROWS, STEP, ascend, first_prices, solve
from partwhole.descriptors.context_matching import Matcher, pack_views
from partwhole.descriptors.lanes import HIGHEST, LANES
from partwhole.descriptors.shape_context_2d import mirrored, shape_contexts_2d
from partwhole.descriptors.zfec import disc_moments, zernike, zfec
from partwhole.geometry.images.outline import Silhouette, facing_axes, scan_silhouette
from partwhole.methods.shared.outlines import Outlines
from partwhole.scanning.raycast import Raster, Scanner, random_pose
from partwhole.scanning.triangulate import Triangulator

ROUNDING = 0.5 / 1024 + 60 * 0.5 / 16384  # at worst: of a cost to its step, and of each bin's term
HOOK = np.array([0, 101 + 2j, 98 + 30j, 30 + 33j, 27 + 70j, 55 + 80j, 3 + 91j])


def draw(polygon):
    corners = np.column_stack([polygon.real, polygon.imag]) + 256
    return cv2.fillPoly(np.zeros((512, 512), np.uint8), [corners.round().astype(np.int32)], 1)


def scipy_cost(a, b):
    g, h = a / 99, b / 99
    costs = ((g[:, None] - h) ** 2 / (g[:, None] + h + 1e-300)).sum(axis=2) / 2
    return costs[linear_sum_assignment(costs)].mean()


@given(st.floats(0, 7), st.floats(1, 2), st.booleans())
def test_zernike_and_zfec_ignore_rotation_scale_and_mirroring(angle, scale, mirror):
    before, after = draw(1.5 * HOOK), draw(scale * np.exp(1j * angle) * (HOOK.conj() if mirror else HOOK))
    first, second = zernike(disc_moments(before)), zernike(disc_moments(after))
    assert np.abs(second - first).sum() < 0.06 * first.sum()
    assert np.abs(zfec(Silhouette.fill(after)) - zfec(Silhouette.fill(before))).sum() < 0.09


def test_a_disc_is_orthogonal_to_every_other_zernike_polynomial():
    disc = cv2.circle(np.zeros((512, 512), np.uint8), (256, 256), 250, 1, cv2.FILLED)
    assert zernike(disc_moments(disc)).max() < 0.02
    np.testing.assert_allclose(zfec(Silhouette.fill(disc))[-2:], [0, 1], atol=0.02)


def test_a_rectangles_eccentricity_and_circularity():
    rectangle = Silhouette.fill(draw(np.array([0, 200, 200 + 100j, 100j]) * np.exp(0.4j)))
    np.testing.assert_allclose(zfec(rectangle)[-2:], [(3 / 5) ** 2, 4 * np.pi * 2 / 36], atol=0.02)


def test_shape_contexts_ignore_rotation_but_not_mirroring():
    plain = shape_contexts_2d([HOOK])
    assert scipy_cost(plain, shape_contexts_2d([3 * HOOK * np.exp(1j) + 5])) < 1e-3
    mirror = shape_contexts_2d([np.roll(HOOK.conj()[::-1], 1)])
    assert scipy_cost(plain, mirror) > 0.05 and scipy_cost(mirrored(plain), mirror) < 1e-3


def test_a_scans_silhouette_is_filled_and_ignores_pose(rng):
    view = next(Scanner(Raster(256)).scan(box(1, 0.5, 0.001)))
    scan = Triangulator().triangulate(view.points, view.direction, view.spacing)
    for shape in (scan, scan.transformed(random_pose(rng))):
        silhouette = scan_silhouette(shape, facing_axes(shape), 256, 5, 3)
        assert len(silhouette.contours) == 1
        assert silhouette.mask.sum() == pytest.approx(0.5 * 256**2 / 1.25, rel=0.06)


def test_least_costs_equal_scipys(rng):
    names = ["chair/cafe", "bottle/beer", "quadruped/cat", "biped/man1"]
    *models, queries = (
        Outlines(128).describe_target(demo_model(name), {})["contexts"][::7] for name in names
    )
    models[0][0] = 0  # an empty view
    views = rng.random((3, 12)) < 0.7
    views[0, 0] = True
    packed = pack_views(models)
    for query in [*queries[:4], models[1][views[1]][0]]:
        for mirror in (False, True):
            tried = [query, mirrored(query)][: 1 + mirror]
            expected = [
                min(scipy_cost(a, b) for a in tried for b in model[mask])
                for model, mask in zip(models, views)
            ]
            np.testing.assert_allclose(
                Matcher(query, mirror).least_costs(packed, views), expected, atol=ROUNDING / 5
            )
    at_most = np.array([0.01, 0.02, 0.03])
    np.testing.assert_array_equal(Matcher(queries[0]).least_costs(packed, views, at_most), at_most)


@given(st.integers(0, 1000), st.sampled_from([0.01, 0.1, 0.9]), st.sampled_from([1, 3, 100]))
def test_assignment_is_exact_with_ties_and_empty_histograms(seed, density, distinct):
    rng = np.random.default_rng(seed)
    rows = (rng.random((4, distinct, 60)) < density).astype(np.uint8)
    query, *views = rows[:, rng.integers(distinct, size=100)]
    found = Matcher(query).least_costs(pack_views([np.array(views)]), np.ones((1, 3), bool))
    assert found[0] == pytest.approx(min(scipy_cost(query, view) for view in views), abs=ROUNDING)


@numba.njit
def bounds_and_cost(problem, ascents):
    found = [first_prices(problem)]
    for done in range(ascents):
        found.append(ascend(problem, done))
    return found, solve(problem, 1 << 30)


@given(st.integers(0, 1000), st.sampled_from([2, 10, 1025]), st.sampled_from([0, 3, 40]), st.booleans())
def test_on_rounded_costs_the_solver_is_exact_and_its_bounds_hold(seed, levels, ascents, structured):
    rng = np.random.default_rng(seed)
    shares = np.outer(*rng.random((2, 100))) ** 0.3 if structured else rng.random((100, 100))
    costs = STEP * np.rint(np.floor(shares * levels) / (levels - 1) * ONE / STEP).astype(int)
    problem = np.full((ROWS, LANES), HIGHEST, np.int16)
    problem[:100, :100] = costs
    bounds, cost = bounds_and_cost(problem, ascents)
    assert max(bounds) <= cost == costs[linear_sum_assignment(costs)].sum()
