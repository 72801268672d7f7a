"""Gymnasium's environments as solo games, named `gymnasium:ID`. The library is optional."""

from hegemon_kit.extras import how_to_install
from hegemon_kit.game import Game
from hegemon_kit.rules import GameError

_LISTED = ("CartPole", "Acrobot", "MountainCar", "Pendulum", "Taxi", "FrozenLake", "CliffWalking")


def find(name: str) -> type[Game]:
    """Only an ID that is registered already, so `name` may come from a replay. Raises GameError."""
    try:
        from .environments import game_named
    except ImportError as error:
        cure = how_to_install("gymnasium")
        raise GameError(f"gymnasium:{name} needs Gymnasium ({error}). {cure}") from None
    return game_named(name)


def playable() -> dict[str, type[Game]]:
    """Those that need no further library. There are none if Gymnasium is not installed."""
    try:
        from .environments import newest_ids
    except ImportError:
        return {}
    games = (find(name) for name in newest_ids() if name.startswith(_LISTED))
    return {game.name: game for game in games}
