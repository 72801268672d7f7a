"""Checks an archive from nothing but its own bytes, one replay at a time."""

import csv
import io
import re
import reprlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import zip_longest
from pathlib import Path
from typing import IO, NamedTuple

import msgspec

from arena.deals import Deal
from arena.games import find_game
from arena.games.watchdog import GameCode
from arena.replays.files import load_replay
from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from arena.results import GameResult
from arena.rules.openings import dealt
from hegemon_kit.game import Confirmation
from hegemon_kit.games import GAMES, is_name
from hegemon_kit.rules import GameError
from hegemon_kit.values import is_same

from .archive import FORMAT, LATEST_VERSION, MANIFEST, STANDINGS, Manifest, exact_table, replay_path
from .archive_files import ArchiveFiles, InvalidArchive, UnpackedArchive, ZippedArchive
from .draw import SECRET_BYTES, commitment
from .plan import Disqualification, InvalidPlan, Plan
from .standings import Standing
from .state import TournamentState, estimate_games

_REPLAY = re.compile(r"replays/([0-9]{6,9})-([0-9])\.json")


class Verified(NamedTuple):
    plan: Plan
    commitment: str
    disqualifications: tuple[Disqualification, ...]
    standings: list[Standing]
    games: int


class _VerifiedGame(NamedTuple):
    seats: tuple[int, ...]
    result: GameResult


class _Heading(msgspec.Struct):
    format: str
    version: int


def verify_archive(
    source: IO[bytes] | Path,
    published: str | None = None,
    track: Callable[[list[str]], Iterable[str]] = iter,
    game: str | None = None,
    confirm: Callable[[Replay], None] | None = None,
) -> Verified:
    """Raises InvalidArchive, and nothing else, whatever the seekable file or the folder holds.

    `published` is the commitment as it was announced. `track` may wrap the list of replays in a
    progress bar. `game` is the folder of the rules, unless they are bundled. `confirm` runs a
    game's referee program.
    """
    archive = UnpackedArchive(source) if isinstance(source, Path) else ZippedArchive(source)
    manifest = _read_manifest(archive)
    plan, secret = manifest.plan, _check_secret(manifest, published)
    game = _rules_to_use(plan, game)

    games: defaultdict[int, dict[int, _VerifiedGame]] = defaultdict(dict)
    ids = {entry.name: entry.id for entry in plan.participants}
    for name in track(names := _list_replays(archive, plan)):
        number, at = _numbers_in(name)
        try:
            replay = load_replay(archive.read(name), game)
            deal = plan.dealing.deal(Deal.numbered(secret, plan.deal_number(number)), at)
            _require_checked(replay, confirm)
            games[number][at] = _check_game(replay, at, plan, ids, deal)
        except InvalidReplay as error:
            raise InvalidArchive(f"{name}: {error}") from None

    state = _check_schedule(manifest, secret, games)
    _check_table(archive.read(STANDINGS), exact_table(plan, state.standings))
    return Verified(
        plan, manifest.commitment, manifest.disqualifications, state.standings, len(names)
    )


def _read_manifest(archive: ArchiveFiles) -> Manifest:
    content = archive.read(MANIFEST)
    try:
        heading = msgspec.json.decode(content, type=_Heading)
        if heading.format != FORMAT or not 1 <= heading.version <= LATEST_VERSION:
            raise InvalidPlan(
                f"it is {reprlib.repr(heading.format)} version {heading.version}, and this "
                f"Hegemon reads {FORMAT!r} up to version {LATEST_VERSION}; "
                "a later release may read it"
            )
        manifest = msgspec.json.decode(content, type=Manifest)
        estimate_games(manifest.plan)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise InvalidArchive(f"{MANIFEST}: {error}") from None
    entered = {entry.id for entry in manifest.plan.entries}
    if any(ruling.entry not in entered for ruling in manifest.disqualifications):
        raise InvalidArchive(f"{MANIFEST}: it disqualifies a bot that was not entered")
    return manifest


def _rules_to_use(plan: Plan, game: str | None) -> str:
    """An archive may choose among the bundled games. Only the caller may name a folder to run."""
    if game is None and not is_name(plan.game):
        raise InvalidArchive(
            f"the game {reprlib.repr(plan.game)} is not one of: {', '.join(GAMES)}; "
            "name its folder with --game"
        )
    try:
        plan.check_game(find_game(game or plan.game))
    except InvalidPlan as error:
        raise InvalidArchive(f"{MANIFEST}: {error}") from None
    except GameError as error:
        raise InvalidArchive(f"none of its games could be checked: {error}") from None
    return game or plan.game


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


