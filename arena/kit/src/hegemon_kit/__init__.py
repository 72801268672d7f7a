"""Everything that a Python bot needs, and the bases on which a game is written."""

from .bot import Choose, Decision, play_game, run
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
    "run",
    "sample_game",
    "score",
]
