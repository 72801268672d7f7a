"""Each of these plays a trial again, looks for one kind of fault, and raises GameError on it."""

import time
from collections.abc import Callable
from inspect import getattr_static, isfunction
from math import inf
from random import Random
from typing import Any
from xml.etree import ElementTree

from arena.games.examinations import HIDDEN_CHANCE, hides_chance
from arena.games.inside import FOLDER
from arena.games.watchdog import HANG_SECONDS, GameCode, watching
from hegemon_kit.copies import Model, has_copies, model_for
from hegemon_kit.game import Game
from hegemon_kit.games import is_name
from hegemon_kit.playthrough import Playthrough
from hegemon_kit.rules import GameError, IllegalAction, Json
from hegemon_kit.values import as_json

from .trial import Case, OutOfTime, Trial, choice_of, digest, parts_of, to_json, view_of

_MOVES_IN_A_COPY = 10
_JUNK_PER_POSITION = 40
_JUNK: tuple[Any, ...] = (
    *(None, True, False, 0, 1, -1, 0.5, 1.0, 99, 1e308, 10**400),
    *("", "x", "0", "-1", "²", "forfeit"),
    *([], [None], [[]], [0, 0], ["x", "x"], [{}], {}, {"x": None}, {"0": []}),
)
_SVG = "{http://www.w3.org/2000/svg}svg"


def same_game_twice(trial: Trial) -> None:
    again, made = Trial(trial.rules, trial.case, trial.code), 0
    trial.place = "when it was played a second time"
    again.play(most_rounds=len(trial.rounds) - 1)
    for first, second in zip(trial.rounds, again.rounds, strict=False):
        trial.place = f"at move {made}"
        if first.position != second.position:
            raise GameError(
                "The same deal and moves gave a different game. Take all chance from self.random, "
                "not from the `random` module or the time. Keep all state on self, and create it "
                "in `start`."
            )
        if first.moves != second.moves:
            raise GameError("`example` must take its chance from its own argument `random`.")
        made += len(first.moves)


def views(trial: Trial) -> None:
    def inspect(game: Game) -> None:
        for seat in range(game.players):
            view_of(game, seat)
        to_json(game.current_scores(), "the scores")

    trial.follow("`view` changes the game. It must only read the state.", inspect)


def words_and_habits(trial: Trial) -> None:
    def inspect(game: Game) -> None:
        if isfunction(getattr_static(game, "action_in_words")):
            raise GameError(
                "`action_in_words` is called with no game. Write @staticmethod above it, and "
                "give it no `self`."
            )
        for action in as_json(game.legal() or ()):
            if not isinstance(text := game.action_in_words(action), str):
                raise GameError(f"action_in_words({action!r}) must give text, not {text!r}.")
        for seat in range(game.players) if game.result else ():
            to_json(game.habits(seat), "`habits`")

    trial.follow("`action_in_words` changes the game. It must only read the state.", inspect)


def copies(trial: Trial) -> None:
    cause = (
        "a copy shares state with its game. Keep all state on self, not in the class, the module "
        "or a lambda. If you wrote `copy`, copy every list and dict in it."
    )
    random = Random(trial.case.seed)

    def inspect(game: Game) -> None:
        twin = game.copy()
        if digest(twin) != digest(game):
            raise GameError(
                "a copy differs from its game. `copy` must keep all of the state, and `actions` "
                "must only read it."
            )
        _play_on(twin, random, _MOVES_IN_A_COPY)

    trial.follow(cause, inspect)


def forfeits(trial: Trial) -> None:
    random = Random(trial.case.seed)

    def inspect(game: Game) -> None:
        if game.result is None:
            trial.place += f", after seat {game.seat} forfeits"
            twin = game.copy()
            twin.forfeit(game.seat)
            _play_on(twin, random, game.players)

    trial.follow("a forfeit in a copy changes the game. Keep all state on self.", inspect)


def default_actions(trial: Trial) -> None:
    def inspect(game: Game) -> None:
        for seat in game.to_move():
            Playthrough(game.copy()).play_default(seat, "timeout")

    if trial.rules.default_action is not None:
        trial.follow("`default_action` changes the game. It must only read the state.", inspect)


def junk_actions(trial: Trial) -> None:
    """A bot may send any JSON. Whatever `check` lets through, the game must be able to play."""
    random = Random(trial.case.seed)

    def inspect(game: Game) -> None:
        if game.result is not None or game.legal_for(game.seat) is not None:
            return
        place = trial.place
        for _ in range(_JUNK_PER_POSITION):
            trial.mind_the_time()
            action = _spoiled(as_json(game.example(game.seat, random)), random)
            trial.place = f"{place}, when a bot sends {to_json(action, 'junk').decode():.300}"
            try:
                game.accept(game.seat, action)
            except IllegalAction:
                continue
            twin = game.copy()
            twin.apply(action)
            _play_on(twin, random, len(game.to_move()) - 1)

    trial.follow("`check` or `example` changes the game. They must only read the state.", inspect)


