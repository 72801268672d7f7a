"""In a game with a default action, a late or illegal answer costs only that move."""

from dataclasses import replace

import pytest

from arena import contestants
from arena.check import check
from arena.deals import Deal
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay
from arena.replays.story import narrate
from arena.reports.diagnosis import explain_defaults
from hegemon_kit.playthrough import Clock
from tests.bots import write_bot
from tests.games import BUILDERS, write_game

DEFAULT = "def default_action(self, seat): return 1"
TWO = "say(id=id, action=2)"


@pytest.fixture
def load(local_sandbox, tmp_path):
    def load(decide, name="bot"):
        return contestants.load(local_sandbox, write_bot(tmp_path, name, decide=decide), game="civ")

    return load


@pytest.fixture
def conditions(tmp_path):
    game = write_game(tmp_path / "game", default=DEFAULT)
    return Conditions(game, Clock(400, 0), options={"stones": 13})


@pytest.fixture
def played(local_sandbox, load, conditions):
    def played(decide, conditions=conditions, other="say(id=id, action=1)"):
        fixture = Fixture([load(decide), load(other, "other")], Deal.fresh(), conditions)
        return fixture, play_game(local_sandbox, fixture)

    return played


def own_moves(record):
    return [(move.action, move.default) for move in record.replay.moves if move.seat == 0]


def test_a_late_answer_is_not_taken_for_the_next_one(played):
    # It holds back its first answer until the next question has come.
    late = f"if id == 2: say(id=0, action=3)\nif id: {TWO}"
    fixture, record = played(late)
    assert (record.faults, own_moves(record)[:3]) == ({}, [(1, "timeout"), (2, None), (2, None)])

    replay = load_replay(dump_replay(record.replay), fixture.conditions.game)
    assert narrate(replay).lines[0].text.endswith("default action: it did not answer in time.")
    summary = explain_defaults(fixture, record, 0).summary
    assert summary.startswith("The default action replaced 1 of its 5 answers: 1 late. At move 0")


def test_an_illegal_answer_is_replaced_and_a_false_mark_is_found(played):
    _, record = played(f"say(id=id, action=7) if id == 2 else {TWO}")
    assert own_moves(record)[:3] == [(2, None), (1, "illegal"), (2, None)]

    first, *rest = record.replay.moves
    with pytest.raises(InvalidReplay, match="marked as the default action, but is not"):
        replace(record.replay, moves=[first._replace(default="timeout"), *rest]).verify()


def test_the_game_itself_may_refuse_an_answer(played, tmp_path):
    bricks = "def default_action(self, seat): return {'bricks': [1, 1, 1]}"
    conditions = Conditions(write_game(tmp_path / "builders", BUILDERS, default=bricks))
    _, record = played(TWO, conditions, "say(id=id, action=message['example'])")
    assert (record.faults, {default for _, default in own_moves(record)}) == ({}, {"illegal"})


@pytest.mark.parametrize(("decide", "reason"), [("1 / 0", "crash"), ("say(action=1)", "protocol")])
def test_other_failures_are_still_forfeits(played, decide, reason):
    assert played(decide)[1].faults[0].reason == reason


def test_a_bot_that_only_ever_defaults_fails_its_check(local_sandbox, load, conditions):
    report = check(local_sandbox, load("say(id=id, action='2')"), [(2, conditions)])
    assert report.reason == "illegal"
    assert "of the same type" in report.cure


def test_a_bot_that_defaults_once_passes_and_is_told(local_sandbox, load, conditions):
    notes, bot = [], load("say(id=id, action=1 if id else 7)")
    assert check(local_sandbox, bot, [(2, conditions)], notes.append) is None
    [note] = notes
    assert "1 not legal" in note
