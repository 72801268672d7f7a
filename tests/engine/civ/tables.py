"""Positions written as people would describe them."""

import random

from engine.civ.cards import NAMES, count, spell
from engine.civ.game import Civ


def pile(text):
    """ "3 military science" is three Military cards and one Science."""
    cards, repeat = [], 1
    for word in text.split():
        if word.isdigit():
            repeat = int(word)
        else:
            cards += [NAMES.index(word)] * repeat
            repeat = 1
    return cards


def new_game(players=2, seed=0):
    return Civ(players, Civ.new_setup(players, random.Random(seed).shuffle))


def position(
    players=2,
    *,
    area="",
    hand="",
    others=(),
    their_hand="",
    discard="",
    deck="30 culture",
    embargoed="",
    played=True,
):
    """Seat 0 to move, free to use effects unless it has not `played` its card yet."""
    game = new_game(players)
    areas = [area, *others] + [""] * (players - 1 - len(others))
    game.areas = [count(pile(text)) for text in areas]
    game.hands = [count(pile(hand))] + [count(pile(their_hand)) for _ in range(players - 1)]
    game.discard = count(pile(discard))
    game.deck, game.drawn = tuple(pile(deck)), 0
    game.embargoes = (tuple(count(pile(embargoed))), *game.embargoes[1:])
    game.pending = () if played else ("play",)
    return game


def play(game, *actions):
    for action in actions:
        game.apply(action)
    return game


def holds(counts, text):
    return spell(counts) == spell(count(pile(text)))


def offers(game, prefix):
    return [action for action in game.legal() if action.startswith(prefix)]
