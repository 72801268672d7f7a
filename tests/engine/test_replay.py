import json

import pytest

from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay

from .civ.test_conformance import LINES


def reference(number):
    return json.loads(LINES[number])["replay"]


def changed(number, path, value):
    data = reference(number)
    *parents, last = path
    node = data
    for key in parents:
        node = node[key]
    node[last] = value
    return data


HEGEMONY, STAND_IN = 3, 7


@pytest.mark.parametrize(
    ("number", "path", "value", "complaint"),
    [
        (HEGEMONY, ["format"], "pgn", "not a replay"),
        (HEGEMONY, ["version"], 2, "replay format 2.*later release"),
        (HEGEMONY, ["game"], "chess", "'chess' is not one of: civ"),
        (HEGEMONY, ["players"], [], "set-up: CIV is for 2, 3 or 4"),
        (HEGEMONY, ["setup", "deck", 0], "politics", "set-up: Age I"),
        (HEGEMONY, ["moves", 4], 7, r"Expected `object`.*moves\[4\]"),
        (HEGEMONY, ["moves", 4, "seat"], True, r"Expected `int`.*moves\[4\].seat"),
        (HEGEMONY, ["moves", 4, "ms"], float("nan"), r"Expected `float`.*moves\[4\].ms"),
        (HEGEMONY, ["moves", 0, "seat"], 1, "move 0: seat 1 moves, but it is seat 0's turn"),
        (HEGEMONY, ["moves", 0, "action"], "end", "move 0: seat 0 plays 'end', but the legal"),
        (HEGEMONY, ["moves"], [], "not over after its 0 moves"),
        (HEGEMONY, ["result", "ranks"], [2, 1], r'"ranks" is \[2, 1\], but the moves give'),
        (HEGEMONY, ["result", "majorities"], [6, 6], '"majorities" is'),
        (STAND_IN, ["forfeits", 0, "move"], 999, "never reached"),
        (STAND_IN, ["forfeits", 0, "seat"], 9, "move 2: only seats"),
        (STAND_IN, ["forfeits", 0, "reason"], "boredom", r"'boredom'.*forfeits\[0\].reason"),
        (STAND_IN, ["moves", 2, "action"], "play economy", "its stand-in must play"),
    ],
)
def test_the_first_fault_is_named(number, path, value, complaint):
    with pytest.raises(InvalidReplay, match=complaint):
        Replay.from_json(changed(number, path, value)).verify()


def test_a_move_after_the_end_is_a_fault():
    data = reference(HEGEMONY)
    data["moves"].append({"seat": 0, "action": "end"})
    with pytest.raises(InvalidReplay, match="move 178: the game is already over"):
        Replay.from_json(data).verify()


def test_keys_from_later_releases_are_ignored():
    data = reference(HEGEMONY)
    for node in (data, data["players"][0], data["moves"][0], data["setup"], data["result"]):
        node["new"] = 1
    replay = Replay.from_json(data)
    replay.verify()
    assert len(replay.moves) == 178
