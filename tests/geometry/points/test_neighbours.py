import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from helpers import sphere
from partwhole.geometry.frames import random_rotation, unit
from partwhole.geometry.points.neighbours import nearest_neighbours
from partwhole.geometry.points.normals import estimate_normals


@given(
    st.integers(1, 400), st.integers(1, 70), st.tuples(*[st.sampled_from([0, 1e-3, 1])] * 3), st.booleans()
)
def test_neighbours_are_exact_even_on_lines_and_repeats(size, count, scales, repeats):
    rng = np.random.default_rng(size)
    points = rng.standard_t(2, (size, 3)).round(0 if repeats else 9) * scales
    found = nearest_neighbours(points, count, rng.normal(size=3))
    expected = KDTree(points).query(points, range(1, min(count, size) + 1))[0]
    np.testing.assert_allclose(np.linalg.norm(points[found] - points[:, None], axis=2), expected, atol=1e-12)
    assert all(len(set(row)) == len(row) for row in found)


def test_normals_of_a_sphere_are_radial():
    points = sphere().vertices
    normals = estimate_normals(points, nearest_neighbours(points, 19, np.ones(3)))
    assert np.abs((normals * unit(points)).sum(axis=1)).min() > 0.999


def test_normals_of_a_line_are_across_it(rng):
    along = random_rotation(rng)[0]
    points = np.arange(30.0)[:, None] * along
    normals = estimate_normals(points, nearest_neighbours(points, 10, np.ones(3)))
    np.testing.assert_allclose(normals @ along, 0, atol=1e-6)
    np.testing.assert_allclose(np.linalg.norm(normals, axis=1), 1)
