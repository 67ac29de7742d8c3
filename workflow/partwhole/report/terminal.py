"""Tables for the terminal."""

from partwhole.recognition.rerank import is_diffused
from partwhole.report.tables import Row, shown, without_blank_variant

MAX_ROWS = 40
COLUMNS = ("protocol", "variant", "method", "run", "MAP", "NN", "source_first", "query_ms")


def leaderboard(metrics: list[Row]) -> str:
    """From the rows of metrics.csv: the best run of each method, under the paper's rules."""
    protocols = list(dict.fromkeys(row["protocol"] for row in metrics))
    runs = [row for row in metrics if row["rules"] == "paper"]
    best: dict[tuple[object, ...], Row] = {}
    for row in sorted(runs, key=lambda row: (protocols.index(row["protocol"]), -row["MAP"])):
        diffused = is_diffused(row["method"], row["run"])
        best.setdefault((row["protocol"], row["variant"], row["method"], diffused), row)
    rows = [{name: row[name] for name in COLUMNS} for row in best.values()]
    return "\nLeaderboard: each method's best run, with and without diffusion" + text_table(
        without_blank_variant(rows)
    )


def text_table(rows: list[Row]) -> str:
    """Text to the left and numbers to the right, between blank lines."""
    columns = []
    for name, example in rows[0].items():
        cells = [name, *(shown(row[name], name, missing="-") for row in rows[:MAX_ROWS])]
        align = str.ljust if isinstance(example, str) else str.rjust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns)]
    if len(rows) > MAX_ROWS:
        lines.append(f"and {len(rows) - MAX_ROWS} more rows")
    return "\n".join(["", *lines, ""])
