"""Games in this process, between functions and house bots, with no sandbox and no clock."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from random import Random, getrandbits
from types import CodeType
from typing import Any

from .decision import Choose, Decision, at_random
from .game import Game
from .games import DEFAULT_GAME, find_game
from .openings import random_opening
from .playthrough import Playthrough
from .rounds import RoundGame
from .rules import IllegalAction, Json
from .search import by_tree_search
from .traits import optional_module
from .values import as_json

Bot = Choose | str
"""A function, or "house:NAME"."""
NamedGame = str | os.PathLike[str] | type[Game]
_HOUSE = "house:"


def play_game(
    bots: Sequence[Bot],
    seed: int | None = None,
    game: NamedGame = DEFAULT_GAME,
    options: Json | None = None,
    openings: int = 0,
) -> Any:
    """Play `choose` functions or house bots against each other, and return the finished game.

    They are told what the protocol would tell them, but their clock never runs.
    `openings` is a number of random first moves.
    """
    random, rules = Random(seed), rules_of(game)
    local = LocalGame(played := deal(rules, len(bots), random, options), bots, random)
    if openings:
        for action in random_opening(played, openings, str(random.getrandbits(64))):
            local.playthrough.answer(local.playthrough.waiting()[0], action)
    local.play_on()
    return played


def playouts(game: Game, n: int, seed: int | None = None, policy: str = "random") -> list[float]:
    """Each seat's mean score over n games from this position: 1 for a win, a share for a tie.

    A game that is ranked by score gives the mean of its side's scores instead.
    Every seat plays by `policy`. The game that is passed in stays as it is.
    """
    native = optional_module(type(game), "native")
    policies = native.POLICIES if native else ("random",)
    if policy not in policies:
        raise ValueError(f"policy must be {' or '.join(map(repr, policies))}, not {policy!r}")
    if not 1 <= n < 2**31:
        raise ValueError(f"n must be from 1 to {2**31 - 1}, not {n}")
    seed = getrandbits(64) if seed is None else int(seed)
    if native:
        scores: list[float] | None = native.playouts(game, int(n), seed, policy)
        if scores is not None:
            return scores
        _say_that_it_is_slow()
    return playouts_in_python(game, n, Random(seed), policy)


def playouts_in_python(game: Game, n: int, random: Random, policy: str) -> list[float]:
    totals, shape = [0.0] * game.players, game.contest_shape
    for _ in range(n):
        copy = game.imagined(random)
        if policy != "random":
            LocalGame(copy, [f"house:{policy}"] * game.players, random).play_on()
        while copy.result is None:
            copy.apply(copy.example(copy.seat, random))
        winners = [seats for seats in shape.sides if copy.result.ranks[seats[0]] == 1]
        if shape.ranked_by == "wins":
            by_side = [(seats in winners) / len(winners) for seats in shape.sides]
        else:
            by_side = shape.side_scores(copy.result.details["scores"])
        totals = [total + by_side[shape.side_of(seat)] for seat, total in enumerate(totals)]
    return [total / n for total in totals]


@cache
def _say_that_it_is_slow() -> None:
    message = "there is no compiled model, so playouts run in Python, which is far slower"
    print(f"hegemon_kit: {message}. It takes a C compiler beside Hegemon.", file=sys.stderr)


def rules_of(game: NamedGame) -> type[Game]:
    return game if isinstance(game, type) else find_game(os.fspath(game))


def deal(rules: type[Game], players: int, random: Random, options: Json | None) -> Game:
    return rules(players, rules.new_setup(players, random.shuffle, options))


class LocalGame:
    """A game and its bots. A seat whose bot is None is played by the caller."""

    def __init__(self, game: Game, bots: Sequence[Bot | None], random: Random) -> None:
        seats = range(game.players)
        self.playthrough = Playthrough(game, [random.getrandbits(31) for _ in seats])
        self._bots = [_house_bot(bot, type(game)) if isinstance(bot, str) else bot for bot in bots]
        # Such a game's views may hold its own lists, which a bot must not be able to change.
        self._as_sent = as_json if isinstance(game, RoundGame) else _with_list_of_actions
        greetings = (as_json(self.playthrough.greeting(seat)) for seat in seats)
        self._decisions = [Decision(greeting, type(game)) for greeting in greetings]

    def play_on(self) -> None:
        """Until the game is over, or the caller must move."""
        playthrough, game = self.playthrough, self.playthrough.game
        playthrough.make_complete_rounds()
        while (seats := playthrough.waiting()) and (bot := self._bots[seat := seats[0]]):
            decision = self._decisions[seat]
            if bot is at_random:  # it reads no message, so none is made
                action = game.example(seat, decision.random)
            else:
                decision.update(self._as_sent(playthrough.question(seat)))
                action = bot(decision)
            if (refusal := playthrough.answer(seat, action)) is None:
                continue
            if type(game).default_action is None:
                raise IllegalAction(f"{action!r} is not legal: {refusal}")
            playthrough.play_default(seat, "illegal")


def _with_list_of_actions(question: Json) -> Json:
    question["legal"] = list(question["legal"])
    return question


def _house_bot(name: str, rules: type[Game]) -> Choose:
    """Its file is run again for each game, so that it remembers nothing."""
    built_in: dict[str, Choose] = {f"{_HOUSE}random": at_random}
    if rules.perfect_information:
        built_in[f"{_HOUSE}mcts"] = by_tree_search
    if name not in (own := _own_bots(rules)):
        if name in built_in:
            return built_in[name]
        choices = ", ".join(built_in | own)
        raise ValueError(f"A bot here is a function or one of {choices}, but not {name!r}.")
    code = _compiled(own[name])
    names: dict[str, Any] = {"__name__": "house_bot", "__file__": code.co_filename}
    search_path, sys.path = sys.path, [os.path.dirname(code.co_filename), *sys.path]
    try:
        exec(code, names)
    finally:
        sys.path = search_path
    choose: Choose | None = names.get("choose")
    if choose is None:
        raise ValueError(f"{name} has no function `choose`, so only `hegemon play` can run it.")
    return choose


@cache
def _own_bots(rules: type[Game]) -> dict[str, str]:
    """The files of those that are in Python, by name."""
    files = {}
    folder = os.path.join(rules.folder or "", "bots")
    for entry in sorted(os.listdir(folder)) if rules.folder and os.path.isdir(folder) else ():
        path = entry if entry.endswith(".py") else f"{entry}/main.py"
        files[entry.removesuffix(".py")] = os.path.join(folder, path)
    return {_HOUSE + bot: path for bot, path in files.items() if os.path.isfile(path)}


@cache
def _compiled(path: str) -> CodeType:
    with open(path, "rb") as source:
        return compile(source.read(), path, "exec")
