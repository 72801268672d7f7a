"""Takes a judge through a replay. It is shown each move as the mover's bot was, and no more."""

import runpy
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from arena import cores
from arena.replays.replay import Replay
from arena.rules.watchdog import GameCode
from hegemon_kit import Decision
from hegemon_kit.copies import has_copies
from hegemon_kit.game import Game
from hegemon_kit.playthrough import Clock, Move
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rules import FORFEIT, Json
from hegemon_kit.values import as_json, find, is_same

from .search import SearchJudge

JUDGE_FILE = "review/judge.py"
_AS_IN_ANY_GAME = {"bot_seed": 0, "clock": Clock().to_json()}
COSTLY = 0.05
"""A smaller loss may be only the judge's own error."""


class NoReview(Exception):
    """Its text says why, for the person who asked."""


class MoveJudge(Protocol):
    def assess(self, decision: Decision, action: Any) -> Json | None:
        """Has "best" and "loss", and maybe "chances", "advice" and "habit". See docs/reviews.md."""


class ReviewedMove(NamedTuple):
    move: int
    seat: int
    action: Any
    best: Any
    loss: float
    """In expected score, from 0 to 1."""
    advice: str = ""
    """The better move in words."""
    habit: str = ""
    """The kind of mistake."""


class GameReview(NamedTuple):
    moves: list[ReviewedMove]
    chances: list[list[float]]
    """Each seat's chance of winning, at the start and after each move. Empty if not known."""

    def costliest(self, seat: int) -> list[ReviewedMove]:
        costly = [move for move in self.moves if move.seat == seat and move.loss >= COSTLY]
        return sorted(costly, key=lambda move: -move.loss)

    def total_loss(self, seat: int) -> float:
        return sum(move.loss for move in self.moves if move.seat == seat)

    def to_json(self) -> Json:
        return {"moves": [move._asdict() for move in self.moves], "chances": self.chances}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls([ReviewedMove(**move) for move in data["moves"]], data["chances"])


def has_own_judge(rules: type[Game]) -> bool:
    return rules.folder is not None and Path(rules.folder, JUDGE_FILE).is_file()


@cache
def require_judge(rules: type[Game]) -> Callable[[int], MoveJudge]:
    """What makes a judge for a number of players. Raises NoReview or GameError."""
    if issubclass(rules, RefereedGame):
        raise NoReview(f"{rules.title} has no review: only its referee program knows its rules.")
    if has_own_judge(rules):
        with GameCode(rules.name):
            own: Callable[[int], MoveJudge] = runpy.run_path(f"{rules.folder}/{JUDGE_FILE}")[
                "Judge"
            ]
        return own
    if rules.perfect_information:
        return SearchJudge
    raise NoReview(f"{rules.title} has no review: it has secrets, and no judge of its own.")


def review(
    replay: Replay, seats: Collection[int] | None = None, judge: MoveJudge | None = None
) -> GameReview:
    """Of a replay that verifies. The chances mean something only if all seats are judged.

    Raises NoReview or GameError.
    """
    players, moves = len(replay.players), []
    judge, game_code = judge or require_judge(replay.rules)(players), GameCode(replay.game)
    if isinstance(judge, SearchJudge) and not has_copies(replay.start()):
        raise NoReview(
            "This game has no review: its options give it secrets, or its rules are not here."
        )
    chances = [[1 / players] * players] if has_own_judge(replay.rules) else []
    decisions: dict[int, Decision] = {}
    for playthrough, move in replay.walk():
        if not isinstance(move, Move):
            continue
        cores.share()
        game, seat, found = playthrough.game, move.seat, None
        if seat not in game.forfeited and (seats is None or seat in seats):
            with game_code:
                if seat not in decisions:
                    start = playthrough.greeting(seat) | _AS_IN_ANY_GAME
                    decisions[seat] = Decision(as_json(start), type(game))
                decisions[seat].update(as_json(playthrough.question(seat) | {"bank_ms": 0}))
                if found := judge.assess(decisions[seat], move.action):
                    number = len(playthrough.moves)
                    moves.append(_reviewed(number, game, decisions[seat], move.action, found))
        if found and "chances" not in found:
            chances = []
        if chances:
            chances.append(_among_those_in_play(found["chances"] if found else chances[-1], game))
    if chances and replay.result["reason"] != FORFEIT:  # which comes after the last move
        chances[-1] = _shares([float(rank == 1) for rank in replay.result["ranks"]])
    return GameReview(moves, chances)


def _reviewed(
    number: int, game: Game, decision: Decision, action: Any, found: Json
) -> ReviewedMove:
    best, loss = as_json(found["best"]), round(min(1.0, found["loss"]), 3)
    if loss <= 0 or is_same(best, action):
        return ReviewedMove(number, decision.seat, action, action, 0.0)
    offered = decision.legal or [best]
    labels = game.narrator([""] * game.players).labels(decision.view, offered)
    advice = found.get("advice") or labels[find(best, offered) or 0]
    habit = found.get("habit") or "Other mistakes"
    return ReviewedMove(number, decision.seat, action, best, loss, advice, habit)


def _among_those_in_play(chances: list[float], game: Game) -> list[float]:
    return _shares(
        [(one + 1e-9) * (seat not in game.forfeited) for seat, one in enumerate(chances)]
    )


def _shares(weights: list[float]) -> list[float]:
    return [round(weight / sum(weights), 3) for weight in weights]


Where = TypeVar("Where")
_EXAMPLES = 3


class Habit(NamedTuple, Generic[Where]):
    name: str
    times: int
    loss_per_game: float
    examples: list[tuple[Where, ReviewedMove]]
    """The costliest first."""


def costly_habits(played: Sequence[tuple[Where, GameReview, int]]) -> list[Habit[Where]]:
    """Takes each game with its review and the bot's seat. The costliest habit comes first."""
    mistakes = defaultdict(list)
    for where, review, seat in played:
        for move in review.costliest(seat):
            mistakes[move.habit].append((where, move))
    habits = [
        Habit(
            name,
            len(found),
            sum(move.loss for _, move in found) / len(played),
            sorted(found, key=lambda example: -example[1].loss)[:_EXAMPLES],
        )
        for name, found in mistakes.items()
    ]
    return sorted(habits, key=lambda habit: -habit.loss_per_game)
