"""What the seat to move may do, in the protocol's fixed order."""

from itertools import compress

from . import draft
from .actions import (
    ATTACKS,
    DEMOCRACIES,
    EFFECTS,
    EMBARGOES,
    INQUISITIONS,
    INSPIRATIONS,
    STEPS,
    Effect,
)
from .cards import (
    AGES,
    CULTURE,
    DOMAINS,
    ECONOMY,
    MILITARY,
    NO_CARDS,
    POLITICS,
    RELIGION,
    SCIENCE,
    TABLES,
    Thresholds,
)
from .position import Position


def _effects_by_cards(table: Thresholds, domain: int) -> list[tuple[Effect, ...]]:
    """The domain's permanent effects that each number of its cards reaches."""
    own = tuple(effect for effect in EFFECTS if effect.domain == domain)
    return [own[: table.level(cards)] for cards in range(sum(age[domain] for age in AGES) + 1)]


_EFFECTS_BY_CARDS = {
    players: [_effects_by_cards(table, domain) for domain in DOMAINS]
    for players, table in TABLES.items()
}


def legal_actions(game: Position) -> tuple[str, ...]:
    seat = game.seat
    if game.pending:
        step = game.pending[0]
        if step == "play":
            hand = game.hands[seat] if game.embargoes[seat] == NO_CARDS else _playable(game)
            return (*compress(STEPS[step], hand),) or ("pass",)
        if game.draft and step in draft.STEPS:
            return (*compress(draft.STEPS[step], game.draft.source(step, seat)),)
        return (*compress(STEPS[step], _source(game, step)),)
    if game.result is not None:
        return ()

    area = _unembargoed(game.areas[seat], game.embargoes[seat])
    actions = ["end"]
    for effect in _reached(game, area):
        if effect.domain not in game.used_permanent and _can_complete(game, effect):
            actions.append(effect.name)
    if area[CULTURE] and CULTURE not in game.used_permanent:
        _add_inspirations(game, actions)
    _add_discard_effects(game, area, actions)
    return tuple(actions)


def _unembargoed(pile: list[int], embargoes: tuple[int, ...]) -> list[int]:
    if embargoes == NO_CARDS:
        return pile
    open_pile = pile.copy()
    for domain in compress(DOMAINS, embargoes):
        open_pile[domain] = 0
    return open_pile


def _playable(game: Position) -> list[int]:
    return _unembargoed(game.hands[game.seat], game.embargoes[game.seat])


def _source(game: Position, step: str) -> list[int]:
    if step == "take":
        return game.discard
    return game.areas[game.seat] if step in ("scrap", "recall") else game.hands[game.seat]


def _reached(game: Position, area: list[int]) -> tuple[Effect, ...]:
    """The permanent effects whose level `area` has."""
    military, religion, economy, science, _, politics = area
    effects = _EFFECTS_BY_CARDS[game.players]
    return (
        effects[MILITARY][military]
        + effects[RELIGION][religion]
        + effects[ECONOMY][economy]
        + effects[SCIENCE][science]
        + effects[POLITICS][politics]
    )


def _can_complete(game: Position, effect: Effect) -> bool:
    if effect.domain == RELIGION:
        return True
    if effect.domain == MILITARY:
        return sum(game.hands[game.seat]) >= effect.level
    if effect.domain == POLITICS:
        return sum(game.discard) >= effect.level
    return sum(game.areas[game.seat]) >= effect.level and sum(_playable(game)) >= effect.level


def _add_inspirations(game: Position, actions: list[str]) -> None:
    culture = game.areas[game.seat][CULTURE]
    best = None
    for seat in game.opponents[game.seat]:
        if game.areas[seat][CULTURE] >= culture:
            return
        model = _unembargoed(game.areas[seat], game.embargoes[seat])
        best = model if best is None else list(map(max, best, model))
    assert best is not None
    for effect in _reached(game, best):
        if _can_complete(game, effect):
            actions.append(INSPIRATIONS[effect.name])


def _add_discard_effects(game: Position, area: list[int], actions: list[str]) -> None:
    used = game.used_discard
    opponents = game.opponents[game.seat]
    if area[MILITARY] and MILITARY not in used:
        after_paying = game.areas[game.seat].copy()
        after_paying[MILITARY] -= 1
        actions += compress(ATTACKS, after_paying)
    if area[RELIGION] and RELIGION not in used:
        for seat in opponents:
            actions.append(INQUISITIONS[seat])
    if area[ECONOMY] and ECONOMY not in used:
        for seat in opponents:
            actions += EMBARGOES[seat]
    if area[SCIENCE] and SCIENCE not in used:
        actions.append("discovery")
    if area[POLITICS] and POLITICS not in used:
        for seat in opponents:
            actions += DEMOCRACIES[seat]
