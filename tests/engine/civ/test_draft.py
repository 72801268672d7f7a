from collections import Counter
from random import Random

import pytest

from engine.civ.bots.tactician import main as tactician
from engine.civ.game import Civ
from hegemon_kit import play_game

DRAFT = {"draft": True}


def test_packets_pass_left_and_the_last_seat_picks_first():
    setup = Civ.new_setup(3, Random(4).shuffle, DRAFT)
    game, deck = Civ(3, setup), setup["deck"]
    packets = [Counter(deck[first : first + 4]) for first in (0, 4, 8)]
    hands = [Counter() for _ in range(3)]
    for _ in range(3):
        for seat in range(3):
            assert (game.seat, Counter(game.view(seat)["draft"]["packet"])) == (seat, packets[seat])
            kept = Counter([game.legal()[-1].removeprefix("keep ")])
            game.apply(game.legal()[-1])
            packets[seat], hands[seat] = packets[seat] - kept, hands[seat] + kept
        packets.insert(0, packets.pop())
    assert Counter(game.view(0)["draft"]["centre"]) == sum(packets, Counter())
    for seat in (2, 1, 0):
        assert (game.seat, game.pending) == (seat, ("pick",))
        game.apply(game.legal()[0])
    assert [Counter(game.view(seat)["hand"]) for seat in range(3)] == hands
    assert [sum(area) for area in game.areas] == [1, 1, 1]
    assert (game.seat, game.pending, game.round, game.drawn) == (0, ("play",), 1, 12)
    assert game.events(0)[1] == {"seat": 1, "action": "keep"}


def test_without_the_option_nothing_is_added():
    setup = Civ.new_setup(2, Random(4).shuffle, {"draft": False})
    game = Civ(2, setup)
    assert "options" not in setup
    assert "draft" not in {*game.rules(), *game.view(0)}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_samples_agree_with_the_view_through_a_draft(players, capsys):
    def choose(decision):
        if decision.view["round"] < 4:
            sample = decision.sample()
            assert sample.view(decision.seat) == decision.view
            assert list(sample.legal()) == decision.legal
            while sample.result is None and sample.round < 3:
                sample.apply(decision.random.choice(sample.legal()))
        return tactician.choose(decision)

    for seed in range(5):
        assert play_game([choose] * players, seed, options=DRAFT).result
    assert not capsys.readouterr().err
