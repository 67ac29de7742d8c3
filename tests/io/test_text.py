import numpy as np
import pytest

from partwhole import InputError
from partwhole.io.tables import Table
from partwhole.io.text import BLOCK_BYTES, Rows


def test_ragged_rows_come_back_exactly_across_many_blocks(rng):
    rows = [rng.normal(size=size).tolist() for size in rng.integers(0, 6, 10_000)]
    text = "\n".join("\t ".join(map(repr, row)) for row in rows)
    assert len(text) > 5 * BLOCK_BYTES
    found = Rows.parse(text + " " * 2 * BLOCK_BYTES)
    assert found.values.tolist() == [value for row in rows for value in row]
    assert found.sizes.tolist() == [len(row) for row in rows if row]


def test_rows_and_tables_read_numbers_alike():
    text = "1,5 -2e3 +.5\n4. inf NaN\n"
    expected = [[1.5, -2000, 0.5], [4, np.inf, np.nan]]
    np.testing.assert_array_equal(Rows.parse(text).values.reshape(2, 3), expected)
    np.testing.assert_array_equal(Table.parse(text, 3).read(), expected)
    assert np.isnan(Rows.parse("-nan(ind)").values).all()


@pytest.mark.parametrize("word", ["1-2", "1_0", "0x1", "1e", "1.2.3", "\N{ARABIC-INDIC DIGIT THREE}"])
def test_rows_and_tables_refuse_alike(word):
    for read in (Rows.parse, lambda text: Table.parse(text, 2).read()):
        with pytest.raises(InputError, match="is not a number"):
            read(f"1 2\n3 {word}\n")
