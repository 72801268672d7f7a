"""The engine's names, imported so that both type checkers and Python can find them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.actions import as_json, as_text
    from engine.bases import RulesGame, SimultaneousGame, TurnGame
    from engine.civ import Civ, actions, cards
    from engine.civ.kit.messages import DOMAINS, Domain, Event, Player, Rules, View
    from engine.civ.kit.sampling import Sampler, sample_game
    from engine.civ.kit.unseen import Contradiction
    from engine.drawing import Picture
    from engine.game import Game, GameError, IllegalAction, Json, Model, score
    from engine.games import DEFAULT_GAME, GAMES, find_game, is_name
else:
    from .engine.actions import as_json, as_text
    from .engine.bases import RulesGame, SimultaneousGame, TurnGame
    from .engine.civ import Civ, actions, cards
    from .engine.civ.kit.messages import DOMAINS, Domain, Event, Player, Rules, View
    from .engine.civ.kit.sampling import Sampler, sample_game
    from .engine.civ.kit.unseen import Contradiction
    from .engine.drawing import Picture
    from .engine.game import Game, GameError, IllegalAction, Json, Model, score
    from .engine.games import DEFAULT_GAME, GAMES, find_game, is_name

__all__ = [
    "DEFAULT_GAME",
    "DOMAINS",
    "GAMES",
    "Civ",
    "Contradiction",
    "Domain",
    "Event",
    "Game",
    "GameError",
    "IllegalAction",
    "Json",
    "Model",
    "Picture",
    "Player",
    "Rules",
    "RulesGame",
    "Sampler",
    "SimultaneousGame",
    "TurnGame",
    "View",
    "actions",
    "as_json",
    "as_text",
    "cards",
    "find_game",
    "is_name",
    "sample_game",
    "score",
]
