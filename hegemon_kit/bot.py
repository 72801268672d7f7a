"""A bot's side of the protocol."""

import json
import sys
from contextlib import redirect_stdout
from types import FrameType
from typing import Any

from .copies import error_after
from .decision import Choose, Decision, at_random
from .rounds import RoundGame
from .rules import Json

_MAX_CLAIM_BYTES = 32 * 1024  # an answer must fit in one line of the protocol


def run(choose: Choose) -> None:
    """Play one game over stdin and stdout. Whatever `choose` prints goes to the bot's log."""
    referee = sys.stdout
    with redirect_stdout(sys.stderr):
        for line in sys.stdin:
            message = json.loads(line)
            if message["type"] == "start":
                decision = _ExcusedDecision(message)
                print('{"ready":true}', file=referee, flush=True)
            elif message["type"] == "decide":
                decision.update(message)
                answer = {"id": message["id"], **decision.answer(choose)}
                print(json.dumps(answer), file=referee, flush=True)


class _ExcusedDecision(Decision):
    """Keeps a bot from being blamed for an error in the game's own code, met in a copy.

    The bot plays on, so it can gain nothing by claiming such an error.
    """

    def __init__(self, start: Json) -> None:
        super().__init__(start)
        self._excused: set[object] = set()
        self._claim: Json = {}
        """For the next answer: the events after which the referee can meet the error too."""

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
