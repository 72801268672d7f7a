"""A bot's copies of the game, made from its messages alone."""

from collections.abc import Sequence
from random import Random
from typing import Any

from .chance import CopiedChance
from .game import Game
from .rounds import RoundGame
from .rules import FORFEIT, IllegalAction, Json
from .traits import optional_module


class Model:
    """A bot's idea of one game. A game with secrets may bring one that guesses at them."""

    def sample(self, view: Json, events: Sequence[Json]) -> Game:
        """A whole game that agrees with the latest view, and with all the events so far."""
        raise NotImplementedError(
            "A game with secrets cannot be copied. For any other game, outside `hegemon`, set "
            "HEGEMON_GAME to its folder."
        )

    def known(self, view: Json, events: Sequence[Json]) -> Any:
        """What the seat is sure of among the secrets, if the game works that out."""
        return None


def has_copies(game: Game) -> bool:
    is_open = isinstance(game, RoundGame) and game._progress.is_open
    return is_open or "model" in game.optional_modules


def model_for(rules: type[Game], start: Json, random: Random) -> Model:
    """`start` is the protocol's message."""
    if own := optional_module(rules, "model"):
        guessing: Model = own.GuessingModel(start, random)
        return guessing
    if issubclass(rules, RoundGame) and rules.perfect_information:
        exact = ExactModel(rules, start, random)
        if has_copies(exact.game):  # an option can add secrets
            return exact
    return Model()


class ExactModel(Model):
    """Plays a game of perfect information along."""

    def __init__(self, rules: type[RoundGame], start: Json, random: Random) -> None:
        self._seat, self._followed = start["seat"], 0
        self._chance = CopiedChance(random, rules._chance_as_told(start))
        position = {"position": start["position"]} if "position" in start else {}
        self.game = rules(start["players"], {"options": start["rules"], **position}, self._chance)

    def sample(self, view: Json, events: Sequence[Json]) -> RoundGame:
        self.follow(events[self._followed :])
        game = self.game.copy()
        _move_first(game, self._seat)  # so that `legal` and `apply` start with the bot
        return game

    def follow(self, events: Sequence[Json]) -> None:
        for event in events:
            self._chance.tell(self.game._chance_as_told(event))
            if event["action"] == FORFEIT:
                self.game.forfeit(event["seat"])
            else:
                _move_first(self.game, event["seat"])
                self.game.apply(event["action"])
            self._followed += 1


def error_after(rules: type[RoundGame], start: Json, events: Sequence[Json]) -> Exception | None:
    """The error that the game's own code meets after these events, if they are legal."""
    try:
        model = ExactModel(rules, start, Random(0))
        model.follow(events)
        game = model.game.copy()
        game.current_scores()
        for seat in range(game.players):
            game.view(seat)
        for seat in game.to_move():
            game.example(seat, Random(0))
    except IllegalAction:
        return None
    except Exception as error:
        return error
    return None


def _move_first(game: RoundGame, first: int) -> None:
    if len(movers := game.to_move()) > 1:
        game._wait_for_seats(sorted(movers, key=lambda seat: seat != first))
