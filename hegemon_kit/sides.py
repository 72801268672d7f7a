"""Who plays with whom, and what a game is ranked by. One entry fills a side."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from .rules import GameError, Json, Result, rank, score
from .traits import Traits

RankedBy = Literal["wins", "score", "relative"]


class Shape(NamedTuple):
    sides: tuple[tuple[int, ...], ...]
    """The seats of each. With one side, the game is solo or cooperative."""
    ranked_by: RankedBy = "wins"
    lower_is_better: bool = False
    worst_score: float | None = None
    """What a failed game scores, if the game says."""

    @property
    def has_teams(self) -> bool:
        return any(len(seats) > 1 for seats in self.sides)

    def side_of(self, seat: int) -> int:
        return next(side for side, seats in enumerate(self.sides) if seat in seats)

    def side_scores(self, by_seat: Sequence[float]) -> list[float]:
        own = ([by_seat[seat] for seat in seats] for seats in self.sides)
        return [sum(scores) / len(scores) if scores[1:] else scores[0] for scores in own]

    def ranks(self, by_seat: Sequence[float], forfeited: Collection[int]) -> tuple[int, ...]:
        """For each seat, the rank of its side. A side forfeits with any of its seats."""
        strengths = [-one if self.lower_is_better else one for one in self.side_scores(by_seat)]
        by_side = rank(strengths, {self.side_of(seat) for seat in forfeited})
        return tuple(by_side[self.side_of(seat)] for seat in range(len(by_seat)))

    def is_ended_by(self, forfeited: Collection[int]) -> bool:
        in_play = len(self.sides) - len({self.side_of(seat) for seat in forfeited})
        return in_play < min(2, len(self.sides))

    def value(self, ranks: Sequence[int], scores: Sequence[float], seat: int) -> float:
        """What a seat plays for, with higher always better.

        That is the share of the other sides that it beat, or else its side's score.
        """
        if self.ranked_by == "wins":
            return score([ranks[seats[0]] for seats in self.sides], self.side_of(seat))
        own = self.side_scores(scores)[self.side_of(seat)]
        return -own if self.lower_is_better else own

    def reward(self, result: Result, seat: int) -> float:
        """For learning. It is `value`, but runs from -1 to 1 in a game that is ranked by wins."""
        value = self.value(result.ranks, result.details.get("scores", ()), seat)
        return 2 * value - 1 if self.ranked_by == "wins" else value

    def to_json(self) -> Json:
        """For `start` and for a result. Only teams need telling."""
        return {"sides": [list(seats) for seats in self.sides]} if self.has_teams else {}


def rivals(players: int) -> Shape:
    """Each seat for itself, ranked by wins."""
    return Shape(tuple((seat,) for seat in range(players)))


def shape_of(rules: type[Traits], players: int, options: Json | None = None) -> Shape:
    """Raises GameError if the game's declarations do not fit together, or InvalidSetup."""
    options = rules.all_options(options)
    declared = rules.seats_by_side(players, options)
    try:
        sides = tuple(tuple(sorted(seats)) for seats in declared)
        is_whole = all(sides) and sorted(sum(sides, ())) == list(range(players))
    except TypeError:
        is_whole = False
    if not is_whole:
        raise GameError(
            f"seats_by_side must name each of {players} seats once, as in [(0, 2), (1, 3)], "
            f"but it gave {declared!r:.100}."
        )
    ranked_by, worst = rules.ranking_in_force(players, options)
    ranked_by = ranked_by or ("wins" if len(sides) > 1 else "score")
    if ranked_by == "wins" and len(sides) > 1:
        return Shape(sides, "wins", bool(rules.lower_is_better))
    if ranked_by not in ("score", "relative"):
        allowed = '"wins", "score"' if len(sides) > 1 else 'with one side, "score"'
        raise GameError(f'ranked_by must be {allowed} or "relative", not {ranked_by!r}.')
    if worst is not None and type(worst) not in (int, float):
        raise GameError(f"worst_score must be a number, not {worst!r}.")
    return Shape(sides, ranked_by, bool(rules.lower_is_better), worst)  # type: ignore[arg-type]
