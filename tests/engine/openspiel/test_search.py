"""Bots that search OpenSpiel's own state."""

import pytest

from hegemon_kit import openspiel_bot, play_game, search

from .games import pyspiel, start
from .test_adapter import lines


def at_random(decision):
    return decision.random.choice(decision.legal)


def test_chess_has_197281_lines_of_four_moves():
    assert lines(start("chess"), 4) == 197_281


def test_mcts_scores_95_percent_against_random_at_connect_four(monkeypatch):
    monkeypatch.setattr(search, "monotonic", lambda: 0)  # however slow the machine
    monkeypatch.setattr(search, "GAMES_FOR_A_MOVE", 100)  # a quarter of its own, to be quick
    wins = 0
    for seed in range(20):
        seat = seed % 2
        bots = ["house:mcts" if one == seat else at_random for one in (0, 1)]
        wins += play_game(bots, seed, "openspiel:connect_four").result.ranks[1 - seat] == 2
    assert wins >= 19


def test_mcts_still_plays_when_an_option_adds_secrets():
    options = {"imp_info": True, "num_cards": 5}
    assert play_game(["house:mcts"] * 2, 0, "openspiel:goofspiel", options).result.reason == "end"


def test_a_bot_that_comes_with_openspiel_plays_as_it_is():
    def make(game, seat):
        return pyspiel.MCTSBot(
            game, pyspiel.RandomRolloutEvaluator(1, 0), 2, 500, 10, True, 0, False
        )

    games = [play_game([openspiel_bot(make), at_random], n, "openspiel:nim") for n in range(3)]
    assert [game.result.ranks for game in games] == [(1, 2)] * 3


@pytest.mark.parametrize("name", ["einstein_wurfelt_nicht", "goofspiel"])
def test_a_bot_that_keeps_its_own_state_is_told_every_move_and_outcome(name):
    class Follower(pyspiel.Bot):
        steps = 0

        def restart(self):
            self.history = []

        def inform_action(self, state, player, action):
            assert (state.history(), state.current_player()) == (self.history, player)
            self.history.append(action)

        def inform_actions(self, state, actions):
            self.history += actions

        def step(self, state):
            assert state.history() == self.history
            self.steps += 1
            action = state.legal_actions(1)[0]
            self.history += [] if state.is_simultaneous_node() else [action]
            return action

    bot = Follower()
    choose = openspiel_bot(bot)
    for seed in range(2):
        play_game([at_random, choose], seed, f"openspiel:{name}")
    assert bot.steps > 6
