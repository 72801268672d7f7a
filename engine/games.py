"""The games that ladders and replays can name."""

from .civ import Civ
from .game import Game

GAMES: dict[str, type[Game]] = {Civ.name: Civ}
DEFAULT_GAME = Civ.name
