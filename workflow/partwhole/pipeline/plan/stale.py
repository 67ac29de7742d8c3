"""Finding the tables and reports that a run would leave behind, showing results that are gone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from partwhole.pipeline.plan.layout import Layout


@dataclass(frozen=True)
class Agenda:
    """What a run is about to do."""

    needed: set[str]  # every file that its targets rest on
    rewritten: set[str]  # those of them that it will make
    sources: Callable[[str], list[str] | None]  # what a file was last made from, if that is known


def stale_tables(layout: Layout, agenda: Agenda) -> list[Path]:
    """Those that rest on a file that is about to change, or that the new main tables leave out."""

    @cache
    def is_outdated(file: str) -> bool:
        return file in agenda.rewritten or any(map(is_outdated, agenda.sources(file) or []))

    def is_stale(table: str) -> bool:
        if table in agenda.needed:
            return table in agenda.rewritten
        return agenda.sources(table) is None or is_outdated(table)

    def is_left_out(table: str) -> bool:
        return table not in agenda.needed and not set(agenda.sources(table) or []) <= agenda.needed

    stale: list[str] = []
    if needs_retrieval(layout, agenda):
        main_tables = _existing(layout, *layout.tables.values(), layout.report, layout.report_files)
        method_tables = _existing(
            layout, *(each.format(method="*") for each in layout.method_tables.values())
        )
        sweeps = _existing(
            layout, *(layout.sweep.format(variant=v, protocol="*") for v in ("", "variants/*/"))
        )
        stale += filter(is_stale, main_tables + method_tables + sweeps)
        if layout.tables["metrics"] in agenda.needed:
            stale += filter(is_left_out, method_tables)
            stale += [sweep for sweep in sweeps if sweep not in agenda.needed]
    if needs_correspondence(layout, agenda):
        tables = _existing(layout, *layout.matching_tables.values(), layout.matching_figures)
        if of_matching := list(filter(is_stale, tables)):
            # The report shows them, though they are not its inputs.
            shown_in = _existing(layout, layout.report, layout.report_files)
            stale += of_matching + [file for file in shown_in if file not in agenda.needed]
    return [Path(file) for file in dict.fromkeys(stale)]


def needs_retrieval(layout: Layout, agenda: Agenda) -> bool:
    return any(file.startswith(f"{layout.results}/cache/models/") for file in agenda.needed)


def needs_correspondence(layout: Layout, agenda: Agenda) -> bool:
    return any(file.startswith(f"{layout.results}/cache/correspondence/") for file in agenda.needed)


def _existing(layout: Layout, *patterns: str) -> list[str]:
    """The files that match, spelt as the rules spell them."""
    folder = layout.results
    found = (file for each in patterns for file in sorted(folder.glob(each.removeprefix(f"{folder}/"))))
    return [f"{folder}/{file.relative_to(folder)}" for file in found]
