"""Random first moves, which stand in for the deal in a game that has no chance.

Tournament archives are verified by drawing their openings again, so `random_opening` must give the
same moves in every release.
"""

from random import Random
from typing import Any

from .chance import Chance
from .game import Game
from .refereed import RefereedGame
from .rounds import RoundGame
from .rules import Json
from .sides import shape_of
from .statistics import pairs_deals
from .values import as_json

_MOVES_A_SEAT = 2
_TRIES = 8  # at each length
_DEPTHS = (2, 4)
_MOVES_SEARCHED = 300
_GAMES_PROBED, _MOVES_PROBED = 5, 100


def obstacle(rules: type[Game], players: int, options: Json) -> str:
    """Why this game can have no openings. Empty if it can."""
    if issubclass(rules, RefereedGame):
        return "its rules are in a referee program"
    for seed in range(_GAMES_PROBED):
        random = Random(seed)
        game = rules(players, rules.new_setup(players, random.shuffle, options))
        if not (isinstance(game, RoundGame) and game._progress.is_open and pairs_deals(rules)):
            return "it has secrets, or its matches do not repeat a deal"
        if not game.result and game.legal() is None:
            return "it does not list its actions"
        for _ in range(_MOVES_PROBED):
            if legal := game.legal():
                game.apply(random.choice(legal))
        if game.has_used_chance():
            return "its own chance already makes each deal different"
    return ""


def usual_length(rules: type[Game], players: int, options: Json) -> int:
    """With no rivals, an opening would change the task, so it is played only if asked for."""
    has_rivals = len(shape_of(rules, players, options).sides) > 1
    return _MOVES_A_SEAT * players if has_rivals and not obstacle(rules, players, options) else 0


def random_opening(start: Game, length: int, seed: str) -> list[Any]:
    """Whole rounds, after which a short search finds no forced win. Shorter if it must be."""
    chance = Chance(seed.encode())
    while length:
        for _ in range(_TRIES):
            game, moves, is_whole = start.copy(), list[Any](), True
            while (len(moves) < length or not is_whole) and (legal := game.legal()):
                is_whole = len(game.to_move()) == 1
                moves.append(as_json(legal[chance.randrange(len(legal))]))
                game.apply(moves[-1])
            if is_whole and not _is_decided(game):
                return moves
        length = length * 3 // 4
    return []


def _is_decided(game: Game) -> bool:
    moves_left, sides = _MOVES_SEARCHED, game.contest_shape.sides

    def wins(side: tuple[int, ...], position: Game, depth: int) -> bool:
        nonlocal moves_left
        if position.result:
            return tuple(s for s, rank in enumerate(position.result.ranks) if rank == 1) == side
        if not depth or not (legal := position.legal()):
            return False
        is_own_move = position.seat in side
        for action in legal:
            if (moves_left := moves_left - 1) < 0:
                return False
            (following := position.copy()).apply(action)
            if wins(side, following, depth - 1) == is_own_move:
                return is_own_move
        return not is_own_move

    rivals = [tuple(sorted(side)) for side in sides if sides[1:]]
    return bool(game.result) or any(wins(side, game, depth) for depth in _DEPTHS for side in rivals)
