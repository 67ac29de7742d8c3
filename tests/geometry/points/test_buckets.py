import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from partwhole.geometry.points.buckets import group_by


@given(st.lists(st.integers(0, 9)))
def test_grouping_is_a_stable_sort(keys):
    keys = np.array(keys, int)
    order, starts = group_by(keys, 10)
    np.testing.assert_array_equal(order, np.argsort(keys, kind="stable"))
    np.testing.assert_array_equal(starts, np.searchsorted(keys[order], np.arange(11)))
