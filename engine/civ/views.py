"""What a seat may know. Nothing else leaves the engine for a bot."""

from collections.abc import Sequence
from functools import cache

from hegemon_kit.rules import Json

from .cards import NAMES, Thresholds, spell
from .position import Position, Record


def view(game: Position, seat: int) -> Json:
    seen: Json = {
        "round": game.round,
        "hand": spell(game.hands[seat]),
        "hand_limit": game.hand_limit,
        "pending": list(game.pending),
        "give_to": game.give_to,
        "used": {"permanent": _names(game.used_permanent), "discard": _names(game.used_discard)},
        "deck": list(_left_by_age(game.table, len(game.deck) - game.drawn)),
        "discard": _counts(game.discard),
        "players": [
            {
                "area": _counts(game.areas[player]),
                "hand_size": sum(game.hands[player]),
                "embargoes": spell(game.embargoes[player]),
                "democracies": spell(game.democracies[player]),
            }
            for player in range(game.players)
        ],
    }
    if game.draft:
        seen["draft"] = {
            "packet": spell(game.draft.packets[seat]),
            "centre": spell(game.draft.centre),
        }
    return seen


def event(record: Record, seat: int) -> Json:
    mover, action, secret = record
    told: Json = {"seat": mover, "action": action}
    if secret is None:
        return told

    cards, confidant = secret
    informed = seat in (mover, confidant) or action.startswith("pick")
    if action.startswith("keep") and not informed:
        return {"seat": mover, "action": "keep"}
    if action.startswith("give"):
        return told if informed else {"seat": mover, "action": "give"}
    if action in ("end", "discovery"):
        told["drew"] = len(cards)
    if informed:
        told["cards"] = _names(cards)
    return told


def _names(domains: Sequence[int]) -> list[str]:
    return [NAMES[domain] for domain in sorted(domains)] if domains else []


def _counts(pile: Sequence[int]) -> dict[str, int]:
    # Three times as fast as dict(zip(NAMES, pile)), and a view needs up to five.
    military, religion, economy, science, culture, politics = pile
    return {
        "military": military,
        "religion": religion,
        "economy": economy,
        "science": science,
        "culture": culture,
        "politics": politics,
    }


@cache
def _left_by_age(table: Thresholds, left: int) -> tuple[int, ...]:
    _, second, third = table.age_sizes
    return max(0, left - second - third), max(0, min(second, left - third)), min(third, left)
