"""Short looks at a game. They need its real class, so they are called through `run_with`."""

import json
import time
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from hegemon_kit.chance import Chance
from hegemon_kit.copies import error_after
from hegemon_kit.game import Game
from hegemon_kit.openings import random_opening
from hegemon_kit.rounds import RoundGame
from hegemon_kit.rules import IllegalAction, InvalidSetup, Json
from hegemon_kit.values import as_json

_DRAWS_TRIED = 12
_MOVES_BEFORE_EXAMPLE = 12
_ACTIONS_IN_EXAMPLE = 10
HIDDEN_CHANCE = (
    "The game says perfect_information = True, but chance decides something that the view does "
    "not show at once, such as the order of a deck. Every bot could read it. Draw each card only "
    "when it is turned up, or show it in the view. If it is meant to be secret, delete "
    "perfect_information, and set public_actions = True if the moves are open."
)


def start_once(rules: type[Game], players: int, options: Json) -> None:
    game = rules(players, rules.new_setup(players, Random(0).shuffle, options))
    for seat in game.to_move():
        game.view(seat)
        game.legal_for(seat)


def example_picture(rules: type[Game]) -> str | None:
    picture = _example_position(rules).picture(None)
    return None if picture is None else str(picture)


def example_message(rules: type[Game]) -> str:
    position = _example_position(rules)
    legal = position.legal_for(position.seat)
    message = {"view": position.view(position.seat), "legal": legal and legal[:_ACTIONS_IN_EXAMPLE]}
    if legal is None:
        message["example"] = position.example(position.seat, Random(0))
    return json.dumps(message)


def _example_position(rules: type[Game]) -> Game:
    players, random = rules.table_sizes[0], Random(0)
    position = rules(players, rules.new_setup(players, random.shuffle))
    for _ in range(_MOVES_BEFORE_EXAMPLE):
        following = position.copy()
        following.apply(following.example(following.seat, random))
        if following.result is not None:
            break
        position = following
    return position


def draw_opening(rules: type[Game], players: int, setup: Json, length: int, seed: str) -> list[Any]:
    return random_opening(rules(players, setup), length, seed)


def false_opening(
    rules: type[Game], players: int, lines: list[tuple[Json, list[Any]]]
) -> tuple[int, str] | None:
    """The place of the first set-up and moves from which no game can go on, and why."""
    for place, (setup, moves) in enumerate(lines):
        try:
            game, is_whole = rules(players, setup), True
            for action in moves:
                is_whole = len(game.to_move()) == 1
                game.apply(action)
        except (IllegalAction, InvalidSetup) as error:
            return place, f"it cannot be played with these rules and options, as {error}"
        if game.result or not is_whole:
            return place, "it ends the game" if game.result else "it stops within a round"
    return None


def repeat_error(rules: type[Game], start: Json, events: list[Json]) -> None:
    """Raises what a bot's copy of the game meets after these events, if they are legal."""
    can_copy = issubclass(rules, RoundGame) and rules.perfect_information
    if can_copy and (error := error_after(rules, start, events)):  # type: ignore[arg-type]
        raise error


def hides_chance(
    rules: type[Game], players: int, options: Json, moves: int, seconds: float, seed: int = 0
) -> bool:
    """Finds a secret in a game that says that it has none, if it can in about that time.

    With `perfect_information`, every draw of chance goes to the bots. So a draw must show at once:
    if another outcome looks the same to a seat and changes the game later, its bot can cheat.
    """
    if not (issubclass(rules, RoundGame) and rules.perfect_information):
        return False
    random, started = Random(seed), time.monotonic()

    def course(chance: Chance, actions: list[Any], share: float) -> Iterator[list[object]]:
        """What each seat is shown at each position. It adds to the actions as it needs them."""
        if time.monotonic() > started + seconds:
            return
        played = rules(players, {"options": options}, chance)
        for made in range(moves):
            yield _shown(played)
            if played.result or time.monotonic() > started + share * seconds:
                return
            if made == len(actions):
                actions.append(played.example(played.seat, random))
            try:
                played.apply(actions[made])
            except IllegalAction:
                return

    actions: list[Any] = []
    real, seen, draws = _ChanceByStep(seed), list[list[object]](), list[tuple[int, int]]()
    for shown in course(real, actions, 0.2):
        draws += [(len(seen), number) for number in range(len(draws), len(real.made))]
        seen.append(shown)
    # Chance at the start is the usual fault, and must not be lost among a long game's draws.
    first = [draw for draw in draws if draw[0] == 0]
    for position, number in dict.fromkeys([*_some(first, random), *_some(draws, random)]):
        other = course(_ChanceByStep(seed, real.made[number]), actions[:], 1)
        for at, (one, two) in enumerate(zip(seen, other, strict=False)):
            if at == position and all(a != b for a, b in zip(one, two, strict=True)):
                break
            if one != two and at >= position:
                return True
    return False


def _some(draws: Sequence[tuple[int, int]], random: Random) -> list[tuple[int, int]]:
    return random.sample(draws, min(len(draws), _DRAWS_TRIED))


def _shown(game: RoundGame) -> list[object]:
    public = game.result or [(seat, game.legal_for(seat)) for seat in game.to_move()]
    return [as_json([game.view(seat), public]) for seat in range(game.players)]


class _ChanceByStep(Chance):
    """Each step has draws of its own, so that changing one draw leaves later steps alone."""

    def __init__(self, seed: int, changed: tuple[int, int] | None = None) -> None:
        super().__init__(b"")
        self._first_seed, self._changed, self._step = seed, changed, 0
        self.made: list[tuple[int, int]] = []

    def unlock(self) -> None:
        super().unlock()
        self._step, self.count = self._step + 1, 0
        self._seed = b"%d %d" % (self._first_seed, self._step)

    def _draw(self, bound: int) -> int:
        self.made.append(draw := (self._step, self.count))
        return (super()._draw(bound) + (draw == self._changed) * (bound // 2)) % bound
