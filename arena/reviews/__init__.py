"""Where a game was won and lost: each seat's chances, and what each move cost."""

from .habits import Habit, costly_habits
from .judging import NoReview, Review, ReviewedMove, require_judge, review

__all__ = [
    "Habit",
    "NoReview",
    "Review",
    "ReviewedMove",
    "costly_habits",
    "require_judge",
    "review",
]
