"""Everything that a Python bot needs, and the bases on which a game is written."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import engine as engine  # first, as it makes the old names of the rest work
from .bot import Choose, Decision, run
from .local_games import play_game
from .openspiel import openspiel_bot
from .rules import (
    DOMAINS,
    Civ,
    Contradiction,
    Domain,
    Event,
    IllegalAction,
    Picture,
    Player,
    Rules,
    Sampler,
    SimultaneousGame,
    TurnGame,
    View,
    actions,
    cards,
    sample_game,
    score,
)
from .simulation import playouts

if TYPE_CHECKING:
    from .comparison import compare as compare
    from .single_agent import gym_env as gym_env

# Loaded when first wanted: a bot must start quickly, and has no Gymnasium.
_FOR_AUTHORS = {"compare": ".comparison", "gym_env": ".single_agent"}

__all__ = [
    "DOMAINS",
    "Choose",
    "Civ",
    "Contradiction",
    "Decision",
    "Domain",
    "Event",
    "IllegalAction",
    "Picture",
    "Player",
    "Rules",
    "Sampler",
    "SimultaneousGame",
    "TurnGame",
    "View",
    "actions",
    "cards",
    "openspiel_bot",
    "play_game",
    "playouts",
    "run",
    "sample_game",
    "score",
]


def __getattr__(name: str) -> Any:
    if name not in _FOR_AUTHORS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_FOR_AUTHORS[name], __name__), name)
