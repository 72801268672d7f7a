"""A game of perfect information tells bots all its chance, so none of it may be a secret."""

from pathlib import Path

import pytest

from arena.deals import Deal
from arena.game_tools.check import GameFlaw, check_game
from arena.players.player import Conditions
from arena.replays.recording import Recording
from arena.rules.fairness import has_hidden_chance
from arena.rules.publishing import OLD_FOLDER_MARK
from hegemon_kit.rules import GameError
from tests.games import PIG, write_game


def game(folder, start, view="{}", play="pass"):
    return write_game(
        folder,
        start=f"def start(self):\n    self.seen, self.left = [], 8\n    {start}",
        view=f"def view(self, seat):\n    return {{'seen': self.seen, **{view}}}",
        actions="def actions(self, seat):\n    return [1, 2]",
        play=(
            f"def play(self, seat, action):\n    {play}\n    self.left -= 1\n"
            "    if not self.left: self.finish([sum(self.seen), 9, 0][: self.players])"
        ),
    )


SHUFFLE = "self.deck = list(range(30)); self.random.shuffle(self.deck)"
TURN_UP = "self.seen.append(self.deck.pop())"
DRAW = "self.seen.append(self.deck.pop(self.random.randrange(len(self.deck))))"
SECRETS = {
    "a shuffled deck": {"start": SHUFFLE, "play": TURN_UP},
    "drawn from its top": {"start": SHUFFLE, "play": "self.seen.append(self.deck.pop(0))"},
    "its top card shown": {
        "start": SHUFFLE,
        "view": "{'top': self.deck[-1]}",
        "play": TURN_UP,
    },
    "hands": {"start": SHUFFLE, "view": "{'hand': self.deck[seat::2]}"},
    "a secret bonus": {
        "start": "self.bonus = self.random.random()",
        "play": "self.seen += [self.bonus] * (self.left == 1)",
    },
    "a later shuffle": {
        "start": "self.deck = list(range(30))",
        "play": f"{TURN_UP}; self.left == 6 and self.random.shuffle(self.deck)",
    },
}
OPEN = {
    "a deck in sight": {"start": SHUFFLE, "view": "{'deck': self.deck}", "play": TURN_UP},
    "cards drawn when needed": {"start": "self.deck = list(range(30))", "play": DRAW},
    "draws that change nothing": {
        "start": "self.deck = list(range(30)); self.seen = [max(self.random.sample(range(9), 8))]",
        "play": DRAW,
    },
    "draws that are tried again": {
        "start": "self.deck = list(range(30))\n    while self.random.random() < 0.7: pass",
        "play": DRAW,
    },
}


@pytest.mark.parametrize("name", [*SECRETS, *OPEN])
def test_only_chance_that_does_not_show_at_once_is_a_secret(name, tmp_path):
    folder = game(tmp_path, **(SECRETS | OPEN)[name])
    assert has_hidden_chance(folder, [2], {}) == (name in SECRETS)


def test_dice_are_no_secret():
    assert not has_hidden_chance(PIG, [2], {})


def test_no_bot_is_seated_at_such_a_game_and_the_check_gives_the_fix(tmp_path):
    folder = game(tmp_path, **SECRETS["a shuffled deck"])
    with pytest.raises(GameError, match="delete perfect_information"):
        Recording.new(["a", "b"], Conditions(folder), Deal.fresh())
    [fault] = [one for one in check_game(folder, {}, [2], 1, 1) if isinstance(one, GameFlaw)]
    assert "Draw each card only when it is turned up" in fault.text


def test_a_version_that_a_site_has_stored_plays_on(tmp_path):
    folder = game(tmp_path, **SECRETS["a shuffled deck"])
    Path(folder, OLD_FOLDER_MARK).touch()
    assert Recording.new(["a", "b"], Conditions(folder), Deal.fresh()).waiting() == (0,)
