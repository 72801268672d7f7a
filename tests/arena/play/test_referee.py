import json

import pytest

from arena import contestants
from arena.deals import Deal
from arena.players import protocol
from arena.players.player import Conditions
from arena.referee import ATTEMPTS, Fixture, play_game
from arena.reports.diagnosis import explain
from hegemon_kit.playthrough import Clock, Forfeit
from sandbox.interface import SandboxError
from tests.bots import ANSWER, write_bot

DEAL = Deal.from_seed(1, 0)
PATIENT = Clock(move_ms=5000, bank_ms=5000)
HASTY = Clock(move_ms=100, bank_ms=400)


@pytest.fixture
def table(local_sandbox, tmp_path):
    """A fixture between bots, each a house bot's name or the parts for `write_bot`."""

    def seat(*bots, clock=PATIENT):
        paths = [
            bot if isinstance(bot, str) else write_bot(tmp_path, f"bot{number}", **bot)
            for number, bot in enumerate(bots)
        ]
        seats = [contestants.load(local_sandbox, path, "civ") for path in paths]
        return Fixture(seats, DEAL, Conditions(clock=clock))

    return seat


@pytest.fixture
def play(local_sandbox, table):
    def play(*bots, clock=PATIENT):
        record = play_game(local_sandbox, table(*bots, clock=clock))
        record.replay.verify()
        return record

    return play


@pytest.mark.parametrize("players", [2, 3, 4])
def test_house_bots_play_a_game_that_verifies(play, players):
    record = play("house:greedy", *["house:random"] * (players - 1))
    assert record.faults == {}
    assert record.ranks[0] == 1


def test_a_deal_repeats_its_game(play):
    first, second = (play("house:random", "house:random").replay for _ in range(2))
    assert [move.action for move in first.moves] == [move.action for move in second.moves]


def test_a_bot_is_sent_the_conversation_of_the_protocol(play):
    echo = "sys.stderr.write(line)\n"
    bot = {"start": echo + "say(ready=True)", "decide": echo + ANSWER, "end": echo}
    record = play("house:greedy", bot)
    start, *decisions, end = (json.loads(text) for _, text in record.logs[1])

    assert start == {
        "type": "start",
        "protocol": 1,
        "game": "civ",
        "seat": 1,
        "players": 2,
        "bot_seed": record.replay.players[1].bot_seed,
        "rules": {"level1": 3, "level2": 5, "hegemony": 8, "round_limit": 100},
        "clock": {"move_ms": 5000, "bank_ms": 5000},
    }
    own_moves = [number for number, move in enumerate(record.replay.moves) if move.seat == 1]
    assert [decision["id"] for decision in decisions] == own_moves
    assert [moment for moment, _ in record.logs[1]] == ["start", *own_moves, "end"]
    assert list(decisions[0]) == ["type", "id", "view", "events", "legal", "bank_ms"]
    told = [event["action"] for message in [*decisions, end] for event in message["events"]]
    assert told == [move.action for move in record.replay.moves]
    assert end["result"] == record.replay.result


def test_stray_output_goes_to_the_log_and_does_no_harm(play):
    chatter = """print("thinking"); print("[1, 2]"); say(note="action")\n"""
    windows = r"""print("\ufeff" + json.dumps({"id": id, "action": legal[0]}), end="\r\n")"""
    record = play({"decide": chatter + windows}, "house:greedy")
    assert record.faults == {}
    assert record.logs[0][0] == (0, 'thinking\n[1, 2]\n{"note": "action"}\n')


def test_only_time_beyond_the_free_time_comes_out_of_the_bank(play):
    slow_once = f"time.sleep(0.7 if id == 0 else 0)\n{ANSWER}"
    first, second, *_ = play(
        {"decide": slow_once}, "house:greedy", clock=Clock(500, 60_000)
    ).replay.moves
    assert first.ms >= 700
    assert first.bank_ms == 60_000
    assert second.bank_ms == pytest.approx(60_000 - (first.ms - 500), abs=1.1)


