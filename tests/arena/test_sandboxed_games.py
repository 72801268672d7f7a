"""A Python folder runs in the sandbox, and whatever it does there stops only its own game."""

import gzip
import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from arena import contestants
from arena.deals import Deal
from arena.games import find_game, watchdog
from arena.games.files import packages_of
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.replays import recording as recording_module
from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay
from arena.replays.recording import Recording
from arena.replays.scenes import scene_of
from hegemon_kit import games
from hegemon_kit import play_game as play_here
from hegemon_kit.playthrough import Move, PackedMove
from hegemon_kit.rules import GameError
from tests.games import HEAP, PIG, SEALED_BIDS, TUG, write_game

ORDERS = """\
from hegemon_kit import SimultaneousGame
class Orders(SimultaneousGame):
    name, table_sizes, defaults = "orders", (2, 8), {"rounds": 2000}
    def start(self): self.round = 0
    def view(self, seat): return {}
    def check(self, seat, action): pass
    def example(self, seat, random): return [[unit, "n"] for unit in range(300)]
    def resolve(self, actions):
        self.round += 1
        if self.round == self.options["rounds"]: self.finish([0] * self.players)
"""


def started(game, players=2, **options):
    return Recording.new(["a"] * players, Conditions(game, options=options), Deal.from_seed(1, 0))


@pytest.fixture
def orders(tmp_path):
    (tmp_path / "game.py").write_text(ORDERS)
    return str(tmp_path)


def test_no_code_of_the_folder_runs_here_or_reaches_a_file(tmp_path, local_sandbox):
    if not local_sandbox.confined:
        pytest.skip("this machine cannot confine a process")
    (secret := tmp_path / "secret").write_text("key")
    peek = f"tagline = str(__import__('os').path.exists({str(secret)!r}))"
    modules = set(sys.modules)
    assert find_game(write_game(tmp_path / "game", peek=peek)).tagline == "False"
    assert not any(".folder_" in name for name in set(sys.modules) - modules)


@pytest.mark.parametrize("game", [HEAP, PIG, SEALED_BIDS, TUG])
def test_it_plays_as_it_does_in_one_process(game):
    players = games.find_game(game).table_sizes[-1]
    there = started(game, players)
    here = games.find_game(game)(players, there.replay.setup)
    while here.result is None:
        seat = here.seat
        assert there.question(seat)["view"] == json.loads(json.dumps(here.view(seat)))
        action = here.legal_for(seat)[-1]
        assert there.answer(seat, action) is None
        here.apply(action)
    assert (there.game.result, there.game.contest_shape) == (here.result, here.contest_shape)


def test_the_kit_still_plays_it_in_one_process():
    assert play_here([lambda decision: 1] * 2, game=HEAP).stones == 0


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("__import__('os')._exit(3)", "it exited with code 3"),
        ("__import__('re').match('(a*)*b', 'a' * 99)", "one step took over"),
        ("__import__('signal').alarm(0), __import__('time').sleep(60)", "one step took over"),
        ("self.kept = [b'x' * 2**26 for _ in range(40)]", "more than 2048 MiB"),
        ("self._progress.waiting, self._progress.players = (), 99; return 77", "make no sense"),
    ],
)
def test_a_fault_stops_that_one_game(tmp_path, monkeypatch, fault, told):
    monkeypatch.setattr(watchdog, "HANG_SECONDS", 0.4 if "over" in told else 60)
    play = f"def play(self, seat, action):\n    self.stones -= action\n    if action == 3: {fault}"
    game = write_game(tmp_path, play=play)
    other, failing = started(game), started(game)
    other.answer(0, 2)
    with pytest.raises(GameError, match=f"The code of the game heap failed: .*{told}"):
        failing.answer(0, 3)
    other.answer(1, 1)
    assert other.question(0)["view"] == {"stones": 18}


def test_a_picture_that_hangs_is_waited_for_once(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(watchdog, "HANG_SECONDS", 0.3)
    picture = "def picture(self, seat):\n    print('drawing')\n    while True: pass"
    game = started(write_game(tmp_path, picture=picture)).game
    assert all("took over" in scene_of(game, seat).content for seat in (None, 0, 1))
    assert capsys.readouterr().err.count("drawing") == 1


def test_it_gets_the_packages_that_it_names(tmp_path, package_index, local_sandbox):
    package_index.publish("pebbles", "1.5")
    game = write_game(tmp_path / "game", line="tagline = __import__('pebbles').version")
    with pytest.raises(GameError, match=r"(?s)No module named 'pebbles'.*requirements\.txt"):
        find_game(game)
    Path(game, "requirements.txt").write_text("pebbles>=1\r\n", encoding="utf-8-sig")
    assert find_game(game).tagline == "1.5"
    assert contestants.load(local_sandbox, "house:mcts", game).program.packages == ("pebbles==1.5",)


@pytest.mark.parametrize(
    ("line", "told"), [("pebbles", "has no wheel"), ("./pebbles", "no path, URL")]
)
def test_a_package_that_cannot_be_had_is_named(tmp_path, package_index, line, told):
    package_index.publish("pebbles", "1", tag="cp27-none-win32")
    package_index.publish("pip", "1")
    Path(game := write_game(tmp_path / "game"), "requirements.txt").write_text(line)
    with pytest.raises(GameError, match=told):
        find_game(game)


def test_a_folder_that_names_none_gets_what_it_imports_from_beside_hegemon(tmp_path):
    write_game(tmp_path, line="import json, numpy, click, board; from yaml.error import Mark")
    (tmp_path / "board.py").touch()
    assert [pin.partition("==")[0] for pin in packages_of(tmp_path)] == ["PyYAML", "click"]


def test_a_big_game_keeps_its_orders_as_text_and_verifies(orders, local_sandbox):
    bot = contestants.load(local_sandbox, "house:random", orders)
    conditions = Conditions(orders, options={"rounds": 200})
    record = play_game(local_sandbox, Fixture([bot, bot], Deal.fresh(), conditions))
    loaded = load_replay(gzip.compress(dump_replay(record.replay), 1), orders)
    assert (record.faults, loaded.verify().result.reason) == ({}, "end")
    assert loaded.moves == record.replay.moves
    assert type(last := loaded.moves[-1]) is PackedMove
    assert last.action[299] == [299, "n"]


def test_only_one_oversize_action_is_a_bots_fault(orders, monkeypatch):
    recording = started(orders)
    assert "64 KiB" in recording.answer(0, "x" * 70_000)
    monkeypatch.setattr(recording_module, "MAX_MOVES_MIB", 0.1)
    assert recording.answer(0, "x" * 60_000) is None
    with pytest.raises(GameError, match="which no replay can hold"):
        recording.answer(1, "x" * 60_000)


def test_a_replay_that_ended_at_the_former_move_limit_verifies(tmp_path):
    game = write_game(tmp_path, play="def play(self, seat, action): pass")
    result = {"reason": "move_limit", "ranks": [1, 1], "scores": [0, 0]}

    def ended_after(moves):
        made = [Move(number % 2, 1) for number in range(moves)]
        return replace(started(game).replay, moves=made, result=result)

    assert ended_after(10_000).verify().result.reason == "move_limit"
    with pytest.raises(InvalidReplay, match="not over"):
        ended_after(9_999).verify()
