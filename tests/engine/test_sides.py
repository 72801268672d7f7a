"""Solo, cooperative and team games, in the kit."""

from random import Random

import pytest

from arena.deals import Deal
from arena.game_tools.check import check_game
from arena.players.player import Conditions
from arena.replays.recording import Recording
from arena.replays.story import narrate
from hegemon_kit import gym_env, play_game, playouts
from hegemon_kit.games import find_game
from hegemon_kit.narration import Narrator
from hegemon_kit.rules import GameError
from hegemon_kit.sides import shape_of
from tests.games import HARVEST, HEAP, HIDE, RELAY, TUG, WAGERS, write_game


def always(action):
    return lambda decision: action


def recorded(game, players, leavers=()):
    recording = Recording.new("abcd"[:players], Conditions(game), Deal.from_seed(0, 0))
    recording.put_out(dict.fromkeys(leavers, "crash"))
    while waiting := recording.waiting():
        recording.answer(waiting[0], recording.game.example(waiting[0], Random(0)))
    recording.replay.verify()
    return recording.replay


@pytest.mark.parametrize(
    ("game", "players", "sides", "ranked_by"),
    [
        (HEAP, 3, 3, "wins"),
        (HARVEST, 1, 1, "score"),
        (RELAY, 3, 1, "score"),
        (HIDE, 4, 2, "wins"),
        (WAGERS, 2, 2, "score"),
    ],
)
def test_the_ranking_follows_from_the_sides_unless_it_is_declared(game, players, sides, ranked_by):
    shape = shape_of(find_game(game), players)
    assert (len(shape.sides), shape.ranked_by) == (sides, ranked_by)


def test_a_side_wins_by_the_mean_of_its_seats():
    game = play_game([always(5)] * 4, 0, TUG)
    assert shape_of(find_game(TUG), 4).ranks([0, 5, 9, 5], ()) == (2, 1, 2, 1)
    assert shape_of(find_game(HIDE), 4).ranks([3, 2, 2, 2], ()) == (1, 2, 2, 2)
    assert game.result.details["sides"] == [[0, 2], [1, 3]]


def test_lower_can_be_better_between_rivals(tmp_path):
    game = write_game(tmp_path, low="lower_is_better = True")
    assert play_game([always(1)] * 2, 0, game, {"stones": 1}).result.ranks == (2, 1)


@pytest.mark.parametrize(
    ("game", "players", "ranks", "ending"),
    [
        (TUG, 4, [2, 1, 2, 1], "b and d win (forfeit)."),
        (RELAY, 2, [1, 1], "The game has failed (forfeit)."),
        (HARVEST, 1, [1], "The game has failed (forfeit)."),
    ],
)
def test_one_seat_forfeits_for_its_side(game, players, ranks, ending):
    replay = recorded(game, players, leavers=[0])
    assert (replay.moves, replay.result["ranks"]) == ([], ranks)
    assert narrate(replay).ending.startswith(ending)


def test_an_ending_lists_no_scores_if_nobody_scored():
    result = {"reason": "forfeit", "ranks": [2, 1], "scores": [0, 0]}
    assert Narrator("ab").ending(result) == "b wins (forfeit)."


def test_a_game_with_one_side_has_a_score_and_no_winner():
    solo, together = recorded(HARVEST, 1), recorded(RELAY, 2)
    assert narrate(solo).ending == f"a scores {solo.result['scores'][0]}."
    assert narrate(together).ending == f"Together they score {together.result['scores'][0]}."
    assert together.names_by_side == ["a + b"]


def test_a_bot_is_told_its_partners():
    seen = []
    play_game([lambda decision: seen.append(decision.sides) or 0] * 4, 0, HIDE)
    assert seen[0] == [[0], [1, 2, 3]]


def test_playouts_give_scores_where_those_count():
    game = find_game(RELAY)(2, {})
    expected = sum(game.legs) - 4.5 * len(game.legs)
    assert playouts(game, 400, seed=0) == pytest.approx([expected] * 2, abs=1)
    assert sum(playouts(find_game(TUG)(4, {}), 50, seed=0)) == pytest.approx(2)


def test_an_agent_is_rewarded_with_its_score(tmp_path):
    game = write_game(tmp_path, HARVEST)
    (tmp_path / "encoding.py").write_text(
        "LARGEST = 225\n"
        "def encode(view, seat): return view['crops'] or [0, 0]\n"
        "def action_names(seat, players): return [0, 1]"
    )
    table, total = gym_env(game=game, options={"picks": 3}), 0
    crops, _ = table.reset(seed=0)
    for _ in range(3):
        total += crops[1]
        crops, reward, is_over, *_ = table.step(1)
    assert (reward, is_over) == (total, True)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("@classmethod\ndef seats_by_side(cls, players, options): return [(0,), (0,)]", "once"),
        ("@classmethod\ndef seats_by_side(cls, players, options): return [0, 1]", "once"),
        ("def seats_by_side(self, players, options): return [(0, 1)]", "@classmethod"),
        ("ranked_by = 'points'", 'must be "wins", "score" or "relative"'),
        ("ranked_by, worst_score = 'score', 'none'", "must be a number"),
    ],
)
def test_a_slip_is_named(change, complaint, tmp_path):
    with pytest.raises(GameError, match=complaint):
        shape_of(find_game(write_game(tmp_path, change=change)), 2)


def test_released_games_may_use_the_short_names(tmp_path):
    start = "def start(self):\n    self.stones = self.sides = self.teams = self.shape = 2"
    assert play_game([always(2)] * 2, 0, write_game(tmp_path, start=start)).result.ranks == (1, 2)


@pytest.mark.parametrize(("game", "players"), [(HARVEST, 1), (RELAY, 2), (TUG, 4), (HIDE, 4)])
def test_the_game_check_passes_every_shape(game, players):
    [figures] = check_game(game, {}, [players], 1, 2)
    assert len(figures.values[0]) == len(figures.shape.sides)


def test_the_game_check_finds_a_default_action_that_is_not_legal(tmp_path):
    game = write_game(tmp_path, HIDE, wrong="def default_action(self, seat): return 'hide'")
    [fault] = check_game(game, {}, [4], 1, 1)
    assert "`default_action` gave 'hide'" in fault.text