@pytest.mark.parametrize(
    ("decide", "reason", "told"),
    [
        ("time.sleep(60)", "timeout", "gave no answer within 500 ms"),
        ("print({'id': id, 'action': legal[0]})", "timeout", "with double quotes"),
        ("print(json.dumps({'id': id}), end='')", "timeout", "wrote no newline"),
        ("sys.exit(3)", "crash", "crashed with exit code 3"),
        ("sys.exit(0)", "crash", "exited before the game was over"),
        ("os.abort()", "crash", "killed by SIGABRT"),
        ("import pandas", "crash", "imports pandas, which is not installed; these are: "),
        ("open('weights.bin')", "crash", "data files by relative path"),
        ("say(id=id, action='end')", "illegal", "not legal"),
        ("say(id=id, action=legal[0].title())", "illegal", 'Did it mean "play '),
        ("say(id=id, action=legal)", "illegal", "must be one of the strings"),
        ("say(action=legal[0])", "protocol", "wrong or missing id"),
        ("say(id=False, action=legal[0])", "protocol", "wrong or missing id"),
        ("print('x' * 65537)", "protocol", "more than 64 KiB"),
    ],
)
def test_a_forfeit_has_its_reason_and_an_explanation(local_sandbox, table, decide, reason, told):
    clock = HASTY if reason == "timeout" else PATIENT
    fixture = table({"decide": decide}, "house:greedy", clock=clock)
    record = play_game(local_sandbox, fixture)

    assert record.replay.forfeits == [Forfeit(seat=0, move=0, reason=reason)]
    assert record.ranks == [2, 1]
    report = explain(fixture, record, 0)
    assert told in str(report)
    assert report.legal == json.loads(report.sent)["legal"]


def test_a_forfeit_keeps_the_reply_and_the_end_of_the_log(local_sandbox, table):
    decide = r"""print("\x1b[2Jlast words", file=sys.stderr); say(id=id, action="resign")"""
    fixture = table("house:greedy", {"decide": decide})
    report = explain(fixture, play_game(local_sandbox, fixture), 1)
    assert (report.move, report.answered) == (2, '{"id": 2, "action": "resign"}')
    assert report.log == r"\x1b[2Jlast words"


def test_a_line_of_exactly_64_kib_is_allowed(play):
    padded = "print(json.dumps({'id': id, 'action': legal[0]}).ljust(65536))"
    assert play({"decide": padded}, "house:greedy").faults == {}


def test_bots_that_are_never_ready_forfeit_together(play, monkeypatch):
    monkeypatch.setattr(protocol, "READY_SECONDS", 0.3)
    record = play({"start": "pass"}, {"start": "time.sleep(60)"})
    assert record.replay.forfeits == [Forfeit(0, 0, "timeout"), Forfeit(1, 0, "timeout")]
    assert record.ranks == [1, 1]


def test_a_bot_is_stopped_while_another_is_slow_to_start(play):
    slow = {"start": "time.sleep(1.5); print(time.time()); say(ready=True)"}
    patient = {"start": "time.sleep(0.7); print(time.time()); say(ready=True)"}
    first, second = (float(log[0].text) for log in play(slow, patient).logs)
    assert second > first


def test_a_stand_in_plays_on_for_a_forfeited_seat(play):
    record = play("house:greedy", {"decide": "sys.exit(1)"}, "house:greedy")
    assert record.replay.result["reason"] != "forfeit"
    assert record.ranks[1] == 3
    assert sum(move.seat == 1 for move in record.replay.moves) > 10


def test_a_bot_that_lingers_after_the_end_is_not_blamed(play):
    record = play({"end": "print('bye'); time.sleep(60)"}, "house:greedy")
    assert record.faults == {}


class Unsteady:
    """A sandbox whose first starts fail."""

    def __init__(self, sandbox, failures):
        self.sandbox, self.failures = sandbox, failures

    def start(self, program, limits):
        self.failures -= 1
        if self.failures >= 0:
            raise SandboxError("the engine went away")
        return self.sandbox.start(program, limits)


def test_a_failure_of_the_platform_is_played_again_a_bounded_number_of_times(local_sandbox, table):
    fixture = table("house:greedy", "house:greedy")
    assert play_game(Unsteady(local_sandbox, ATTEMPTS - 1), fixture).faults == {}
    with pytest.raises(SandboxError, match="went away"):
        play_game(Unsteady(local_sandbox, ATTEMPTS), fixture)
