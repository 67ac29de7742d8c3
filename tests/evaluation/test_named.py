"""Matrices with named rows and columns."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import shared
from partwhole import InputError
from partwhole.evaluation.named import Axis, parse_matrix

MATRIX = np.arange(12).reshape(4, 3) + 0.5
QUERIES = ["a-1_0", "a-1_10", "b-2_0", "b-2_10"]
TARGETS = ["x/my chair.off", "x/b,c.off", "y/é.off"]
ROWS = Axis.named([[name] for name in QUERIES])
COLUMNS = Axis.named([[name] for name in TARGETS])


def table(rows, columns, delimiter=",", corner=("",), queries=QUERIES, targets=TARGETS):
    lines = [[*corner, *(f'"{targets[j]}"' for j in columns)]]
    lines += [[queries[i], *map(str, MATRIX[i, list(columns)])] for i in rows]
    return "\n".join(map(delimiter.join, lines)) + "\n"


@given(
    st.permutations(range(4)),
    st.permutations(range(3)),
    st.sampled_from(",;\t "),
    st.sampled_from([(), ('""',), ("id",)]),
    st.sampled_from([(QUERIES, TARGETS), ("0123", "012"), ("1234", "123")]),
)
def test_any_order_gives_the_same_matrix(rows, columns, delimiter, corner, names):
    text = table(rows, columns, delimiter, corner, *names)
    np.testing.assert_array_equal(parse_matrix(text, ROWS, COLUMNS), MATRIX)


def test_names_on_one_side_only_and_decimal_commas():
    columns = "é;my chair.off;b,c\n" + "\n".join(";".join(map(str, row[[2, 0, 1]])) for row in MATRIX)
    rows = "\n".join(f"{QUERIES[i]} " + " ".join(map(str, MATRIX[i])) for i in (3, 1, 0, 2))
    for text in (columns, columns.replace(".5", ",5"), rows):
        np.testing.assert_array_equal(parse_matrix(text, ROWS, COLUMNS), MATRIX)


@pytest.mark.parametrize("name", ["named_rows", "pandas_default", "pandas_no_index"])
def test_as_pandas_saves_them(name):
    text = shared(f"reference/reported/tables/{name}.csv").read_text()
    expected = np.loadtxt(shared("reference/reported/tables/pandas_no_index.csv"), delimiter=",", skiprows=1)
    np.testing.assert_array_equal(parse_matrix(text, Axis(4), Axis(6)), expected)


def test_a_first_row_of_ranks_is_not_taken_for_names():
    ranks = "0 1 2\n2 1 0\n1 0 2\n0 2 1\n"
    assert parse_matrix(ranks, ROWS, COLUMNS).tolist()[:2] == [[0, 1, 2], [2, 1, 0]]


@pytest.mark.parametrize(
    "text, cause",
    [
        (table([0, 1, 2], range(3)), "has 3 rows, but needs 4; 'b-2_10' is missing"),
        (table([0, 1, 2, 2], range(3)), "has the row 'b-2_0' twice"),
        (table(range(4), [0, 2]), "has 2 columns, but needs 3"),
        (table(range(4), range(3)).replace("é", "e"), "unknown column 'y/e.off'"),
        (table(range(4), range(3)).replace("4.5", "n/a"), "row 2, column 2: 'n/a' is not a number"),
        (table(range(4), range(3)).replace("4.5", ""), "row 2"),
        (table(range(3), range(3), queries=["p", "q", "r"], targets=QUERIES), "looks transposed"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_matrix(text, ROWS, COLUMNS)


def test_numbers_that_could_mean_two_orders_are_refused():
    numbered_files = Axis.named([["x/2.off"], ["y/0.off"], ["y/1.off"]])
    with pytest.raises(InputError, match="could be positions or files' names"):
        parse_matrix(table(range(4), range(3), targets="012"), ROWS, numbered_files)
    with pytest.raises(InputError, match="order of their names"):
        Axis(12).order(sorted(f"m{number}" for number in range(12)), "column")