def _list_replays(archive: ArchiveFiles, plan: Plan) -> list[str]:
    replays = sorted(set(archive.names()) - {MANIFEST, STANDINGS})
    for name in replays:
        if _numbers_in(name)[1] >= plan.layout.games:
            raise InvalidArchive(f"{name} is extra: a match has {plan.layout.games} games")
    return replays


def _numbers_in(name: str) -> tuple[int, int]:
    if found := _REPLAY.fullmatch(name):
        number, at = map(int, found.groups())
        if name == replay_path(number, at):
            return number, at
    raise InvalidArchive(f"{name} is extra: no tournament's archive holds such a file")


def _require_checked(replay: Replay, confirm: Callable[[Replay], None] | None) -> None:
    if confirm and replay.is_refereed:
        confirm(replay)
    elif (
        caveat := replay.record and replay.caveat()
    ) and caveat.verdict is not Confirmation.CHECKED:
        raise InvalidReplay(caveat.text)


def _check_game(
    replay: Replay, at: int, plan: Plan, ids: dict[str, int], deal: Deal
) -> _VerifiedGame:
    if (replay.game, len(replay.players)) != (plan.game, plan.players):
        raise InvalidReplay(f"it is not a game of {plan.game} for {plan.players} players")
    try:
        with GameCode(plan.game):
            setup, opening = dealt(replay.rules, plan.players, plan.options, plan.openings, deal)
    except GameError as error:
        raise InvalidReplay(f"its deal cannot be made again: {error}") from None
    if replay.setup != setup:
        raise InvalidReplay(
            "its deal is not the one that the secret gives, with the plan's options"
        )
    played = [move.action for move in replay.moves[: replay.opening]]
    if not is_same(played, opening.moves) or any(out.move < len(played) for out in replay.forfeits):
        raise InvalidReplay("its opening is not the one that the secret gives")
    if plan.clock and replay.clock != plan.clock:
        raise InvalidReplay("its clock is not the tournament's")
    for seat, player in enumerate(replay.players):
        if player.name not in ids:
            raise InvalidReplay(f"seat {seat} is {reprlib.repr(player.name)}, who was not entered")
        if player.bot_seed != deal.bot_seed(seat):
            raise InvalidReplay(f"seat {seat}'s bot_seed is not the one that the secret gives")
    *_, end = replay.positions()
    seats = tuple(ids[player.name] for player in replay.players)
    return _VerifiedGame(
        seats, GameResult.from_replay(at, replay, end.has_used_chance(), plan.layout)
    )


def _check_schedule(
    manifest: Manifest, secret: bytes, games: dict[int, dict[int, _VerifiedGame]]
) -> TournamentState:
    plan = manifest.plan
    whole = range(plan.layout.games)
    for number, played in games.items():
        if missing := [at for at in whole if at not in played]:
            raise InvalidArchive(f"{replay_path(number, missing[0])} is missing")
    results = {number: [played[at].result for at in whole] for number, played in games.items()}
    state = TournamentState(plan, secret, results, manifest.disqualifications)

    names = {entry.id: entry.name for entry in plan.participants}
    for number in sorted(games.keys() & state.matches.keys()):
        for at, (seats, _) in enumerate(state.matches[number].seatings(plan)):
            if games[number][at].seats != tuple(seats):
                right = ", ".join(names[entry] for entry in seats)
                raise InvalidArchive(f"{replay_path(number, at)}: the schedule seats {right}")
    if state.awaited:
        raise InvalidArchive(f"{replay_path(min(state.awaited), 0)} is missing")
    if extra := games.keys() - state.matches.keys():
        raise InvalidArchive(
            f"{replay_path(min(extra), 0)} is extra: the schedule has no such match"
        )
    return state


def _check_table(content: bytes, table: list[list[object]]) -> None:
    rows = [list(map(str, row)) for row in table]
    written = csv.reader(io.StringIO(content.decode("utf-8-sig", "replace"), newline=""))
    try:
        for line, (row, right) in enumerate(zip_longest(written, rows), 1):
            if _unguarded(row or []) != _unguarded(right or []):
                raise InvalidArchive(
                    f"{STANDINGS}: row {line} is {', '.join(row or ['missing'])}, "
                    f"but the games give {', '.join(right or ['no such row'])}; "
                    "if a spreadsheet has saved this copy, download the archive again"
                )
    except csv.Error as error:
        raise InvalidArchive(f"{STANDINGS}: {error}") from None


def _unguarded(cells: list[str]) -> list[str]:
    """Apostrophes keep names from being formulas, and releases may differ on where they go."""
    return [cell.replace("'", "") for cell in cells]
