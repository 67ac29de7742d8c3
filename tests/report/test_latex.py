import string

import pytest

from latex import assert_typesets
from partwhole.report.exhibits import Table

NAMES = [
    string.punctuation,
    "\\end{tabular} \\input{x} %",
    "[1] *",
    "chaises é ñ Å ß ł ç ő",
    "猫 Ω ą þ 🪑 e\u0301",
    "line\nbreak\x00\x7f",
    "W" * 90,
    "",
]


def saved(rows, folder):
    Table("table", "100% of $x_1$ & more", rows).save(folder)
    return folder / "table.tex"


def test_any_name_typesets(tmp_path):
    rows = [{"class": name} | dict.fromkeys(filter(None, NAMES), 0.5) for name in NAMES]
    assert_typesets([saved(rows, tmp_path)], tmp_path)
    assert r"chaises \'{e}" in (text := (tmp_path / "table.tex").read_text()) and "U+732B" in text


@pytest.mark.parametrize("rows, columns", [(1, 1), (1, 5), (1, 6), (3, 14), (150, 3), (60, 40)])
def test_a_table_of_any_size_fits_and_keeps_every_figure(tmp_path, rows, columns):
    cells = [[row + column / 1000 for column in range(columns)] for row in range(rows)]
    table = [{"run": "data_aware"} | {f"c{i}": value for i, value in enumerate(row)} for row in cells]
    file = saved(table, tmp_path)
    assert_typesets([file], tmp_path)
    assert {f"{value:.3f}" for row in cells for value in row} <= set(file.read_text().split())


def test_only_a_wide_table_spans_both_columns(tmp_path):
    row = {"run": "a", "MAP": 0.5, "MAP_low": 0.4, "MAP_high": 0.6, "variant": ""}
    narrow = saved([row], tmp_path).read_text()
    assert r"\begin{table}" in narrow and "0.400 to 0.600" in narrow and "Variant" not in narrow
    assert r"\begin{table*}" in saved([row | dict.fromkeys("abcdefgh", 0.5)], tmp_path).read_text()
