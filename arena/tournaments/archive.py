"""Archive format 1, and how it is written."""

import zipfile
from collections.abc import Iterable, Sequence
from typing import IO

import msgspec

from arena.spreadsheets import csv_file

from .draw import commitment
from .plan import Disqualification, Plan
from .standings import Standing
from .state import assess

FORMAT = "hegemon-tournament"
VERSION = 1
MANIFEST = "tournament.json"
STANDINGS = "standings.csv"


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: str
    version: int
    commitment: str
    secret: str
    plan: Plan
    disqualifications: tuple[Disqualification, ...]


class _Result(msgspec.Struct):
    ranks: list[int]


class _Game(msgspec.Struct):
    """All that the table needs of a replay. Parsing the moves would be most of the work."""

    result: _Result


def replay_path(number: int, rotation: int) -> str:
    return f"replays/{number:06}-{rotation}.json"


def exact_table(standings: Iterable[Standing]) -> list[list[str]]:
    """The part of the standings that needs no floating point, under its header."""
    rows = [["rank", "name", "score", "games", "source_hash"]]
    for row in standings:
        whole, part = divmod(round((row.score or 0) * 1_000_000), 1_000_000)
        score = "" if row.score is None else f"{whole}.{part:06}"
        rows.append([str(row.rank or ""), row.entry.name, score, str(row.games), row.entry.digest])
    return rows


def write_archive(
    stream: IO[bytes],
    plan: Plan,
    secret: bytes,
    disqualifications: Sequence[Disqualification],
    matches: Iterable[tuple[int, Sequence[bytes]]],
) -> None:
    """Write a finished tournament, a match at a time. The stream need not be seekable.

    `matches` gives, in any order, each played match's number and its replays as `dump_replay`
    wrote them, in the order of `Match.seatings`. Raises ValueError if one is missing.
    """
    manifest = Manifest(
        FORMAT, VERSION, commitment(secret), secret.hex(), plan, tuple(disqualifications)
    )
    written = msgspec.structs.asdict(manifest) | {"plan": plan.to_json()}
    results = {}
    with zipfile.ZipFile(stream, "w") as archive:
        _add(archive, MANIFEST, msgspec.json.format(msgspec.json.encode(written)) + b"\n")
        for number, replays in matches:
            results[number] = [
                msgspec.json.decode(each, type=_Game).result.ranks for each in replays
            ]
            for rotation, replay in enumerate(replays):
                _add(archive, replay_path(number, rotation), replay)
        state = assess(plan, secret, results, disqualifications)
        if state.pending:
            raise ValueError(f"match {state.pending[0].number} is not played yet")
        _add(archive, STANDINGS, csv_file(exact_table(state.standings)))


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    member = zipfile.ZipInfo(name)  # undated, so that each download is the same file
    member.external_attr = 0o100644 << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED)
