"""Plays a claimed match, and stores all of it or none."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from time import monotonic

from django.db import Error as DatabaseError
from django.db import transaction

from arena import cores
from arena.contestants import Unplayable
from arena.players.bot import Contestant
from arena.players.faults import Reason
from arena.players.human import NO_PROGRAM
from arena.referee import Fixture, GameRecord, play_game
from arena.replays.format import InvalidReplay
from arena.reports.diagnosis import explain, explain_defaults
from arena.results import fingerprint, points_of
from hegemon.bots.built_bots import BuiltBots
from hegemon.bots.models import Version
from hegemon.jobs.models import CannotBeDone
from hegemon.lib.storage import DamagedFile
from hegemon.matches import game_errors, resting
from hegemon.remote.seats import Journal, NotThere, RemoteBot
from hegemon.spending import paying
from hegemon.spending.caps import Payer
from hegemon.spending.models import SITE
from hegemon_kit.rules import GameError, score
from sandbox.interface import Sandbox

from . import files
from .keeping import PlayedGame, kept_games
from .models import Game, Match, Seat, Side

# Only a crash loses these, as any other end of an attempt keeps them too.
_SECONDS_NOT_WORTH_KEEPING = 0.5


class NoLongerBuilds(CannotBeDone):
    """It built before, so the site has changed. That is not a forfeit."""


def play_match(match: Match, built_bots: BuiltBots) -> None:
    by_id = Version.objects.select_related("bot").in_bulk(match.slots)
    versions = [by_id[version] for version in match.slots]
    try:
        with paying.waiting_for_models(match, versions):
            _play(match, versions, built_bots)
    except GameError:
        if match.is_rated:
            game_errors.note(match)
        raise
    except NotThere:
        match.give_up()


def _play(match: Match, versions: Sequence[Version], built_bots: BuiltBots) -> None:
    table = [_contestant(match, version, built_bots) for version in versions]
    if match.names:
        table = [replace(bot, name=name) for bot, name in zip(table, match.names, strict=True)]
    played, kept_at, unkept = kept_games(match), monotonic(), list[PlayedGame]()
    try:
        for rotation, seating in enumerate(match.layout.seatings(table, match.deal, match.dealing)):
            if rotation in played:
                continue
            if unkept and monotonic() > kept_at + _SECONDS_NOT_WORTH_KEEPING:
                _keep(unkept)
                kept_at = monotonic()
            fixture = _with_models(Fixture(*seating, match.conditions), match, versions, rotation)
            fixture = _with_journal(fixture, match, rotation)
            played[rotation] = _play_game(match, rotation, versions, fixture, built_bots.sandbox)
            unkept.append(played[rotation])
        _store(match, [played[rotation] for rotation in sorted(played)])
    except BaseException:
        with suppress(DatabaseError):  # which must not hide the error that led here
            _keep(unkept)
        raise


def _with_models(
    fixture: Fixture, match: Match, versions: Sequence[Version], rotation: int
) -> Fixture:
    seats, tokens = list(fixture.seats), match.terms.model_tokens
    for seat, version in enumerate(match.layout.seated(versions, rotation)):
        if version.model:
            payer = _payer(match, version)
            seats[seat] = paying.with_model(seats[seat], version, tokens, match, payer, rotation)
    return replace(fixture, seats=seats)


def _payer(match: Match, version: Version) -> Payer:
    """A challenger pays for both sides, so that nobody can use up another's money."""
    if match.series is None:
        return Payer.owner_of(version.bot, is_practice=True)
    challenge = getattr(match.series, "challenge", None)
    if challenge is None or match.series.concealed:  # a tournament, or a grade
        return Payer(SITE)
    return Payer.owner_of(challenge.challenger.bot, is_practice=not challenge.requested)


def _with_journal(fixture: Fixture, match: Match, rotation: int) -> Fixture:
    """A remote bot remembers, so its game is never begun again: it goes on at its last move."""
    if not any(isinstance(bot, RemoteBot) for bot in fixture.seats):
        return fixture
    journal = Journal(match.pk, rotation)
    seats = [
        replace(bot, journal=journal) if isinstance(bot, RemoteBot) else bot
        for bot in fixture.seats
    ]
    return replace(fixture, seats=seats, go_on=journal.go_on)


def _keep(games: list[PlayedGame]) -> None:
    while games:
        games.pop().keep()


