"""Checks an archive from nothing but its own bytes, one replay at a time."""

import csv
import io
import re
import reprlib
import struct
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import IO, NamedTuple

import msgspec

from arena.replay_files import MAX_REPLAY_MIB, load_replay
from arena.text import printable, shorten
from engine.games import GAMES
from engine.replay import InvalidReplay

from .archive import FORMAT, MANIFEST, STANDINGS, VERSION, Manifest, exact_table, replay_path
from .draw import SECRET_BYTES, commitment, deal_of
from .plan import Disqualification, InvalidPlan, Plan
from .standings import Standing
from .state import State, assess, estimate_games

_MIB = 1024 * 1024
_MOST_DIRECTORY_MIB = 48  # enough to list the most games that a plan may have
_REPLAY = re.compile(r"replays/([0-9]{6,9})-([0-9])\.json")


class InvalidArchive(ValueError):
    """The first thing that is wrong, fit to print."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(shorten(message, 1000).replace("\n", "\\n")))


class Verified(NamedTuple):
    plan: Plan
    commitment: str
    disqualifications: tuple[Disqualification, ...]
    standings: list[Standing]
    games: int


class _Game(NamedTuple):
    seats: tuple[int, ...]
    ranks: tuple[int, ...]


class _Heading(msgspec.Struct):
    format: str
    version: int


def verify_archive(
    file: IO[bytes],
    published: str | None = None,
    track: Callable[[list[str]], Iterable[str]] = iter,
) -> Verified:
    """Raises InvalidArchive, and nothing else, whatever the seekable file holds.

    `published` is the commitment as it was announced. `track` may wrap the list of replays in a
    progress bar.
    """
    with _zip_errors():
        archive = zipfile.ZipFile(_SmallReads(file))
    manifest = _read_manifest(archive)
    plan, secret = manifest.plan, _check_secret(manifest, published)

    games: defaultdict[int, dict[int, _Game]] = defaultdict(dict)
    ids = {entry.name: entry.id for entry in plan.cast}
    for name in track(names := _list_replays(archive, plan)):
        number, rotation = _numbers_in(name)
        try:
            games[number][rotation] = _check_game(_read(archive, name), plan, ids, secret, number)
        except InvalidReplay as error:
            raise InvalidArchive(f"{name}: {error}") from None

    state = _check_schedule(manifest, secret, games)
    _check_table(_read(archive, STANDINGS), state.standings)
    return Verified(
        plan, manifest.commitment, manifest.disqualifications, state.standings, len(names)
    )


def _read_manifest(archive: zipfile.ZipFile) -> Manifest:
    content = _read(archive, MANIFEST)
    try:
        heading = msgspec.json.decode(content, type=_Heading)
        if (heading.format, heading.version) != (FORMAT, VERSION):
            raise InvalidPlan(
                f"it is {reprlib.repr(heading.format)} version {heading.version}, and this "
                f"Hegemon reads {FORMAT!r} version {VERSION}; a later release may read it"
            )
        manifest = msgspec.json.decode(content, type=Manifest)
        estimate_games(manifest.plan)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InvalidArchive(f"{MANIFEST}: {error}") from None
    entered = {entry.id for entry in manifest.plan.entries}
    if any(ruling.entry not in entered for ruling in manifest.disqualifications):
        raise InvalidArchive(f"{MANIFEST}: it disqualifies a bot that was not entered")
    return manifest


def _check_secret(manifest: Manifest, published: str | None) -> bytes:
    if not re.fullmatch("[0-9a-f]{2}" * SECRET_BYTES, manifest.secret):
        raise InvalidArchive(f"{MANIFEST}: the secret must be {2 * SECRET_BYTES} hex digits")
    secret = bytes.fromhex(manifest.secret)
    claims = {"its own": manifest.commitment, "the published": published}
    for whose, claim in claims.items():
        if claim is not None and claim.strip().lower() != commitment(secret):
            raise InvalidArchive(
                f"the secret's hash is {commitment(secret)}, but {whose} commitment is {claim}"
            )
    return secret


def _list_replays(archive: zipfile.ZipFile, plan: Plan) -> list[str]:
    names = Counter(name for name in archive.namelist() if name != "replays/")
    for name, copies in names.items():
        if copies > 1:
            raise InvalidArchive(f"{name} is in the archive {copies} times")
    replays = sorted(names.keys() - {MANIFEST, STANDINGS})
    for name in replays:
        if _numbers_in(name)[1] >= plan.players:
            raise InvalidArchive(f"{name} is extra: a match has {plan.players} games")
    return replays


def _numbers_in(name: str) -> tuple[int, int]:
    if found := _REPLAY.fullmatch(name):
        number, rotation = map(int, found.groups())
        if name == replay_path(number, rotation):
            return number, rotation
    raise InvalidArchive(f"{name} is extra: no tournament's archive holds such a file")


def _check_game(
    content: bytes, plan: Plan, ids: dict[str, int], secret: bytes, number: int
) -> _Game:
    replay, deal = load_replay(content), deal_of(secret, number)
    if (replay.game, len(replay.players)) != (plan.game, plan.players):
        raise InvalidReplay(f"it is not a game of {plan.game} for {plan.players} players")
    if replay.setup != deal.setup(GAMES[plan.game], plan.players):
        raise InvalidReplay("its deal is not the one that the secret gives")
    if plan.clock and replay.clock != plan.clock.to_json():
        raise InvalidReplay("its clock is not the tournament's")
    for seat, player in enumerate(replay.players):
        if player.name not in ids:
            raise InvalidReplay(f"seat {seat} is {reprlib.repr(player.name)}, who was not entered")
        if player.bot_seed != deal.bot_seed(seat):
            raise InvalidReplay(f"seat {seat}'s bot_seed is not the one that the secret gives")
    *_, end = replay.positions()
    assert end.result is not None
    return _Game(tuple(ids[player.name] for player in replay.players), end.result.ranks)


def _check_schedule(manifest: Manifest, secret: bytes, games: dict[int, dict[int, _Game]]) -> State:
    plan = manifest.plan
    rotations = range(plan.players)
    for number, played in games.items():
        if missing := [rotation for rotation in rotations if rotation not in played]:
            raise InvalidArchive(f"{replay_path(number, missing[0])} is missing")
    results = {
        number: [played[rotation].ranks for rotation in rotations]
        for number, played in games.items()
    }
    state = assess(plan, secret, results, manifest.disqualifications)

    names = {entry.id: entry.name for entry in plan.cast}
    for number in sorted(games.keys() & state.matches.keys()):
        for rotation, seats in enumerate(state.matches[number].seatings):
            if games[number][rotation].seats != tuple(seats):
                right = ", ".join(names[entry] for entry in seats)
                raise InvalidArchive(f"{replay_path(number, rotation)}: the schedule seats {right}")
    if state.pending:
        raise InvalidArchive(f"{replay_path(state.pending[0].number, 0)} is missing")
    if extra := games.keys() - state.matches.keys():
        raise InvalidArchive(
            f"{replay_path(min(extra), 0)} is extra: the schedule has no such match"
        )
    return state


def _check_table(content: bytes, standings: list[Standing]) -> None:
    written = csv.reader(io.StringIO(content.decode("utf-8-sig", "replace"), newline=""))
    try:
        for line, (row, right) in enumerate(zip_longest(written, exact_table(standings)), 1):
            if _unguarded(row or []) != _unguarded(right or []):
                raise InvalidArchive(
                    f"{STANDINGS}: row {line} is {', '.join(row or ['missing'])}, "
                    f"but the games give {', '.join(right or ['no such row'])}"
                )
    except csv.Error as error:
        raise InvalidArchive(f"{STANDINGS}: {error}") from None


def _unguarded(cells: list[str]) -> list[str]:
    """Apostrophes keep names from being formulas, and releases may differ on where they go."""
    return [cell.replace("'", "") for cell in cells]


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        member = archive.getinfo(name)
    except KeyError:
        raise InvalidArchive(f"it is not a whole tournament's archive: {name} is missing") from None
    # zipfile expands the other methods without bound.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InvalidArchive(f"{name} is not compressed by Deflate; download the archive again")
    if member.file_size > MAX_REPLAY_MIB * _MIB:
        raise InvalidArchive(f"{name} holds over {MAX_REPLAY_MIB} MiB, far more than it should")
    with _zip_errors(), archive.open(member) as stream:
        return stream.read(member.file_size + 1)


@contextmanager
def _zip_errors() -> Iterator[None]:
    try:
        yield
    except (
        *(zipfile.BadZipFile, zlib.error, struct.error),
        *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
    ) as error:
        raise InvalidArchive(
            f"the archive is cut off or damaged ({error}); download it again"
        ) from None


class _SmallReads:
    """zipfile takes in the whole directory with one read, however long it claims to be."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1, /) -> bytes:
        if size > _MOST_DIRECTORY_MIB * _MIB:
            raise zipfile.BadZipFile("it lists far more files than any tournament has")
        return self._file.read(size)