def pictures(trial: Trial) -> None:
    def inspect(game: Game) -> None:
        for seat in (None, *range(game.players)):
            if (picture := game.picture(seat)) is not None:
                trial.picture_bytes.append(len(str(picture)))
                check_svg(str(picture), f"picture({seat})")

    trial.follow("`picture` changes the game. It must only read the state.", inspect)


def copies_for_bots(trial: Trial) -> None:
    models: dict[int, Model] = {}
    first = trial.start()
    with trial.code:
        for seat in range(first.players) if has_copies(first) else ():
            start = as_json(Playthrough(first).greeting(seat))
            models[seat] = model_for(type(first), start, Random(trial.case.seed))

    def inspect(game: Game) -> None:
        for seat in game.to_move():
            sample = models[seat].sample(view_of(game, seat), as_json(game.events(seat)))
            if choice_of(sample, seat) != choice_of(game, seat):
                raise GameError(
                    f"the copy that seat {seat} gets from `decision.sample()` differs from "
                    "the game. The state must follow from the options, self.random and the moves."
                )

    if models:
        trial.follow("a bot's copy shares state with the game. Keep all state on self.", inspect)


def hidden_chance(trial: Trial) -> None:
    game, options, players, seed = trial.case
    if is_name(game):
        return
    trial.place, moves = "in what its bots are told", len(trial.moves)
    seconds = min(trial.deadline - time.monotonic(), HANG_SECONDS / 2)
    with trial.code:
        hides = hides_chance(trial.rules, players, options, moves, seconds, seed)
    if hides:
        raise GameError(HIDDEN_CHANCE)
    trial.mind_the_time()


class Examined:
    """A trial in the sandbox. Each method gives its fault, if any, and where the trial is."""

    def __init__(self, rules: type[Game], case: list[Any]) -> None:
        self._trial = Trial(rules, Case(*case), GameCode(rules.name))

    def state(self) -> None:
        """There is none before it is played."""

    def play(self, seconds: float | None, to_follow: bool, most_rounds: int | None) -> Json:
        told = self._tried(seconds, lambda trial: trial.play(to_follow, most_rounds or inf))
        trial = self._trial
        rounds = trial.rounds if to_follow else [("", [(0, 0)] * len(trial.moves))]
        setup, result = getattr(trial, "setup", {}), trial.result
        return told | {"rounds": rounds, "setup": setup, "result": result}

    def inspect(self, seconds: float | None, name: str) -> Json:
        return self._tried(seconds, globals()[name])

    def _tried(self, seconds: float | None, work: Callable[[Trial], None]) -> Json:
        trial, told = self._trial, Json()
        trial.deadline = inf if seconds is None else time.monotonic() + seconds
        try:
            with watching(trial.code):
                work(trial)
        except GameError as error:
            told["fault"] = str(error).replace(trial.rules.folder or "", FOLDER)
        except OutOfTime:
            told["is_late"] = True
        sizes = {"message_bytes": trial.message_bytes, "picture_bytes": trial.picture_bytes}
        trial.message_bytes, trial.picture_bytes = [], []
        return told | sizes | {"place": trial.place}


def _play_on(game: Game, random: Random, moves: int) -> None:
    for _ in range(moves):
        if game.result is None:
            is_out = game.seat in game.forfeited
            game.apply(game.stand_in_action() if is_out else game.example(game.seat, random))


def _spoiled(action: Any, random: Random) -> Any:
    """The action, with one part of it replaced, renamed, repeated or left out."""
    path, part = random.choice(list(parts_of(action)))
    junk = as_json(random.choice(_JUNK))
    if not path:
        return junk
    parent = action
    for key in path[:-1]:
        parent = parent[key]
    way = random.randrange(6)
    if way == 0:
        del parent[path[-1]]
    elif way == 1 and isinstance(parent, list):
        parent.append(part)
    elif way == 1:
        parent[str(junk)] = part
    else:
        parent[path[-1]] = junk
    return action


def check_svg(text: str, call: str, other_way: str = "be a Picture, or ") -> None:
    try:
        tag = ElementTree.fromstring(text).tag
    except ElementTree.ParseError as error:
        raise GameError(f"{call} is not valid SVG: {error}. It begins: {text:.80}") from None
    if tag != _SVG:
        raise GameError(
            f'{call} must {other_way}begin with <svg xmlns="http://www.w3.org/2000/svg".'
        )
