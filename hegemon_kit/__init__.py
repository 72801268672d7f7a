"""Everything that a Python bot needs, and the bases on which a game is written."""

from importlib import import_module
from typing import Any

from .bot import run
from .decision import Decision, ModelError
from .games import bundled_module
from .rules import IllegalAction, score

__all__ = ["Decision", "IllegalAction", "ModelError", "run", "score"]

# The rest is loaded when it is first wanted, as a bot must start quickly. Each name has its module.
_OWN = {
    "Narrator": "narration",
    "Picture": "drawing",
    "SimultaneousGame": "bases",
    "TurnGame": "bases",
    "compare": "comparison",
    "gym_env": "single_agent",
    "openspiel_bot": "openspiel",
    "play_game": "local_games",
    "playouts": "local_games",
}
_CIVS = {
    "Civ": "game",
    "Contradiction": "kit.unseen",
    **dict.fromkeys(("Sampler", "sample_game"), "kit.sampling"),
    **dict.fromkeys(("DOMAINS", "Event", "Rules", "View"), "kit.messages"),
}


def __getattr__(name: str) -> Any:
    if name in _OWN:
        found = getattr(import_module(f".{_OWN[name]}", __name__), name)
    elif name in ("actions", "cards"):
        found = bundled_module(f"civ.{name}")
    elif name in _CIVS:
        found = getattr(bundled_module(f"civ.{_CIVS[name]}"), name)
    else:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = found
    return found
