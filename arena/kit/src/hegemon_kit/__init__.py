"""Everything that a Python bot needs to play CIV."""

from .bot import Choose, Decision, play_game, run
from .messages import DOMAINS, Domain, Event, Player, Rules, View
from .rules import Civ, IllegalAction, actions, cards, score
from .sampling import Sampler, sample_game
from .unseen import Contradiction

__all__ = [
    "DOMAINS",
    "Choose",
    "Civ",
    "Contradiction",
    "Decision",
    "Domain",
    "Event",
    "IllegalAction",
    "Player",
    "Rules",
    "Sampler",
    "View",
    "actions",
    "cards",
    "play_game",
    "run",
    "sample_game",
    "score",
]
