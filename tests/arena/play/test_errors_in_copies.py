"""An error in the game's own code, met while a bot looks ahead, is not the bot's crash."""

import json

import pytest

from arena import contestants
from arena.deals import Deal
from arena.games.watchdog import GameCode
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.rules.claims import confirmed_error
from hegemon_kit.games import find_game
from hegemon_kit.playthrough import Playthrough
from tests.games import HEAP, write_game

# Real play never takes 3, and so never meets these.
PLAY = """\
def play(self, seat, action):
    self.took = action
    self.stones -= action + (1 // 0 if action == 3 and self.random.random() < 2 else 0)
    if not self.stones:
        self.finish([other == seat for other in range(self.players)])
"""
REMEMBER = PLAY.replace("1 // 0", "0")
ACTIONS = """\
def actions(self, seat):
    return [1 // (getattr(self, "took", 0) != 3), 2, 3][: self.stones]
"""
VIEW = (
    'def view(self, seat):\n    return {"stones": self.stones // (getattr(self, "took", 0) != 3)}'
)
LOOKS_AHEAD = """\
from hegemon_kit import playouts, run

def choose(decision):
    game = decision.sample()
    game.apply(decision.legal[-1])
    LOOK
    return 1

run(choose)
"""
TAKES_ONE = "from hegemon_kit import run\nrun(lambda decision: 1)"


@pytest.fixture
def played(local_sandbox, tmp_path):
    def played(source, **changes):
        game = write_game(tmp_path / "game", **changes)
        bots = []
        for number, code in enumerate((source, TAKES_ONE)):
            (path := tmp_path / f"bot{number}.py").write_text(code)
            bots.append(contestants.load(local_sandbox, path, game=game))
        conditions = Conditions(game, options={"stones": 7})
        return play_game(local_sandbox, Fixture(bots, Deal.from_seed(0, 0), conditions))

    return played


@pytest.mark.parametrize(
    ("look", "changes"),
    [
        ("assert game.result or game.legal()", {"play": PLAY}),
        ("playouts(decision.sample(), 5)", {"play": PLAY}),
        ("assert game.result or game.legal()", {"play": REMEMBER, "actions": ACTIONS}),
    ],
    ids=["play", "playouts", "actions"],
)
def test_the_line_of_play_ends_and_the_bot_chooses_its_own_move(played, look, changes):
    record = played(LOOKS_AHEAD.replace("LOOK", look), **changes)
    assert (record.faults, [move.action for move in record.replay.moves]) == ({}, [1] * 7)
    assert "ZeroDivisionError" in record.error_in_copies
    assert "game.py" in record.error_in_copies
    assert "This bot is not at fault" in record.logs[0][0].text


def test_an_error_that_ends_its_thinking_costs_no_forfeit(played):
    source = LOOKS_AHEAD.replace("LOOK", "decision.legal[:] = [1]; game.view(0)")
    record = played(source, play=REMEMBER, view=VIEW)
    assert (record.faults, "ZeroDivisionError" in record.error_in_copies) == ({}, True)


def test_rules_that_do_not_load_in_the_sandbox_cost_no_forfeit(played):
    record = played(LOOKS_AHEAD.replace("LOOK", ""), needs="__import__('arena')")
    assert record.faults == {}
    assert "No module named 'arena'" in record.logs[0][0].text


@pytest.mark.parametrize(
    "look", ["game.stones = None; game.apply(1)", "game.apply(9)", "game.view()", "1 / 0"]
)
def test_a_bots_own_error_is_still_its_crash(played, look):
    record = played(LOOKS_AHEAD.replace("LOOK", look))
    assert (record.faults[0].reason, record.error_in_copies) == ("crash", "")


def test_a_true_claim_does_not_save_a_lost_game(played):
    claim = json.dumps([{"seat": 0, "action": 3}])
    source = f"""\
import json, sys
for line in sys.stdin:
    id = json.loads(line).get("id")
    answer = dict(ready=True, id=id, action=2 if id == 0 else 1, game_error={claim})
    print(json.dumps(answer), flush=True)
"""
    record = played(source, play=PLAY)
    assert (record.ranks, "ZeroDivisionError" in record.error_in_copies) == ([2, 1], True)


@pytest.mark.parametrize(
    "claim",
    [
        [],
        "boom",
        [{"seat": 0}],
        [{"seat": 0, "action": 9}],
        [{"seat": 7, "action": "forfeit"}],
        [{"seat": 0, "action": float("nan")}],
        [{"seat": 0, "action": 1, "chance": "zz"}],
        [{"seat": 0, "action": 1, "chance": "ffff"}],
    ],
)
def test_a_false_claim_raises_no_alarm(claim, tmp_path):
    roll = "def play(self, seat, action):\n    self.stones -= [1, 2][self.random.randrange(2)]"
    rules = find_game(write_game(tmp_path, HEAP, play=roll))
    start = Playthrough(rules(2, {})).greeting(0)
    assert confirmed_error(rules, start, claim, GameCode("heap")) == ""