def _play_game(
    match: Match, rotation: int, versions: Sequence[Version], fixture: Fixture, sandbox: Sandbox
) -> PlayedGame:
    seated = match.layout.seated(match.slots, rotation)
    try:
        record = play_game(sandbox, fixture)
    except GameError as error:
        match.failed_after = [seated[seat] for seat in error.after_seats]
        raise
    if in_copies := record.error_in_copies:
        match.game_version.note_minor_fault("A bot could not look ahead, and played on", in_copies)
    game = Game(
        match=match,
        rotation=rotation,
        ladder=match.ladder,
        ending=record.replay.result["reason"],
        moves=len(record.replay.moves),
        concealed=match.series is not None and match.series.concealed,
        fingerprint=fingerprint(record.replay, record.used_chance, seated),
    )
    seats = _seats(game, match.layout.seated(versions, rotation), fixture, record)
    logs = [files.pack_log(log) for log in record.logs]
    return PlayedGame(game, seats, files.pack_replay(record.replay), logs)


def _contestant(match: Match, version: Version, built_bots: BuiltBots) -> Contestant:
    if version.bot.is_remote:
        return RemoteBot(str(version), NO_PROGRAM, version.bot_id)
    game = match.game_version.source  # outside the try: its damage is not this version's
    try:
        return built_bots.contestant(version, game)
    except (Unplayable, DamagedFile) as error:
        if version.places.filter(tournament__series=match.series).exclude(disqualified=""):
            # The others at its table still need their games.
            return built_bots.forfeiting_stand_in(version, game)
        if isinstance(error, DamagedFile):
            resting.note_damaged_source(version)
            raise
        if match.is_rated and match.is_last_attempt:
            resting.note_failed_build(match, version, error.report)
        # Without the compiler's messages: they quote the source, and organisers read this.
        raise NoLongerBuilds(f"{version} does not build now. {error.report.summary}") from None


def _seats(
    game: Game, versions: Sequence[Version], fixture: Fixture, record: GameRecord
) -> list[Seat]:
    try:
        final_position = record.replay.verify()
    except InvalidReplay as error:
        raise GameError(
            f"The game {record.replay.game} went differently when its moves were played again, as "
            f"happens if its chance does not come from self.random: {error}"
        ) from error
    seats, shape = [], game.match.shape
    left_earlier = {out.seat: out.reason for out in record.replay.forfeits if fixture.go_on}
    ranks = [record.ranks[first] for first, *_ in shape.sides]
    for number, version in enumerate(versions):
        fault, report = record.faults.get(number), None
        if fault or number in record.first_misses:
            report = (explain if fault else explain_defaults)(fixture, record, number)
        own_moves = [
            move
            for move in record.replay.moves
            if move.seat == number and move.bank_ms is not None  # a stand-in has no clock
        ]
        seats.append(
            Seat(
                game=game,
                number=number,
                version=version,
                bot=version.bot,
                rank=record.ranks[number],
                score=score(ranks, shape.side_of(number)) if ranks[1:] else 0,
                points=points_of(record.replay, number),
                moves=len(own_moves),
                ms=sum(move.ms or 0 for move in own_moves)
                + (fault.allowed_ms if fault and fault.reason is Reason.TIMEOUT else 0),
                habits=final_position.habits(number),
                forfeit=fault.reason if fault else left_earlier.get(number, ""),
                defaults=Counter(move.default for move in own_moves if move.default) or None,
                usage=record.usage.get(number),
                failure=report and report.to_json(),
            )
        )
    # By slot, not by seat, so that the one that stands for the bot takes every seat in turn.
    listed, sides = set(), Side.all_of(seats, shape)
    for first in game.match.layout.by_slot(seats, game.rotation):
        for seat in sides[shape.side_of(first.number)].worst_first:
            seat.repeat = seat.bot_id in listed
            listed.add(seat.bot_id)
    return seats


def _store(match: Match, played: Sequence[PlayedGame]) -> None:
    with ExitStack() as if_spoiled:
        with cores.waiting():  # for the disk, or for a bucket
            for game, seats, replay, logs in played:
                game.replay = name = files.save("replays", match, replay)
                if_spoiled.callback(files.discard, name)
                for seat, log in zip(seats, logs, strict=True):
                    seat.game, seat.log = game, (name := files.save("logs", match, log))
                    if_spoiled.callback(files.discard, name)
        with transaction.atomic():
            match.finish(uncounted=match.is_rated)
            assert match.finished is not None
            for each in played:
                each.game.finished = match.finished
            Game.objects.bulk_create(each.game for each in played)
            Seat.objects.bulk_create(seat for each in played for seat in each.seats)
            if_spoiled.pop_all()  # a commit that raises may still have succeeded
