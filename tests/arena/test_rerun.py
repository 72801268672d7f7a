import json
from dataclasses import replace

import pytest

from arena import contestants
from arena.deals import Deal
from arena.players import protocol
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.replays.recording import Recording
from arena.replays.replay import Replay
from arena.rerun import guesses, transcript
from hegemon_kit.playthrough import Clock
from tests.bots import ANSWER, write_bot
from tests.engine.civ.test_conformance import LINES

ECHO = "sys.stderr.write(line)\n"
BEHAVIOURS = {
    "finishes": {"decide": ECHO + ANSWER},
    "is slow, then quits": {"decide": f"{ECHO}time.sleep(.06) if id < 7 else sys.exit()\n{ANSWER}"},
    "quits at once": {"decide": ECHO + "sys.exit()"},
    "is never ready": {"start": ECHO + "sys.exit()"},
}


@pytest.mark.parametrize(
    "table",
    [
        ["finishes", "is slow, then quits", "finishes"],
        ["quits at once", "finishes", "is never ready", "finishes"],
        ["is never ready", "is never ready"],
    ],
)
def test_the_transcript_is_what_each_seat_was_sent(table, local_sandbox, tmp_path):
    echo = {"start": ECHO + "say(ready=True)", "end": ECHO}
    bots = [write_bot(tmp_path, name, **{**echo, **BEHAVIOURS[name]}) for name in table]
    seats = [contestants.load(local_sandbox, bot, "civ") for bot in bots]
    conditions = Conditions(clock=Clock(move_ms=50, bank_ms=60_000))
    record = play_game(local_sandbox, Fixture(seats, Deal.from_seed(1, 0), conditions))

    for seat, log in enumerate(record.logs):
        sent = "".join(text for _, text in log).splitlines(keepends=True)
        made = [protocol.encode(message).decode() for message in transcript(record.replay, seat)]
        if seat in record.faults:
            last_sent, last_made = json.loads(sent.pop()), json.loads(made.pop())
            assert abs(last_sent.pop("bank_ms", 0) - last_made.pop("bank_ms", 0)) <= 1
            assert last_made == last_sent
        elif len(sent) == len(made) - 1:
            assert '"type":"end"' in made.pop()  # a busy machine may cut its farewell short
        assert made == sent
        assert not guesses(record.replay, seat)


@pytest.mark.parametrize("clock", [None, {"move_ms": "\ud800"}, {"move_ms": 1, "bank_ms": 10**400}])
def test_a_replay_from_elsewhere_gets_defaults_and_says_so(clock):
    reference = json.loads(LINES[0])
    replay = replace(Replay.from_json(reference["replay"]), clock=clock)
    start, *decisions, end = transcript(replay, 0)

    assert (start["bot_seed"], start["clock"]) == (0, Clock().to_json())
    assert len(guesses(replay, 0)) == 2
    assert [(message["view"], message["events"]) for message in decisions] == [
        (decision["view"], decision["events"])
        for decision in reference["decisions"]
        if decision["seat"] == 0
    ]
    assert end["result"] == replay.result


def test_each_view_stays_as_it_was_at_its_move():
    game = Recording.new(["a", "b"], Conditions("connect_four"), Deal.from_seed(0, 0))
    for move in range(7):
        game.answer(move % 2, move % 2)
    views = [each["view"] for each in list(transcript(game.replay, 0)) if "view" in each]
    assert [42 - "".join(view["board"]).count(".") for view in views] == [0, 2, 4, 6]
