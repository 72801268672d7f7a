# For type checkers and editors, which cannot follow the names that are loaded on demand.
from engine.civ import actions as actions
from engine.civ import cards as cards
from engine.civ.game import Civ as Civ
from engine.civ.kit.messages import DOMAINS as DOMAINS
from engine.civ.kit.messages import Event as Event
from engine.civ.kit.messages import Rules as Rules
from engine.civ.kit.messages import View as View
from engine.civ.kit.sampling import Sampler as Sampler
from engine.civ.kit.sampling import sample_game as sample_game
from engine.civ.kit.unseen import Contradiction as Contradiction

from .bases import SimultaneousGame as SimultaneousGame
from .bases import TurnGame as TurnGame
from .bot import run as run
from .comparison import compare as compare
from .decision import Decision as Decision
from .decision import ModelError as ModelError
from .drawing import Picture as Picture
from .local_games import play_game as play_game
from .local_games import playouts as playouts
from .narration import Narrator as Narrator
from .openspiel import openspiel_bot as openspiel_bot
from .rules import IllegalAction as IllegalAction
from .rules import score as score
from .single_agent import gym_env as gym_env
