"""Every action's name and meaning, in tables, so that play never builds or parses a string."""

from typing import NamedTuple

from .cards import DOMAINS, ECONOMY, MILITARY, NAMES, POLITICS, RELIGION, SCIENCE, TABLES

SEATS = range(max(TABLES))


class Effect(NamedTuple):
    """A permanent effect."""

    name: str
    domain: int
    level: int
    steps: tuple[str, ...] = ()
    hand_limit: int = 0


EFFECTS = (
    Effect("assassination", MILITARY, 1, ("discard",)),
    Effect("purge", MILITARY, 2, ("discard", "discard")),
    Effect("holy_book", RELIGION, 1, hand_limit=5),
    Effect("divine_right", RELIGION, 2, hand_limit=7),
    Effect("development", ECONOMY, 1, ("scrap", "play")),
    Effect("monopoly", ECONOMY, 2, ("scrap", "scrap", "play", "play")),
    Effect("experiment", SCIENCE, 1, ("recall", "play")),
    Effect("research", SCIENCE, 2, ("recall", "recall", "play", "play")),
    Effect("oligarchy", POLITICS, 1, ("take",)),
    Effect("republic", POLITICS, 2, ("take", "take")),
)
DISCOVERY_DRAW = 5


class Action(NamedTuple):
    """An action's name taken apart. `verb` is its first word, or "permanent" for a bare effect."""

    verb: str
    domain: int = -1
    target: int = -1
    effect: Effect | None = None


ACTIONS: dict[str, Action] = {verb: Action(verb) for verb in ("end", "pass", "discovery")}
"""Every action of every table size, by name."""
ACTIONS.update({effect.name: Action("permanent", effect=effect) for effect in EFFECTS})


def _declare(name: str, action: Action) -> str:
    ACTIONS[name] = action
    return name


def _by_domain(verb: str, target: int = -1) -> tuple[str, ...]:
    prefix = verb if target < 0 else f"{verb} {target}"
    return tuple(
        _declare(f"{prefix} {NAMES[domain]}", Action(verb, domain, target)) for domain in DOMAINS
    )


STEPS = {verb: _by_domain(verb) for verb in ("play", "discard", "scrap", "recall", "take", "give")}
INSPIRATIONS = {
    effect.name: _declare(f"inspiration {effect.name}", Action("inspiration", effect=effect))
    for effect in EFFECTS
}
ATTACKS = _by_domain("attack")
INQUISITIONS = tuple(
    _declare(f"inquisition {seat}", Action("inquisition", target=seat)) for seat in SEATS
)
EMBARGOES = tuple(_by_domain("embargo", seat) for seat in SEATS)
DEMOCRACIES = tuple(_by_domain("democracy", seat) for seat in SEATS)
