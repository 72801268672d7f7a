"""What a bot knows when it must choose."""

import marshal
import os
import sys
from collections.abc import Callable
from functools import cache, cached_property
from random import Random
from typing import Any

from .copies import Model, model_for
from .game import Game
from .games import DEFAULT_GAME, find_game, is_name
from .rules import Json

_UNCOMPRESSED_BYTES = 32 * 2**20
RULES_FOLDER = os.path.join(os.path.dirname(__file__), "game_in_play")
"""In a sandbox, the platform puts the game's rules here if they give no secret away."""


class ModelError(Exception):
    """The model was not asked, or refused the prompt. The bot must still move."""


class Decision:
    """One object serves a whole game."""

    view: Any
    legal: Any
    """A list of actions, or None if they are too many to list."""
    example: Any = None
    """Some legal action, where `legal` is None."""

    def __init__(self, start: Json, game: type[Game] | None = None) -> None:
        self.seat: int = start["seat"]
        self.players: int = start["players"]
        self.sides: list[list[int]] = start.get("sides") or [[one] for one in range(self.players)]
        """The seats that play together."""
        self.rules: Any = start["rules"]
        self.move_ms: float = start["clock"]["move_ms"]
        self.bank_ms: float = start["clock"]["bank_ms"]
        self.random = Random(start["bot_seed"])
        self.tokens_left: int = start.get("tokens_left", 0)
        """Of this game's budget for `ask`."""
        self._unread_events: list[bytes] = []
        self._start, self._game = start, game

    def update(self, message: Json) -> None:
        """Take in a `decide` message."""
        self.view, self.legal, self.bank_ms = message["view"], message["legal"], message["bank_ms"]
        self.example = message.get("example")
        if self.legal is None and "events" not in vars(self):
            self._unread_events.append(_packed(message["events"], len(self._unread_events)))
        else:
            self.events += message["events"]

    @cached_property
    def events(self) -> list[Any]:
        """All that this seat has seen happen, from the first move on.

        Until a bot first looks, they stay packed: a big game's orders would fill its memory.
        """
        packed, self._unread_events = self._unread_events, []
        return [event for some in packed for event in _unpacked(some)]

    def ask(self, prompt: str | list[dict[str, str]]) -> str:
        """The reply of the bot's model to this text, or these messages. Raises ModelError."""
        raise ModelError(
            'This bot has no model. Write model = "NAME" at the top of its hegemon.toml, and play '
            "its folder with the `hegemon` command."
        )

    @property
    def parameters(self) -> Json:
        """By name. Outside `hegemon`, they come from the hegemon.toml above the file that asks."""
        told: Json | None = self._start.get("parameters")
        return told or _declared_parameters(os.path.abspath(sys._getframe(1).f_code.co_filename))

    @property
    def me(self) -> Any:
        """This seat's part of a view that lists "players"."""
        return self.view["players"][self.seat]

    @property
    def known(self) -> Any:
        """What this seat is sure of among the secrets, in a game whose model works that out."""
        return self._model.known(self.view, self.events)

    @property
    def state(self) -> Any:
        """In an OpenSpiel game of perfect information: a new copy of the `pyspiel.State`."""
        return self.sample().state

    @property
    def can_sample(self) -> bool:
        return type(self._model) is not Model

    def sample(self) -> Any:
        """A whole game to search: a copy if nothing is hidden, or else a new guess at it."""
        return self._model.sample(self.view, self.events)

    @cached_property
    def _model(self) -> Model:
        rules = self._game or _rules_for(self._start.get("game", DEFAULT_GAME))
        return model_for(rules, self._start, self.random) if rules else Model()


Choose = Callable[[Decision], Any]


def _packed(events: list[Any], earlier: int) -> bytes:
    """Compressed too, once a game has proved long and large."""
    if len(packed := marshal.dumps(events)) * earlier < _UNCOMPRESSED_BYTES:
        return b"m" + packed
    import zlib

    return b"z" + zlib.compress(packed, 1)


def _unpacked(packed: bytes) -> Any:
    if packed.startswith(b"m"):
        return marshal.loads(packed[1:])
    import zlib

    return marshal.loads(zlib.decompress(packed[1:]))


def at_random(decision: Decision) -> Any:
    return decision.random.choice(decision.legal or [decision.example])


@cache
def _declared_parameters(path: str) -> Json:
    if (folder := os.path.dirname(path)) == path:
        return {}
    if not os.path.isfile(settings := os.path.join(folder, "hegemon.toml")):
        return _declared_parameters(folder)
    import tomllib  # only now, as it would slow every bot's start

    with open(settings, encoding="utf-8-sig") as file:
        declared = tomllib.loads(file.read()).get("parameters", {})
    return {name: one["value"] if isinstance(one, dict) else one for name, one in declared.items()}


def _rules_for(name: str) -> type[Game] | None:
    """None for a game with secrets, whose rules a sandbox does not have."""
    if os.path.isdir(RULES_FOLDER):
        return find_game(RULES_FOLDER)
    if folder := os.environ.get("HEGEMON_GAME"):
        return find_game(folder)
    return find_game(name) if is_name(name) else None
