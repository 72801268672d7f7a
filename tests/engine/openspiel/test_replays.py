from dataclasses import replace
from itertools import groupby

import pytest

from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay
from arena.replays.story import narrate
from hegemon.web.viewer.data import viewer_data
from hegemon.web.viewer.offline import offline_page
from hegemon_kit.game import Confirmation
from hegemon_kit.playthrough import Forfeit, Move
from tests.platform.viewer.games import drawn

from .games import pyspiel, random_replay, rules_of, uninstall


def with_record(replay, **changes):
    return replace(replay, record=replay.record | changes)


def test_openspiel_alone_can_follow_a_replay():
    replay = load_replay(dump_replay(random_replay("einstein_wurfelt_nicht")))
    state = pyspiel.load_game("einstein_wurfelt_nicht").new_initial_state()
    chance, moves = iter(replay.record["chance"]), iter(replay.moves)
    while not state.is_terminal():
        state.apply_action(next(chance) if state.is_chance_node() else next(moves).action)
    assert state.returns() == replay.result["scores"]
    assert replay.record["openspiel"] == pyspiel.__version__
    assert replay.caveat() is None


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"chance": []}, "not those that its seed gives"),
        ({"chance": [99]}, "cannot give the outcome 99"),
        ({"chance": "12"}, "record: Expected `(int|array)`.*chance"),
        ({"names": ["Fold"]}, "its names are not"),
        ({"positions": ["a lie"]}, "its positions are not"),
        ({"openspiel": 2}, "record: Expected `str`.*openspiel"),
    ],
)
def test_a_false_record_is_a_fault(changes, fault):
    with pytest.raises(InvalidReplay, match=fault):
        with_record(random_replay("kuhn_poker"), **changes).verify()


def test_another_version_that_agrees_is_named():
    caveat = with_record(random_replay("kuhn_poker"), openspiel="1.6").caveat()
    assert caveat.verdict is Confirmation.CHECKED
    assert f"played with OpenSpiel 1.6, and checked with {pyspiel.__version__}" in caveat.text


def test_another_version_follows_the_recorded_chance_but_cannot_vouch_for_it():
    replay = with_record(random_replay("leduc_poker"), openspiel="1.6")
    caveat = replace(replay, setup=replay.setup | {"seed": "another"}).caveat()
    assert caveat.verdict is Confirmation.DISPUTED
    assert "The moves and the result fit the recorded chance" in caveat.text


def test_a_replay_opens_although_the_rules_have_changed():
    replay = with_record(random_replay("tic_tac_toe"), openspiel="1.6")
    changed = replace(replay, moves=[move._replace(action=90) for move in replay.moves])
    assert changed.caveat().verdict is Confirmation.DISPUTED
    assert "move 0: seat 0 plays 90" in changed.caveat().text
    assert narrate(changed)[:-1] == narrate(replay)[:-1]


@pytest.mark.parametrize("name", ["othello", "oshi_zumo", "leduc_poker"])
def test_a_replay_shows_the_same_without_openspiel(name, monkeypatch):
    def scenes():
        """A record does not say which moves were made at once."""
        told = "\n".join(frame["text"] for frame in drawn(replay)["frames"])
        return told, [scene for scene, _ in groupby(drawn(replay, "all"))]

    replay = random_replay(name)
    before = scenes()
    uninstall(monkeypatch)
    assert replay.caveat().verdict is Confirmation.UNCHECKED
    assert scenes() == before
    assert "<h1>bot0 vs bot1</h1>" in offline_page(viewer_data(replay))


def test_a_forfeit_is_told_without_openspiel(monkeypatch):
    replay = random_replay("tic_tac_toe")
    record = {"names": replay.record["names"][:2], "positions": replay.record["positions"][:3]}
    result = {"reason": "forfeit", "ranks": [2, 1], "scores": [0, 0]}
    replay = replace(
        with_record(replay, **record),
        moves=replay.moves[:2],
        forfeits=[Forfeit(0, 2, "crash")],
        result=result,
    )
    before = narrate(replay)
    uninstall(monkeypatch)
    assert narrate(replay)[:-1] == before[:-1]
    assert before.lines[-1].text == "bot0 forfeits: it stopped running."


@pytest.mark.parametrize(
    "changes",
    [
        {"result": {"reason": "end", "ranks": [1], "scores": [0, 0]}},
        {"result": {"reason": "end", "ranks": [1, 2], "scores": ["a", 0]}},
        {"moves": [Move(7, 0)]},
        {"players": []},
        {"record": None},
    ],
)
def test_a_damaged_replay_is_refused_without_openspiel(changes, monkeypatch):
    replay = replace(random_replay("tic_tac_toe"), **changes)
    uninstall(monkeypatch)
    with pytest.raises(InvalidReplay):
        replay.verify()


def test_a_game_that_prints_much_records_only_its_last_position(monkeypatch):
    monkeypatch.setattr("engine.openspiel.adapter.MAX_RECORDED_TEXT", 30)
    replay = random_replay("tic_tac_toe")
    *_, end = replay.positions()
    assert replay.record["positions"] == [str(end.state)]
    uninstall(monkeypatch)
    texts = [game.position_text(None) for game in replay.positions()]
    assert texts[-2:] == ["This position is not in the replay.", str(end.state)]


def test_the_longest_game_fits_in_a_replay():
    moves = rules_of("chess").max_moves
    replay = replace(random_replay("tic_tac_toe"), moves=[Move(0, 4672, 10.25, 5000)] * moves)
    record = {"names": ["Nbxd7+"] * moves, "positions": ["x" * 26] * moves, "chance": [5] * moves}
    assert len(load_replay(dump_replay(with_record(replay, **record))).moves) == moves
