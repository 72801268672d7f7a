"""The archive's format, and how it is written."""

import zipfile
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import IO

import msgspec

from arena.results import GameResult
from arena.spreadsheets import csv_file

from .draw import commitment
from .plan import Disqualification, Plan
from .standings import Standing
from .state import TournamentState

FORMAT = "hegemon-tournament"
LATEST_VERSION = 4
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
    scores: list[float] | None = None


class _Forfeit(msgspec.Struct):
    seat: int


class _ReplayHead(msgspec.Struct):
    """All that the table needs of a replay. Parsing the moves would be most of the work."""

    result: _Result
    forfeits: list[_Forfeit] | None = None


def replay_path(number: int, game: int) -> str:
    return f"replays/{number:06}-{game}.json"


def exact_table(plan: Plan, standings: Iterable[Standing]) -> list[list[object]]:
    """The part of the standings that is the same on every machine, under its header."""

    def rounded(figure: Fraction | float | None) -> Decimal | str:
        return "" if figure is None else Decimal(f"{round(Fraction(figure) * 1_000_000)}e-6")

    rows: list[list[object]] = [["rank", "name", "score", "games", "source_hash", "mean"]]
    for row in standings:
        name, digest = row.entry.name, row.entry.digest
        rows.append(
            [row.rank or "", name, rounded(row.score), row.games, digest, rounded(row.mean)]
        )
    return [row[:-1] for row in rows] if plan.ranked_by == "wins" else rows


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
    manifest = Manifest(
        FORMAT,
        plan.archive_version,
        commitment(secret),
        secret.hex(),
        plan,
        tuple(disqualifications),
    )
    written = msgspec.structs.asdict(manifest) | {"plan": plan.to_json()}
    results = {}
    with zipfile.ZipFile(stream, "w") as archive:
        _add(archive, MANIFEST, msgspec.json.format(msgspec.json.encode(written)) + b"\n")
        for number, replays in matches:
            results[number] = [_result(plan, game, replay) for game, replay in enumerate(replays)]
            for game, replay in enumerate(replays):
                _add(archive, replay_path(number, game), replay)
        state = TournamentState(plan, secret, results, disqualifications)
        if state.awaited:
            raise ValueError(f"match {min(state.awaited)} is not played yet")
        _add(archive, STANDINGS, csv_file(exact_table(plan, state.standings)))


def _result(plan: Plan, game: int, replay: bytes) -> GameResult:
    read = msgspec.json.decode(replay, type=_ReplayHead)
    out, scores = {forfeit.seat for forfeit in read.forfeits or ()}, read.result.scores
    seats = [
        (rank, seat in out, scores[seat] if scores else None)
        for seat, rank in enumerate(read.result.ranks)
    ]
    return GameResult.from_seats(game, seats, layout=plan.layout)


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    member = zipfile.ZipInfo(name)  # undated, so that each download is the same file
    member.external_attr = 0o100644 << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED)
