"""OpenSpiel's games, as `openspiel:NAME`.

OpenSpiel is an optional library. Only `catalogue`, `adapter` and `probe` import it, so a replay can
be shown without it.
"""

from hegemon_kit.extras import how_to_install
from hegemon_kit.game import Game
from hegemon_kit.rules import GameError

from .traits import PREFIX

INSTALL = how_to_install("openspiel")


def find(name: str) -> type[Game]:
    """It runs no code but OpenSpiel's, so `name` may come from a replay. Raises GameError."""
    try:
        from .catalogue import game_named
    except ImportError as error:
        raise GameError(f"{name} needs OpenSpiel ({error}). {INSTALL}") from None
    return game_named(name.removeprefix(PREFIX))


def playable() -> dict[str, type[Game]]:
    """By full name. There are none if OpenSpiel is not installed."""
    try:
        from .catalogue import playable_names
    except ImportError:
        return {}
    return {PREFIX + name: find(name) for name in playable_names()}
