from contextlib import contextmanager
from unittest.mock import Mock

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError

from arena.replays.files import load_replay
from hegemon.jobs.models import LeaseLost, Status
from hegemon.ladders.models import Ladder
from hegemon.matches import files, playing
from hegemon.matches.models import Game, Match, Seat
from hegemon.matches.results import results_of
from tests import bots
from tests.platform.making import passed_version


def queue(ladder, *versions):
    match = Match.between(ladder, versions, batch=0)
    match.save()
    return match


def test_a_match_is_one_deal_in_every_rotation(owner, greedy, worker):
    quitter = passed_version(owner, source=bots.source(decide="sys.exit('tired')"))
    match = queue(Ladder.objects.get(players=3), greedy.current, quitter, greedy.current)
    assert worker.work()

    replays = [load_replay(files.replay_bytes(game)) for game in match.games.order_by("rotation")]
    assert replays[0].setup == replays[1].setup == replays[2].setup
    assert [replay.forfeits[0].seat for replay in replays] == [1, 0, 2]
    assert replays[0].players[1].name == "scout v1"

    [result] = results_of([match])
    assert [(game.ranks[1], game.forfeits) for game in result.games] == [
        (3, (False, True, False))
    ] * 3
    own = Seat.objects.filter(version=quitter).first()
    assert (own.report.log, files.log_of(own)[0].text) == ("tired", "tired\n")
    standing_for_greedy = Seat.objects.filter(bot=greedy, repeat=False)
    assert sorted(standing_for_greedy.values_list("number", flat=True)) == [0, 1, 2]


def test_nothing_of_a_match_is_stored_until_all_of_it_is(ladder, bot, greedy, worker, monkeypatch):
    match, save = queue(ladder, bot.current, greedy.current), files.save
    saved = []

    def fail_the_second_time(*arguments):
        if saved:
            raise OSError("disk full")
        saved.append(save(*arguments))
        return saved[0]

    monkeypatch.setattr(files, "save", fail_the_second_time)
    worker.work()
    match.refresh_from_db()
    assert (match.status, match.strikes, match.error) == (Status.WAITING, 1, "OSError: disk full")
    assert not Game.objects.exists()
    assert not default_storage.exists(saved[0])


def test_files_outlive_a_commit_that_may_have_gone_through(
    ladder, bot, greedy, worker, monkeypatch
):
    @contextmanager
    def cut_off_while_committing():
        yield
        raise OperationalError("connection lost")

    queue(ladder, bot.current, greedy.current)
    monkeypatch.setattr(playing, "transaction", Mock(atomic=cut_off_while_committing))
    worker.work()
    assert [default_storage.exists(game.replay.name) for game in Game.objects.all()] == [True] * 2


def test_a_bot_that_no_longer_builds_loses_no_game_and_is_rested_with_the_reason(
    ladder, owner, greedy, worker
):
    broken = passed_version(owner, source="secret = (")
    match, entry = queue(ladder, broken, greedy.current), ladder.entries.filter(version=broken)
    for _ in range(Match.MAX_FAILED_ATTEMPTS):
        assert entry.get().rest_reason == ""
        Match.objects.update(not_before=match.created)
        assert worker.work()

    match.refresh_from_db()
    assert match.status == Status.FAILED
    assert match.error.endswith("scout v1 does not build now. The source does not compile.")
    assert "does not build now" in entry.get().rest_reason
    assert not Game.objects.exists()


def test_a_cancelled_match_leaves_no_game_and_no_file(ladder, bot, greedy, worker, monkeypatch):
    match, names = queue(ladder, bot.current, greedy.current), []
    save = files.save
    monkeypatch.setattr(files, "save", lambda *a: names.append(save(*a)) or names[-1])
    match.claim("test")
    Match.objects.cancel()
    with pytest.raises(LeaseLost):
        playing.play_match(match, worker.worker_sandbox.built_bots()[0])
    assert not Game.objects.exists()
    assert [default_storage.exists(name) for name in names if name] == [False, False]
