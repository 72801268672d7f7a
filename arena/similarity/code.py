"""How much of their own code two entries share, and where."""

import math
from collections.abc import Iterable, Mapping, Sequence
from textwrap import dedent
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bundles import prompt_files
from arena.bundles.junk import is_vendored
from arena.starters import offered, starter_files

from .pairs import least_for_handout
from .tokens import RUN_LENGTH, Fingerprints, fingerprints, language_of

MAX_FILE_BYTES = 1024 * 1024
_MAX_ENTRY_BYTES = 2 * MAX_FILE_BYTES
# Two people can write a few lines alike by chance, so less than this is never a whole match.
_LEAST_RUNS = 100

Runs = NDArray[np.int64]
"""Fingerprints, each once and in order of value."""


class Excerpt(NamedTuple):
    path: str
    first_line: int
    lines: list[str]

    @property
    def text(self) -> str:
        return dedent("\n".join(self.lines))

    @property
    def language(self) -> str:
        return language_of(self.path)


class Code:
    """An entry's source files, and its prompt."""

    def __init__(self, files: Iterable[tuple[str, bytes]]) -> None:
        self.texts: dict[str, str] = {}
        self.prints: dict[str, Fingerprints] = {}
        room = _MAX_ENTRY_BYTES
        for path, data in sorted(files, key=lambda file: (len(file[1]), file[0])):
            if is_compared(path, len(data)) and (room := room - len(data)) >= 0:
                text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
                self.texts[path] = text
                self.prints[path] = fingerprints(text, language_of(path))
        self.runs = union(each.values for each in self.prints.values())

    def excerpt(self, path: str, first_run: int, last_run: int) -> Excerpt:
        first, last = self.prints[path].lines[[first_run, last_run + RUN_LENGTH - 1]].tolist()
        return Excerpt(path, first + 1, self.texts[path].split("\n")[first : last + 1])


def is_compared(path: str, size: int) -> bool:
    is_library = is_vendored(path) or "/hegemon_kit/" in f"/{path}"
    return bool(language_of(path)) and size <= MAX_FILE_BYTES and not is_library


def union(parts: Iterable[Runs]) -> Runs:
    return np.unique(np.concatenate([np.empty(0, np.int64), *parts]))


def starter_runs(game: str) -> Runs:
    starters = [starter_files(language, game) for language in offered(game)]
    starters.append({prompt_files.ENTRY: prompt_files.STARTER.encode()})
    return union(Code(files.items()).runs for files in starters)


def common_runs(entries: Sequence[Runs]) -> Runs:
    return _held_by(math.ceil(least_for_handout(len(entries))), entries)


def _held_by(least: int, entries: Sequence[Runs]) -> Runs:
    (every := np.concatenate([union([]), *entries])).sort()
    later = every[least - 1 :]
    return np.unique(later[later == every[: len(later)]])


def likeness(entries: Sequence[Runs], ignored: Runs) -> NDArray[np.float64]:
    """For each pair, the share of the smaller entry's own code that the other also has.

    So adding code to a copy hides nothing.
    """
    sizes = np.array([len(runs) - np.isin(runs, ignored).sum() for runs in entries], dtype=int)
    repeated = np.setdiff1d(_held_by(2, entries), ignored)
    own = [_places_in(repeated, runs) for runs in entries]
    owners = np.repeat(np.arange(len(own), dtype=np.int32), list(map(len, own)))
    ids = np.concatenate([np.empty(0, np.int32), *own])

    shared = np.zeros((len(own), len(own)))
    for entry, places in enumerate(own):
        holds = np.zeros(len(repeated), bool)
        holds[places] = True
        shared[entry] = np.bincount(owners[holds[ids]], minlength=len(own))
    shared /= np.maximum(np.minimum.outer(sizes, sizes), _LEAST_RUNS)
    return shared


def _places_in(wanted: Runs, runs: Runs) -> NDArray[np.int32]:
    places = np.searchsorted(wanted, runs)
    is_inside = places < len(wanted)
    return np.array(places[is_inside][wanted[places[is_inside]] == runs[is_inside]], np.int32)


def passages(a: Code, b: Code, ignored: Runs) -> list[tuple[Excerpt, Excerpt]]:
    """The code that matches, the longest first."""
    wanted = set(np.setdiff1d(np.intersect1d(a.runs, b.runs), ignored).tolist())
    places: dict[int, list[tuple[str, int]]] = {}
    for path, prints in b.prints.items():
        for at, value in enumerate(prints.values.tolist()):
            if value in wanted:
                places.setdefault(value, []).append((path, at))
    stretches = [
        (path, *stretch)
        for path, prints in a.prints.items()
        for stretch in _stretches(prints.values.tolist(), places)
    ]
    stretches.sort(key=lambda each: each[1].start - each[1].stop)
    return [
        (a.excerpt(path, here.start, here.stop), b.excerpt(other, there.start, there.stop))
        for path, here, other, there in stretches
    ]


def _stretches(
    values: list[int], places: Mapping[int, list[tuple[str, int]]]
) -> list[tuple[range, str, range]]:
    """From the first run to the last, here and there. A small edit does not end a stretch."""
    found: list[tuple[range, str, range]] = []
    for at, value in enumerate(values):
        if value not in places:
            continue
        if found and at - found[-1][0].stop <= 3 * RUN_LENGTH:
            here, path, there = found[-1]
            steps = (to - there.stop for other, to in places[value] if other == path)
            if step := next((step for step in steps if 0 < step <= 3 * RUN_LENGTH), 0):
                found[-1] = range(here.start, at), path, range(there.start, there.stop + step)
                continue
            if at - here.stop < RUN_LENGTH:  # its tokens are already shown
                continue
        path, to = places[value][0]
        found.append((range(at, at), path, range(to, to)))
    return found
