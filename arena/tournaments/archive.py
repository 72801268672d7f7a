"""The archive's format, and how it is written."""

import zipfile
from collections.abc import Iterable, Sequence
from typing import IO

import msgspec

from arena.results import GameResult
from arena.seating import Dealing
from arena.spreadsheets import csv_file

from .draw import commitment
from .plan import Disqualification, Plan
from .standings import Standing
from .state import TournamentState

FORMAT = "hegemon-tournament"
VERSIONS = {Dealing.PAIRED: 1, Dealing.FRESH: 2}
"""The first that can say so. Older releases go on verifying what they understand."""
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


class _ReplayHead(msgspec.Struct):
    """All that the table needs of a replay. Parsing the moves would be most of the work."""

    result: _Result


def replay_path(number: int, game: int) -> str:
    return f"replays/{number:06}-{game}.json"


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
    wrote them, in the order of its games. Raises ValueError if one is missing.
    """
    version = VERSIONS[plan.dealing]
    manifest = Manifest(
        FORMAT, version, commitment(secret), secret.hex(), plan, tuple(disqualifications)
    )
    written = msgspec.structs.asdict(manifest) | {"plan": plan.to_json()}
    results = {}
    with zipfile.ZipFile(stream, "w") as archive:
        _add(archive, MANIFEST, msgspec.json.format(msgspec.json.encode(written)) + b"\n")
        for number, replays in matches:
            results[number] = [_result(game, replay) for game, replay in enumerate(replays)]
            for game, replay in enumerate(replays):
                _add(archive, replay_path(number, game), replay)
        state = TournamentState(plan, secret, results, disqualifications)
        if state.awaited:
            raise ValueError(f"match {min(state.awaited)} is not played yet")
        _add(archive, STANDINGS, csv_file(exact_table(state.standings)))


def _result(game: int, replay: bytes) -> GameResult:
    ranks = msgspec.json.decode(replay, type=_ReplayHead).result.ranks
    return GameResult.from_seats(game, [(rank, False, None) for rank in ranks])


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    member = zipfile.ZipInfo(name)  # undated, so that each download is the same file
    member.external_attr = 0o100644 << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED)
