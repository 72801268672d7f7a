"""Where a secret could cross from one game to the next, no bot meets a deal again."""

import io
import json

import pytest

from arena.replays.files import load_replay
from arena.seating import Dealing
from arena.tournaments.verification import verify_archive
from hegemon.challenges import running as challenges
from hegemon.jobs.models import Capacity
from hegemon.ladders.models import Ladder
from hegemon.matches import files
from hegemon.matches.models import Game, Match
from hegemon.tournaments import announcing, controls, entrants
from hegemon.tournaments.models import Archive
from hegemon_kit.games import find_game
from tests.platform.tournaments.playing import tick


@pytest.fixture
def make_secret(monkeypatch):
    return lambda: monkeypatch.setattr(find_game("civ"), "paired_deals", False)


def different_deals():
    replays = [load_replay(files.replay_bytes(game)) for game in Game.objects.all()]
    return len({json.dumps(replay.setup) for replay in replays})


def test_on_a_ladder_and_in_a_challenge(make_secret, ladder, owner, bot, greedy, worker):
    make_secret()
    Match.between(ladder, [bot.current, greedy.current], batch=0).save()
    challenge = challenges.challenge(owner, bot.current, greedy.current, ladder, deals=1)
    challenges.advance(challenge, Capacity(workers=1))
    assert worker.work()
    assert worker.work()
    assert different_deals() == Game.objects.count() == 4


@pytest.mark.parametrize(("dealing", "deals"), [(Dealing.FRESH, 2), (Dealing.PAIRED, 1)])
def test_a_tournament_ends_and_verifies_with_the_dealing_that_it_announced(
    make_secret, dealing, deals, ladder, staff, bot, greedy, worker
):
    if dealing is Dealing.FRESH:
        make_secret()
    field = entrants.Entrants([bot.current, greedy.current], [])
    tournament = announcing.announce(staff, ladder, field, announcing.Announcement("Open", deals=1))
    make_secret()
    controls.start(staff, tournament)
    for _ in ("the match", "the archive"):
        tick(tournament)
        assert worker.work()
    with Archive.objects.get().file.open() as file:
        assert verify_archive(io.BytesIO(file.read())).plan.dealing is dealing
    assert different_deals() == deals


def test_a_series_keeps_its_terms_when_its_ladder_changes(ladder, owner, bot, greedy):
    challenge = challenges.challenge(owner, bot.current, greedy.current, ladder, deals=1)
    challenges.advance(challenge, Capacity(workers=1))
    Ladder.objects.update(move_ms=7, bank_ms=8, memory_mib=99, options={"draft": True})
    assert Match.objects.get().conditions == ladder.conditions
