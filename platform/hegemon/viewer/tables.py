"""What each game's script is given to draw. Whatever takes a rule to know is worked out here."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.civ import Civ
from engine.civ.cards import DOMAINS, NAMES
from engine.civ.scoring import majorities
from engine.game import Json


class Table(NamedTuple):
    scripts: tuple[str, ...]
    setting: Callable[[Any], Json]
    """What holds for the whole game. `measures` names the race chart's scales."""
    position: Callable[[Any], Json]
    """A flat snapshot, so that a move changes few keys. `race` is by measure, then by seat."""


def _civ_setting(game: Civ) -> Json:
    return {
        **game.rules(),
        "domains": NAMES,
        "deck": game.deck,
        "measures": [
            {"title": "Cards from hegemony", "best": 0, "worst": game.table.hegemony},
            {"title": "Majorities", "best": len(DOMAINS), "worst": 0},
        ],
    }


def _civ_position(game: Civ) -> Json:
    held = majorities(game.areas)
    position: Json = {"ages": game.view(0)["deck"], "discard": list(game.discard)}
    distances = []
    for seat, area in enumerate(game.areas):
        goals = [game.cards_for_hegemony(seat, domain) for domain in DOMAINS]
        distances.append(min(goal - cards for goal, cards in zip(goals, area, strict=True)))
        position |= {
            f"area{seat}": list(area),
            f"hand{seat}": list(game.hands[seat]),
            f"goals{seat}": goals,
            f"levels{seat}": [game.table.level(cards) for cards in area],
            f"majorities{seat}": held[seat],
            f"embargoes{seat}": game.embargoes[seat],
            f"democracies{seat}": game.democracies[seat],
            f"used{seat}": game.used_permanent if seat == game.seat else (),
        }
    return position | {"race": [distances, [len(domains) for domains in held]]}


TABLES = {
    Civ.name: Table(
        ("civ/cards.js", "civ/seat.js", "civ/piles.js", "civ/flights.js", "civ/table.js"),
        _civ_setting,
        _civ_position,
    ),
}
