import json

import pytest

from arena.players.faults import Forfeited, Missed
from arena.players.player import Conditions
from arena.players.remote import Answer, RemotePlayer
from hegemon_kit.playthrough import Clock


class Script:
    """Each answer with the seconds that it takes. One that takes too long does not come."""

    def __init__(self, *answers):
        self.answers, self.sent = list(answers), []

    def send(self, seat, message):
        self.sent.append(message)

    def receive(self, number, seconds):
        answer, taken = self.answers.pop(0)
        return Answer(json.dumps(answer), taken) if taken < seconds else Answer("", seconds)


def seated(*answers, **start):
    line = Script(({"ready": True}, 0), *answers)
    player = RemotePlayer(line, Conditions(clock=Clock(100, 900)), grace_seconds=120)
    player.greet({"type": "start", "seat": 1, **start})
    player.await_ready()
    return player, line


def ask(player, number=0):
    question = {"id": number, "view": number, "events": [number], "legal": [1, 2], "bank_ms": 900}
    return player.decide({"type": "decide", **question})


@pytest.mark.parametrize(
    ("told", "seconds", "ms"),
    [({"ms": 12}, 60, 12), ({}, 0.3, 300), ({}, 60, 1000), ({"ms": 900}, 0.1, 100)]
    + [({"ms": nonsense}, 0.3, 300) for nonsense in (-1, "1", None, float("nan"), 10**400)],
)
def test_time_in_transit_is_not_on_the_clock(told, seconds, ms):
    player, _ = seated(({"action": 2, **told}, seconds))
    assert ask(player)[:2] == (2, pytest.approx(ms))


def test_the_grace_is_for_the_whole_game_and_quick_answers_use_none():
    quick, late = ({"action": 1, "ms": 0}, 4), ({"action": 1, "ms": 0}, 55)
    player, line = seated(*[quick] * 50, late, late, late)
    for _ in range(52):
        ask(player)
    with pytest.raises(Forfeited):
        ask(player)
    assert line.sent[-1] == {"type": "out", "reason": "timeout", "detail": ""}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"action": 3}, "illegal"),
        ({"action": True}, "illegal"),
        ({}, "illegal"),
        ({"action": 1, "ms": 1001}, "timeout"),
        ({"fault": "memory"}, "memory"),
        ({"fault": ["?"]}, "crash"),
    ],
)
def test_a_bad_answer_forfeits(answer, reason):
    with pytest.raises(Forfeited) as raised:
        ask(seated((answer, 2))[0])
    assert (raised.type, raised.value.fault.reason) == (Forfeited, reason)


def test_a_default_action_covers_a_late_answer_but_not_an_absence():
    player, _ = seated(({"fault": "timeout"}, 1), ({"action": 1}, 999))
    player._may_miss = True
    for kind in (Missed, Forfeited):
        with pytest.raises(Forfeited) as raised:
            ask(player)
        assert raised.type is kind


def test_a_client_that_lost_its_bot_hears_everything_again():
    answers = {"action": 1}, {"restart": True}, {"ready": True}, {"action": 2}
    player, line = seated(*((answer, 0) for answer in answers), earlier=["old"])
    assert [ask(player, number).action for number in (7, 8)] == [1, 2]
    start, question = line.sent[-2:]
    assert (start["earlier"], question["id"], question["events"]) == (["old", 7], 8, [7, 8])
