"""The model in C++ that trains the master, held to the bot and the engine."""

import gzip

import numpy as np
import pytest

from engine.civ.bots.master.master_bot.judge import Judge
from engine.civ.bots.master.master_bot.lines import extend, finish_steps, sure_effects
from engine.civ.bots.master.master_bot.network import trained_network, weights_file
from engine.civ.training.learner import Learner
from engine.civ.training.lessons import train
from engine.civ.training.simulator import Simulator
from tests.services import program

from .seats import turn_starts

pytestmark = pytest.mark.services


@pytest.fixture(scope="module", params=[2, 3, 4])
def simulator(request):
    program("g++", "build-essential")
    return Simulator(request.param)


def shipped_weights(players):
    return gzip.decompress(weights_file(players).read_bytes())


def test_the_model_finds_the_same_best_lines_as_the_bot(simulator):
    """With a beam of one: wider beams differ in which of two equal values they follow."""
    players = simulator.players
    network, weights = trained_network(players), shipped_weights(players)
    for seed in range(8):
        for game in turn_starts(players, seed):
            sizes = [sum(hand) for hand in game.hands]
            judge = Judge(network, game, sizes)
            best = extend(judge, finish_steps(judge, game), sure_effects, 1, 0, lambda: False)
            modelled = simulator.best_sure_value(weights, game)
            assert modelled == pytest.approx(best.value, abs=1e-4)


def test_training_repeats_itself_and_beats_its_start_but_not_the_shipped_weights(simulator):
    def trained(rounds):
        random = np.random.default_rng(0)
        learner = Learner(simulator, random)
        list(train(simulator, learner, rounds, random))
        return learner.weights()

    assert trained(1) == trained(1)
    novice = trained(5)
    assert simulator.duel(novice, trained(0), games=120) > 0.65
    assert simulator.duel(novice, shipped_weights(simulator.players), games=120) < 0.4
