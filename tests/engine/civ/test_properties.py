"""What holds in every position of seeded random games."""

import copy
import random

import pytest

from engine.civ.actions import ACTIONS
from engine.civ.cards import ECONOMY, POLITICS, count, unpile
from engine.civ.game import Civ
from hegemon_kit.rules import IllegalAction

from .tables import new_game

pytestmark = pytest.mark.parametrize(
    ("players", "seed"), [(players, seed) for players in (2, 3, 4) for seed in range(6)]
)


def random_positions(players, seed):
    """Odd seeds shun discard effects, so that play areas grow and the levels come into use."""
    chance, game = random.Random(seed), new_game(players, seed)
    costly = ("attack", "inquisition", "embargo", "discovery", "democracy")
    while game.result is None:
        yield game
        weights = [0.02 if seed % 2 and name.startswith(costly) else 1 for name in game.legal()]
        game.apply(chance.choices(game.legal(), weights)[0])
    yield game


def snapshot(game):
    game.legal()
    return {name: copy.copy(getattr(game, name)) for name in Civ.__slots__} | {
        "piles": repr((game.hands, game.areas))
    }


def test_cards_are_conserved(players, seed):
    for game in random_positions(players, seed):
        piles = [*game.hands, *game.areas, game.discard, count(game.deck[game.drawn :])]
        totals = [sum(column) for column in zip(*piles, strict=True)]
        totals[ECONOMY] += sum(map(sum, game.embargoes))
        totals[POLITICS] += sum(map(sum, game.democracies))
        assert totals == count(game.deck)
        assert min(map(min, piles)) >= 0


def test_a_live_game_has_legal_actions_and_every_game_ends(players, seed):
    for moves, game in enumerate(random_positions(players, seed)):
        assert bool(game.legal()) == (game.result is None)
        assert len(set(game.legal())) == len(game.legal())
        assert moves < 5000
    assert min(game.result.ranks) == 1


def test_an_illegal_action_changes_nothing(players, seed):
    chance = random.Random(seed)
    for game in random_positions(players, seed):
        before = snapshot(game)
        for action in ["", None, *chance.sample(sorted(ACTIONS.keys() - game.legal()), 3)]:
            with pytest.raises(IllegalAction):
                game.apply(action)
        assert snapshot(game) == before


def test_a_copy_is_equal_and_independent(players, seed):
    chance = random.Random(seed)
    for game in random_positions(players, seed):
        before, twin = snapshot(game), game.copy()
        assert snapshot(twin) == before
        for _ in range(5):
            if twin.result is None:
                twin.apply(chance.choice(twin.legal()))
        assert snapshot(game) == before


def with_other_secrets(game, seat, chance):
    """The same position, but with new cards wherever `seat` cannot see or could not see."""

    def redrawn(cards):
        return tuple(chance.randrange(6) for _ in cards)

    twin = game.copy()
    twin.deck = redrawn(game.deck)
    for other in game.opponents[seat]:
        twin.hands[other] = count(redrawn(unpile(game.hands[other])))
    for index, (mover, action, secret) in enumerate(game.history):
        if secret and seat not in (mover, secret[1]):
            action = "give politics" if action.startswith("give") else action
            twin.history[index] = (mover, action, (redrawn(secret[0]), secret[1]))
    twin._legal = None
    return twin


def test_what_a_seat_may_not_see_changes_nothing_that_it_is_told(players, seed):
    chance = random.Random(seed)
    for game in random_positions(players, seed):
        seat = chance.randrange(players)
        twin = with_other_secrets(game, seat, chance)
        assert twin.view(seat) == game.view(seat)
        assert twin.events(seat) == game.events(seat)
        assert seat != game.seat or twin.legal() == game.legal()
