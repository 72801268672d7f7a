"""CIV's views and actions as numbers, the same in training and in a bot's game.

Seats are counted from the agent's own, so that one policy can play them all.
"""

from functools import cache
from typing import Final

from . import DOMAINS, View, actions, cards

LARGEST = sum(map(sum, cards.AGES))
"""No number in an observation is larger."""
_STEPS: Final = ("play", "discard", "scrap", "recall", "take", "give")


@cache
def action_names(seat: int, players: int) -> tuple[str, ...]:
    """The action that each index stands for."""
    names = [name for name, action in actions.ACTIONS.items() if action.target < 0]
    for step in range(1, players):
        target = (seat + step) % players
        names += [name for name, action in actions.ACTIONS.items() if action.target == target]
    return tuple(names)


def encode(view: View, seat: int) -> list[int]:
    players = len(view["players"])
    order = [(seat + step) % players for step in range(players)]
    numbers = [seat, view["round"], view["hand_limit"], *view["deck"]]
    numbers += [view["pending"].count(step) for step in _STEPS]
    for domains in (view["hand"], view["used"]["permanent"], view["used"]["discard"]):
        numbers += map(domains.count, DOMAINS)
    numbers += [view["discard"][domain] for domain in DOMAINS]
    for other in order:
        player = view["players"][other]
        numbers += [player["area"][domain] for domain in DOMAINS]
        numbers += map(player["embargoes"].count, DOMAINS)
        numbers += map(player["democracies"].count, DOMAINS)
        numbers += [player["hand_size"], int(view["give_to"] == other)]
    return numbers
