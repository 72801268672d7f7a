"""Quick ways to a site with bots and results, for tests that are about something else."""

import functools
import io
import random
from dataclasses import replace

from django.db import transaction
from django.utils import timezone

from arena.deals import Deal
from arena.players.logs import Passage
from arena.replays.format import Participant
from arena.replays.replay import Replay
from engine.civ.game import Civ
from hegemon.jobs.models import Status
from hegemon.matches import files
from hegemon.matches.models import Game, Match, Seat
from hegemon.rankings.publishing import refit
from hegemon.rankings.totals import count_new_matches
from hegemon.uploads import checks, receiving
from hegemon_kit.playthrough import Move
from hegemon_kit.rules import score
from tests import bots

REPORT = {"reason": "crash", "summary": "The bot crashed.", "cure": "Mend it.", "log": "private"}


def upload(user, name="scout", source=None, **options):
    content = (source or bots.source()).encode()
    return receiving.upload(user, name, io.BytesIO(content), "main.py", **options)


@transaction.atomic
def passed_version(user, name="scout", source=None, **options):
    """An upload whose check is taken as passed."""
    version = upload(user, name, source, **options)
    version.checks.update(status=Status.FINISHED)
    checks._pass(version, [ladder.players for ladder in version.bot.ladders.all()])
    return version


@functools.cache
def random_replay(players):
    chance, setup = random.Random(0), Deal.from_seed(0, 0).setup(Civ, players)
    game, moves = Civ(players, setup), []
    while game.result is None:
        moves.append(Move(game.seat, chance.choice(game.legal()[:3]), 1.0, 5000))
        game.apply(moves[-1].action)
    return Replay("civ", [Participant("bot")] * players, setup, moves, [], game.result.to_json())


def finished_match(
    ladder, versions, ranks=None, *, forfeiting=(), log="", match=None, ending="deck", habits=None
):
    """A match in which each slot takes the same rank in every game; by default, as listed.

    Its replays verify, but their results are not these.
    """
    match = match or Match.between(ladder, versions, batch=0)
    match.status, match.finished = Status.FINISHED, timezone.now()
    match.uncounted = match.is_rated
    match.save()
    replay, slots = random_replay(len(versions)), range(len(versions))
    for rotation in slots:
        seating = match.layout.seated(slots, rotation)
        seat_ranks = [ranks[slot] if ranks else slot + 1 for slot in seating]
        named = replace(replay, players=[Participant(str(versions[slot])) for slot in seating])
        game = Game.objects.create(
            match=match,
            rotation=rotation,
            ladder=ladder,
            finished=match.finished,
            ending=ending,
            moves=len(replay.moves),
            replay=files.save("replays", match, files.pack_replay(named)),
        )
        for number, slot in enumerate(seating):
            Seat.objects.create(
                game=game,
                number=number,
                version=versions[slot],
                bot=versions[slot].bot,
                repeat=versions[slot] in versions[:slot],
                rank=seat_ranks[number],
                score=score(seat_ranks, number),
                moves=40,
                ms=40,
                habits=habits[slot] if habits else {},
                forfeit="crash" if slot in forfeiting else "",
                failure=REPORT if slot in forfeiting else None,
                log=files.save(
                    "logs", match, files.pack_log([Passage("start", log)] if log else [])
                ),
            )
    return match


def publish(ladder):
    count_new_matches(ladder)
    refit(ladder)
    ladder.refresh_from_db()
    return list(ladder.ratings.filter(frozen=False, rank__isnull=False).order_by("rank"))
