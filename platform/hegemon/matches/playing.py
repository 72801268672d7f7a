"""Plays a claimed match, and stores all of it or none."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from django.db import transaction

from arena.contestants import Unplayable
from arena.players.bot import Contestant
from arena.players.faults import Reason
from arena.referee import Fixture, GameRecord, play_game
from arena.replays.format import InvalidReplay
from arena.reports.diagnosis import explain, explain_defaults
from arena.results import fingerprint, points_of
from hegemon.bots.built_bots import BuiltBots
from hegemon.bots.models import Version
from hegemon.jobs.models import CannotBeDone
from hegemon.lib.storage import DamagedFile
from hegemon.matches import game_errors, resting
from hegemon_kit.rules import GameError, score

from . import files
from .models import Game, Match, Seat, Side


class NoLongerBuilds(CannotBeDone):
    """It built before, so the site has changed. That is not a forfeit."""


def play_match(match: Match, built_bots: BuiltBots) -> None:
    try:
        _play(match, built_bots)
    except GameError:
        if match.is_rated:
            game_errors.note(match)
        raise


def _play(match: Match, built_bots: BuiltBots) -> None:
    by_id = Version.objects.select_related("bot").in_bulk(match.slots)
    versions = [by_id[version] for version in match.slots]
    table = [_contestant(match, version, built_bots) for version in versions]
    if match.names:
        table = [replace(bot, name=name) for bot, name in zip(table, match.names, strict=True)]
    games, seats = [], []
    with ExitStack() as if_spoiled:
        for rotation, seating in enumerate(match.layout.seatings(table, match.deal, match.dealing)):
            fixture = Fixture(*seating, match.conditions)
            try:
                record = play_game(built_bots.sandbox, fixture)
            except GameError as error:
                seated = match.layout.seated(match.slots, rotation)
                match.failed_after = [seated[seat] for seat in error.after_seats]
                raise
            match.game_version.note_error_in_copies(record.error_in_copies)
            replay = files.save_replay(match, record.replay)
            if_spoiled.callback(files.discard, replay)
            game = Game(
                match=match,
                rotation=rotation,
                ladder=match.ladder,
                ending=record.replay.result["reason"],
                moves=len(record.replay.moves),
                concealed=match.series is not None and match.series.concealed,
                replay=replay,
                fingerprint=fingerprint(
                    record.replay, record.used_chance, match.layout.seated(match.slots, rotation)
                ),
            )
            games.append(game)
            for seat in _seats(game, match.layout.seated(versions, rotation), fixture, record):
                seats.append(seat)
                seat.log = log = files.save_log(match, record.logs[seat.number])
                if_spoiled.callback(files.discard, log)
        with transaction.atomic():
            _store(match, games, seats)
            if_spoiled.pop_all()  # a commit that raises may still have succeeded


def _contestant(match: Match, version: Version, built_bots: BuiltBots) -> Contestant:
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
                forfeit=fault.reason if fault else "",
                defaults=Counter(move.default for move in own_moves if move.default) or None,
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


def _store(match: Match, games: list[Game], seats: list[Seat]) -> None:
    match.finish(uncounted=match.is_rated)
    assert match.finished is not None
    for game in games:
        game.finished = match.finished
    Game.objects.bulk_create(games)
    Seat.objects.bulk_create(seats)
