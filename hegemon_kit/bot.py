"""A bot's side of the protocol."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from random import Random
from typing import Any

from .game import Game, Json, Model
from .games import DEFAULT_GAME, find_game, is_name

RULES_FOLDER = os.path.join(os.path.dirname(__file__), "game_in_play")
"""In a sandbox, the platform puts the game's rules here if they give no secret away."""


class Decision:
    """What a bot knows when it must choose. One object serves a whole game."""

    view: Any
    legal: Any
    """A list of actions, or None if they are too many to list."""
    example: Any = None
    """Some legal action, where `legal` is None."""

    def __init__(self, start: Json, game: type[Game] | None = None) -> None:
        self.seat: int = start["seat"]
        self.players: int = start["players"]
        self.rules: Any = start["rules"]
        self.move_ms: float = start["clock"]["move_ms"]
        self.bank_ms: float = start["clock"]["bank_ms"]
        self.random = Random(start["bot_seed"])
        self.events: list[Any] = []
        """All that this seat has seen happen, from the first move on."""
        self._start, self._game = start, game
        self._model: Model | None = None

    def update(self, message: Json) -> None:
        """Take in a `decide` message."""
        self.view, self.legal, self.bank_ms = message["view"], message["legal"], message["bank_ms"]
        self.example = message.get("example")
        self.events += message["events"]

    @property
    def me(self) -> Any:
        """This seat's part of a view that lists "players"."""
        return self.view["players"][self.seat]

    @property
    def known(self) -> Any:
        """What this seat is sure of among the secrets, in a game whose model works that out."""
        return self._current_model().known(self.view, self.events)

    @property
    def state(self) -> Any:
        """In an OpenSpiel game of perfect information: a new copy of the `pyspiel.State`."""
        return self.sample().state

    def sample(self) -> Any:
        """A whole game to search: a copy if nothing is hidden, or else a new guess at it."""
        return self._current_model().sample(self.view, self.events)

    def _current_model(self) -> Model:
        if self._model is None:
            game = self._game or _rules_for(self._start.get("game", DEFAULT_GAME))
            self._model = game.model(self._start, self.random)
        return self._model


Choose = Callable[[Decision], Any]


def run(choose: Choose) -> None:
    """Play one game over stdin and stdout. Whatever `choose` prints goes to the bot's log."""
    referee = sys.stdout
    with redirect_stdout(sys.stderr):
        for line in sys.stdin:
            message = json.loads(line)
            if message["type"] == "start":
                decision = Decision(message)
                print('{"ready":true}', file=referee, flush=True)
            elif message["type"] == "decide":
                decision.update(message)
                answer = {"id": message["id"], "action": choose(decision)}
                print(json.dumps(answer), file=referee, flush=True)


def _rules_for(name: str) -> type[Game]:
    folder = RULES_FOLDER if os.path.isdir(RULES_FOLDER) else os.environ.get("HEGEMON_GAME")
    if folder is None and not is_name(name):
        raise NotImplementedError(
            f"There is no copy of {name} here. A game with secrets cannot be copied. For any other "
            "game, outside `hegemon`, set HEGEMON_GAME to its folder."
        )
    return find_game(folder or name)
