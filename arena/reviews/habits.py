"""One bot's mistakes over many games, summed by their kind."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from .judging import Review, ReviewedMove

Where = TypeVar("Where")
_EXAMPLES = 3


class Habit(NamedTuple, Generic[Where]):
    name: str
    times: int
    loss_per_game: float
    examples: list[tuple[Where, ReviewedMove]]
    """The costliest first."""


def costly_habits(played: Sequence[tuple[Where, Review, int]]) -> list[Habit[Where]]:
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
