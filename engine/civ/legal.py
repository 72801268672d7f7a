"""What the seat to move may do, in the protocol's fixed order."""

from itertools import compress
from typing import TYPE_CHECKING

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
from .cards import CULTURE, ECONOMY, MILITARY, NO_CARDS, POLITICS, RELIGION, SCIENCE

if TYPE_CHECKING:
    from .state import Civ


def legal_actions(game: "Civ") -> tuple[str, ...]:
    if game.result is not None:
        return ()
    if game.pending:
        return _steps(game, game.pending[0])

    area = _unembargoed(game.areas[game.seat], game.embargoes[game.seat])
    actions = ["end"]
    if max(area) >= game.table.level1:
        actions += [
            effect.name
            for effect in _reached(game, area)
            if effect.domain not in game.used_permanent
        ]
    if area[CULTURE] and CULTURE not in game.used_permanent:
        actions += _inspirations(game)
    _add_discard_effects(game, area, actions)
    return tuple(actions)


def _unembargoed(pile: list[int], embargoes: tuple[int, ...]) -> list[int]:
    if embargoes == NO_CARDS:
        return pile
    return [0 if embargo else cards for cards, embargo in zip(pile, embargoes, strict=True)]


def _playable(game: "Civ") -> list[int]:
    return _unembargoed(game.hands[game.seat], game.embargoes[game.seat])


def _steps(game: "Civ", step: str) -> tuple[str, ...]:
    if step == "play":
        return tuple(compress(STEPS[step], _playable(game))) or ("pass",)
    if step == "take":
        source = game.discard
    elif step in ("scrap", "recall"):
        source = game.areas[game.seat]
    else:
        source = game.hands[game.seat]
    return tuple(compress(STEPS[step], source))


def _reached(game: "Civ", area: list[int]) -> list[Effect]:
    """The permanent effects whose level `area` has, and whose steps the mover can all do."""
    thresholds = (0, game.table.level1, game.table.level2)
    return [
        effect
        for effect in EFFECTS
        if area[effect.domain] >= thresholds[effect.level] and _can_complete(game, effect)
    ]


def _can_complete(game: "Civ", effect: Effect) -> bool:
    if effect.domain == RELIGION:
        return True
    if effect.domain == MILITARY:
        return sum(game.hands[game.seat]) >= effect.level
    if effect.domain == POLITICS:
        return sum(game.discard) >= effect.level
    return sum(game.areas[game.seat]) >= effect.level and sum(_playable(game)) >= effect.level


def _inspirations(game: "Civ") -> list[str]:
    culture = game.areas[game.seat][CULTURE]
    opponents = game.opponents[game.seat]
    for seat in opponents:
        if game.areas[seat][CULTURE] >= culture:
            return []
    models = [_unembargoed(game.areas[seat], game.embargoes[seat]) for seat in opponents]
    best = list(map(max, NO_CARDS, *models))
    return [INSPIRATIONS[effect.name] for effect in _reached(game, best)]


def _add_discard_effects(game: "Civ", area: list[int], actions: list[str]) -> None:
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
