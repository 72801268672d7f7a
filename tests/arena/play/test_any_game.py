"""Games that are written on the two bases, between real bots."""

import json
import threading
from dataclasses import replace

import pytest

from arena import contestants, cores
from arena.deals import Deal
from arena.games import watchdog
from arena.players.bot import BotPlayer
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay
from arena.replays.story import narrate
from arena.reports.diagnosis import explain
from arena.rerun import transcript
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import GameError
from hegemon_kit.values import as_json
from tests.bots import write_bot
from tests.games import BUILDERS, HEAP, PIG, SEALED_BIDS, write_game

LOGGER = """\
import json, random, sys
for line in sys.stdin:
    print(line, end="", file=sys.stderr, flush=True)
    message = json.loads(line)
    action = random.choice(message.get("legal") or [message.get("example")])
    if message["type"] != "end":
        print(json.dumps({"ready": True, "id": message.get("id"), "action": action}), flush=True)
"""


@pytest.fixture
def table(local_sandbox, tmp_path):
    def table(game, *bots, clock=None, **options):
        (tmp_path / "logger.py").write_text(LOGGER)
        sources = [
            tmp_path / "logger.py"
            if bot == "logger"
            else bot
            if bot.startswith("house:")
            else write_bot(tmp_path, f"bot{seat}", decide=bot)
            for seat, bot in enumerate(bots)
        ]
        seats = [contestants.load(local_sandbox, source, game=game) for source in sources]
        conditions = Conditions(game, clock or Clock(), options=options)
        fixture = Fixture(seats, Deal.from_seed(1, 0), conditions)
        return fixture, play_game(local_sandbox, fixture)

    return table


@pytest.mark.parametrize("game", [HEAP, PIG, SEALED_BIDS, BUILDERS])
def test_a_replay_verifies_and_gives_a_seat_its_messages_again(table, game):
    _, record = table(game, "house:random", "sys.exit()", "logger")
    replay = load_replay(dump_replay(record.replay), game)
    replay.verify()
    assert ([out.seat for out in replay.forfeits], replay.result["ranks"][1]) == ([1], 3)
    sent = [json.loads(line) for _, text in record.logs[2] for line in text.splitlines()]
    assert [as_json(message) for message in transcript(replay, 2)] == sent
    assert list(transcript(replay, 1))[-1]["id"] == record.faults[1].move
    assert len(narrate(replay, 2).lines) == len(replay.moves) + 1
    assert record.used_chance == (game in (PIG, SEALED_BIDS))


def test_a_replay_cannot_name_a_folder_to_run(table):
    data = table(HEAP, "house:random", "house:random")[1].replay.to_json()
    with pytest.raises(InvalidReplay, match="name its folder with --game"):
        load_replay(json.dumps({**data, "game": HEAP, "source": HEAP}).encode()).verify()


def test_a_contestant_hears_of_each_of_its_moves(table, local_sandbox):
    fixture, _ = table(SEALED_BIDS, "house:random", "house:random")
    seconds = []
    seats = [replace(fixture.seats[0], on_move=seconds.append), fixture.seats[1]]
    play_game(local_sandbox, replace(fixture, seats=seats))
    assert (len(seconds), sorted(seconds)) == (4, seconds)


def test_seats_that_fail_in_one_round_share_the_last_place(table):
    _, record = table(SEALED_BIDS, "sys.exit()", "sys.exit()")
    assert (record.ranks, record.replay.moves) == ([1, 1], [])


@pytest.mark.parametrize(("wait", "most"), [("time.sleep(0.05)", 4), ("pass", 1)])
def test_more_seats_than_cores_are_asked_only_if_the_bots_sleep(table, monkeypatch, wait, most):
    monkeypatch.setattr(cores, "available_cores", lambda: 1)
    asked, seen, decide = [], [], BotPlayer.decide

    def counting(player, question):
        asked.append(player)
        seen.append(len(asked))
        try:
            return decide(player, question)
        finally:
            asked.remove(player)

    monkeypatch.setattr(BotPlayer, "decide", counting)
    seconds = 4 if most > 1 else 0.4
    bot = (
        f"until = time.monotonic() + {seconds} * (id < 4)\nwhile time.monotonic() < until: {wait}\n"
    )
    table(SEALED_BIDS, *[bot + "say(id=id, action=legal[0])"] * 4, clock=Clock(60_000, 0))
    assert max(seen) == most


def test_seats_think_at_the_same_time(table, monkeypatch):
    monkeypatch.setattr(cores, "available_cores", lambda: 2)
    both_asked, decide = threading.Barrier(2, timeout=60), BotPlayer.decide
    monkeypatch.setattr(
        BotPlayer, "decide", lambda *arguments: (both_asked.wait(), decide(*arguments))[1]
    )
    assert len(table(SEALED_BIDS, "house:random", "house:random")[1].replay.moves) == 8


@pytest.mark.parametrize(
    ("game", "action", "advice"),
    [
        (HEAP, "'1'", 'of the same type: {"id": 0, "action": 1}'),
        (BUILDERS, "{'bricks': [999, 9, 0]}", "The game says: there are 1000 bricks."),
        (BUILDERS, "{'bricks': [1, 1, 1], 'x': float('nan')}", "it holds NaN"),
    ],
)
def test_an_illegal_action_is_explained(table, game, action, advice):
    fixture, record = table(game, f"say(id=id, action={action})", "house:random")
    report = explain(fixture, record, 0)
    assert report.reason == "illegal"
    assert advice in report.cure


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("def play(self, seat, action): 1 / 0", r"ZeroDivisionError(?s:.*)1 / 0"),
        ("def view(self, seat): return {'game': self}", "not JSON"),
        ("def play(self, seat, action): __import__('time').sleep(200)", "took over"),
    ],
)
def test_a_fault_in_the_game_is_no_bots_fault(table, tmp_path, monkeypatch, change, message):
    if "sleep" in change:
        monkeypatch.setattr(watchdog, "HANG_SECONDS", 0.3)
    with pytest.raises(GameError, match=message):
        table(write_game(tmp_path / "game", change=change), "house:random", "house:random")


@pytest.mark.parametrize(("game", "options"), [(HEAP, {"stones": 9}), (BUILDERS, {})])
def test_the_search_bot_has_the_rules_in_its_sandbox(table, game, options):
    patient = Clock(move_ms=60_000)
    _, record = table(game, "house:mcts", "house:random", clock=patient, **options)
    assert (record.faults, record.ranks[0]) == ({}, 1)
