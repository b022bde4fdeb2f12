"""The versions that `npm run conformance` covers."""

from __future__ import annotations

from .report import Report

#: The oldest and the newest.
TRIED = {"CPython": ("3.9", "3.15"), "pytest": ("8", "9")}


def _numbers(version: str) -> list[int]:
    return [int(part) if part.isdigit() else 0 for part in version.split(".")]


def note_if_untried(report: Report, name: str, version: str) -> None:
    oldest, newest = TRIED.get(name) or TRIED["CPython"]
    own = _numbers(version)[: len(_numbers(newest))]
    if name not in TRIED or not _numbers(oldest) <= own <= _numbers(newest):
        tried = f"{name if name in TRIED else 'CPython'} {oldest} to {newest}"
        text = f"Foretrace has been tried with {tried}, and this is {name} {version}."
        report.note("untried-version", f"{text} Its figures may be wrong.")
