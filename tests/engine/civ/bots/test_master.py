import struct
from itertools import count
from math import exp
from random import Random

import pytest

from engine.civ.bots.master.master_bot import features, player
from engine.civ.bots.master.master_bot.network import SCALE, UNITS, Network, expected_score
from engine.civ.bots.master.master_bot.player import HURRIED_EFFORT, Master
from engine.civ.bots.tactician import main as tactician
from hegemon_kit import play_game
from tests.engine.civ.tables import position

from .seats import Seat


def crowded_position():
    return position(
        area="5 economy 5 science 3 culture 3 religion military",
        hand="2 military 2 religion 2 politics culture",
        others=["5 economy 3 military"],
        their_hand="3 religion 2 politics 2 science",
        deck="8 politics 4 science 4 economy 4 military",
        played=False,
    )


def test_packed_rows_give_what_plain_arithmetic_gives():
    random = Random(0)
    rows = [
        [random.randint(-150, 150) for _ in range(UNITS)]
        for _ in range(features.feature_count(2) * features.LEVELS)
    ]
    rows[0][0], rows[0][-1] = -32768, -32768
    network = Network(2, b"".join(struct.pack(f"<{UNITS}h", *row) for row in rows))
    key = (1, 2, 0, 0, 5, 0, 1, 0, 1)
    levels = features.race(2, *key)
    chosen = [rows[feature * features.LEVELS + level] for feature, level in enumerate(levels)]
    active = [max(0, sum(unit)) for unit in zip(*chosen, strict=True)]
    output = (sum(active[: UNITS // 2]) - sum(active[UNITS // 2 :])) / SCALE
    assert expected_score(network.races[0][key]) == pytest.approx(1 / (1 + exp(-output)))


def test_a_seed_repeats_its_game(monkeypatch):
    monkeypatch.setattr(player, "monotonic", lambda: 0)
    first, second = (
        play_game([Master(HURRIED_EFFORT).choose, tactician.choose], seed=3) for _ in range(2)
    )
    assert first.history == second.history


def test_out_of_time_it_stops_searching_and_still_plays_its_turn(monkeypatch):
    monkeypatch.setattr(player, "monotonic", count(step=60).__next__)
    seat = Seat(crowded_position(), move_ms=100, bank_ms=5000)
    card, end = seat.play_turn(Master().choose)
    assert (card.split()[0], end, seat.samples) == ("play", "end", 1)


@pytest.mark.parametrize(("move_ms", "bank_ms"), [(100, 5000), (100, 0), (10, 200), (0, 1000)])
def test_on_a_slow_machine_a_decision_leaves_most_of_the_bank(monkeypatch, move_ms, bank_ms):
    now = 0.0

    def slow_clock():
        nonlocal now
        now += 0.002 if bank_ms < 1000 else 0.02
        return now

    monkeypatch.setattr(player, "monotonic", slow_clock)
    master, took = Master(), []

    def choose(decision):
        start = now
        action = master.choose(decision)
        took.append(1000 * (now - start))
        return action

    Seat(crowded_position(), move_ms, bank_ms).play_turn(choose)
    assert 0 < max(took) < move_ms + bank_ms / 2
