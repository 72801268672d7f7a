"""A bot's side of the protocol."""

import json
import sys
from _thread import allocate_lock  # `threading` would slow every bot's start
from contextlib import redirect_stdout
from types import FrameType
from typing import Any

from .copies import error_after
from .decision import Choose, Decision, ModelError, at_random
from .rounds import RoundGame
from .rules import Json

_MAX_CLAIM_BYTES = 32 * 1024  # an answer must fit in one line of the protocol
_MAX_PROMPT_BYTES = 1_000_000


def run(choose: Choose) -> None:
    """Play one game over stdin and stdout. Whatever `choose` prints goes to the bot's log."""
    referee = _Referee()
    with redirect_stdout(sys.stderr):
        while message := referee.next_message():
            if message["type"] == "start":
                decision = _ExcusedDecision(message, referee)
                referee.send({"ready": True})
            elif message["type"] == "decide":
                decision.update(message)
                referee.send({"id": message["id"], **decision.answer(choose)})


class _Referee:
    def __init__(self) -> None:
        self._input, self._output = iter(sys.stdin), sys.stdout
        self._early: list[Json] = []
        """Questions that came while the bot, late with an answer, was asking its model."""
        self._one_at_a_time = allocate_lock()

    def next_message(self) -> Json:
        """Empty at the end of the input."""
        return self._early.pop(0) if self._early else self._read()

    def send(self, message: Json) -> None:
        print(json.dumps(message, separators=(",", ":")), file=self._output, flush=True)

    def ask(self, prompt: object) -> Json:
        if len(json.dumps(prompt)) > _MAX_PROMPT_BYTES:
            return {"error": "This prompt is longer than the limit of 1 MB."}
        with self._one_at_a_time:
            self.send({"ask": prompt})
            while (message := self._read()) and message["type"] != "reply":
                self._early.append(message)
        return message or {"error": "The game is over."}

    def _read(self) -> Json:
        message: Json = json.loads(next(self._input, "{}"))
        return message


class _ExcusedDecision(Decision):
    """Keeps a bot from being blamed for an error in the game's own code, met in a copy.

    The bot plays on, so it can gain nothing by claiming such an error.
    """

    def __init__(self, start: Json, referee: _Referee) -> None:
        super().__init__(start)
        self._referee = referee
        self._excused: set[object] = set()
        self._claim: Json = {}
        """For the next answer: the events after which the referee can meet the error too."""

    def ask(self, prompt: str | list[dict[str, str]]) -> str:
        if "model" not in self._start:
            return super().ask(prompt)
        reply = self._referee.ask(prompt)
        self.tokens_left = reply.get("tokens_left", self.tokens_left)
        if "error" in reply:
            raise ModelError(reply["error"])
        return str(reply["text"])

    def sample(self) -> Any:
        if isinstance(game := super().sample(), RoundGame) and game.folder:
            game._progress.excuse = self._is_the_games_error
        return game

    def answer(self, choose: Choose) -> Json:
        try:
            action = choose(self)
        except Exception as error:
            if not self._came_from_the_game(error):
                raise
            action = at_random(self)
        claim, self._claim = self._claim, {}
        return {"action": action, **claim}

    def _came_from_the_game(self, error: Exception) -> bool:
        for frame, _ in _frames(error):
            if frame.f_code is Decision.sample.__code__:
                return self._fails_to_copy(error)
            if isinstance(game := frame.f_locals.get("self"), RoundGame):
                return self._is_the_games_error(game, error)
        return False

    def _fails_to_copy(self, error: Exception) -> bool:
        fresh = Decision(self._start)
        fresh.view, fresh.events = self.view, self.events
        try:
            if fresh.can_sample:
                fresh.sample()
        except Exception:
            self._report(error, self.events)
            return True
        return False

    def _is_the_games_error(self, game: RoundGame, error: Exception) -> bool:
        """It is, if the same moves fail on a fresh game, which the bot cannot have changed."""
        events = game.account(0)
        if _place(error) not in self._excused:
            if type(error_after(type(game), self._start, events)) is not type(error):
                return False
            self._report(error, events)
        return True

    def _report(self, error: Exception, events: list[Json]) -> None:
        from traceback import print_exception  # only now, as it would slow every bot's start

        if _place(error) not in self._excused:
            self._excused.add(_place(error))
            print("The game's own code failed in a copy. This bot is not at fault, and plays on.")
            print_exception(error, limit=-3)
            if len(json.dumps(events)) < _MAX_CLAIM_BYTES:
                self._claim = {"game_error": events.copy()}


def _frames(error: Exception) -> list[tuple[FrameType, int]]:
    from traceback import walk_tb

    return list(walk_tb(error.__traceback__))


def _place(error: Exception) -> object:
    frame, line = _frames(error)[-1]
    return type(error), frame.f_code, line
