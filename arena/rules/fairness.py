"""Finds a secret in a game that says that it has none.

With `perfect_information`, every draw of chance goes to the bots. So a draw must show at once:
if another outcome looks the same to a seat and changes the game later, that seat's bot can cheat.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from hegemon_kit.chance import Chance
from hegemon_kit.games import find_game, is_name
from hegemon_kit.rounds import RoundGame
from hegemon_kit.rules import GameError, IllegalAction, Json
from hegemon_kit.values import as_json

from .publishing import predates_public_files
from .watchdog import GameCode, GameCodeInAnyThread, watching

_A_GLANCE = 60  # moves
_DRAWS_TRIED = 12
_FAIR: set[str] = set()
ADVICE = (
    "The game says perfect_information = True, but chance decides something that the view does "
    "not show at once, such as the order of a deck. Every bot could read it. Draw each card only "
    "when it is turned up, or show it in the view. If it is meant to be secret, delete "
    "perfect_information, and set public_actions = True if the moves are open."
)


def require_fair(game: str, players: int, options: Json) -> None:
    """A quick look, once in each process. Raises GameError."""
    if is_name(game) or (case := repr((game, players, options))) in _FAIR:
        return
    if not predates_public_files(game) and has_hidden_chance(game, [players], options, _A_GLANCE):
        raise GameError(ADVICE)
    _FAIR.add(case)


def has_hidden_chance(game: str, sizes: Iterable[int], options: Json, moves: int = 500) -> bool:
    """An error in the game is left for real play, or `hegemon game check`, to name."""
    name = find_game(game).name
    with suppress(GameError), GameCodeInAnyThread(name), watching(name) as code:
        return any(hides_chance(game, players, options, code, moves) for players in sizes)
    return False


def hides_chance(
    game: str, players: int, options: Json, game_code: GameCode, moves: int, seed: int = 0
) -> bool:
    rules, random = find_game(game), Random(seed)
    if not (issubclass(rules, RoundGame) and rules.perfect_information):
        return False

    def course(chance: Chance, actions: list[Any]) -> Iterator[list[object]]:
        """What each seat is shown at each position. It adds to the actions as it needs them."""
        with game_code:
            played = rules(players, {"options": options}, chance)
        for made in range(moves):
            with game_code:
                shown = _shown(played)
            yield shown
            with game_code:
                if played.result:
                    return
                if made == len(actions):
                    actions.append(played.example(played.seat, random))
                try:
                    played.apply(actions[made])
                except IllegalAction:
                    return

    actions: list[Any] = []
    real, seen, draws = _ChanceByStep(seed), list[list[object]](), list[tuple[int, int]]()
    for shown in course(real, actions):
        draws += [(len(seen), number) for number in range(len(draws), len(real.made))]
        seen.append(shown)
    # Chance at the start is the usual fault, and must not be lost among a long game's draws.
    first = [draw for draw in draws if draw[0] == 0]
    for position, number in {*_some(first, random), *_some(draws, random)}:
        other = course(_ChanceByStep(seed, real.made[number]), actions[:])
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
