"""Games, comparisons and playouts in one process."""

import subprocess
import sys
from random import Random

import pytest

from arena.house import house_bots
from arena.kit import add_kit
from engine.civ import native
from engine.civ.game import Civ
from hegemon_kit import TurnGame, compare, play_game, playouts
from hegemon_kit.games import GAMES, find_game
from hegemon_kit.local_games import playouts_in_python
from tests.engine.civ.native import model

SLOW_BOTS = ("minimax", "mcts", "queen")


@pytest.mark.parametrize("game", GAMES)
def test_house_bots_play_and_a_seed_repeats_their_game(game):
    options = {"rounds": 5} if game == "hives" else None
    for name in house_bots(game).keys() - {*SLOW_BOTS}:
        bots = [f"house:{name}", "house:random"][: find_game(game).table_sizes[0]]
        played = play_game(bots, 1, game, options)
        assert name == "master" or played.events(0) == play_game(bots, 1, game, options).events(0)
        assert played.result


def test_a_misspelt_house_bot_is_told_the_names():
    with pytest.raises(ValueError, match=r"house:random, house:greedy, .* not 'greedy'"):
        play_game(["greedy", "house:random"])


def test_compare_tells_better_from_worse_and_finds_no_gap_between_equals():
    def first(decision):
        return decision.legal[0]

    better = compare("house:tactician", first, seed=0)
    assert (better.verdict, better.interval[0] > 0, better.games < 60) == ("better", True, True)
    assert compare("house:random", "house:greedy", players=3, seed=0).verdict == "worse"
    same = compare(first, first, seed=0, game="connect_four", openings=0)
    assert (same.verdict, same.score, same.games) == ("undecided", 0.5, 10)  # it only repeats


def near_the_end(players, seed):
    played = play_game(["house:random"] * players, seed)
    game = Civ(players, Civ.new_setup(players, Random(seed).shuffle))
    for _, action, _ in played.history[:-12]:
        game.apply(action)
    return game


@pytest.mark.parametrize(("players", "policy"), [(2, "random"), (3, "tactician"), (4, "random")])
def test_playouts_in_c_and_in_python_agree_and_change_nothing(players, policy):
    model()
    game = near_the_end(players, 1)
    before, scores = native.as_struct(game), playouts(game, 5000, 1, policy)
    assert playouts_in_python(game, 150, Random(0), policy) == pytest.approx(scores, abs=0.12)
    assert (sum(scores), len(scores)) == (pytest.approx(1), players)
    assert (scores, before) == (playouts(game, 5000, 1, policy), native.as_struct(game))


class Coin(TurnGame):
    name, table_sizes, perfect_information = "coin", (3,), True

    def start(self):
        pass

    def view(self, seat):
        return {}

    def actions(self, seat):
        return ["toss"]

    def play(self, seat, action):
        self.finish(self.random.choice([[1, 0, 0], [0, 1, 1]]))


def test_each_playout_has_its_own_chance_and_a_tie_is_shared():
    scores = playouts(Coin(3, {"seed": "a"}), 400, seed=0)
    assert scores == pytest.approx([0.5, 0.25, 0.25], abs=0.07)
    assert playouts(play_game(["house:mcts"] * 3, 0, Coin), 1) in ([1, 0, 0], [0, 0.5, 0.5])


@pytest.mark.parametrize(("n", "policy"), [(0, "random"), (2**31, "random"), (1, "tactician")])
def test_what_playouts_cannot_do_is_refused(n, policy):
    with pytest.raises(ValueError, match="must be"):
        playouts(find_game("connect_four")(2, {}), n, policy=policy)


@pytest.mark.parametrize("has_compiler", [True, False])
def test_a_bots_copy_of_the_kit_plays_out_with_or_without_a_compiler(
    has_compiler, tmp_path, monkeypatch
):
    (tmp_path / "main.py").write_text(
        "from hegemon_kit import Civ, playouts\n"
        "print(sum(playouts(Civ(2, Civ.new_setup(2, list.sort)), 1, policy='tactician')))"
    )
    if has_compiler:
        model()
    else:
        monkeypatch.setenv("CC", "no-such-compiler")
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    add_kit(tmp_path, "civ")
    command = [sys.executable, "-S", "-E", "main.py"]
    done = subprocess.run(command, cwd=tmp_path, env={}, capture_output=True, text=True, check=True)
    assert (done.stdout, "run in Python" in done.stderr) == ("1.0\n", not has_compiler)
