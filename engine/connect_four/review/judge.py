"""Connect four's judge for reviews: house:minimax, looking further ahead than it does in play."""

from math import exp

from hegemon_kit import Decision
from hegemon_kit.rules import Json

from ..bots.minimax import BOTTOM, COLUMNS, WIN, discs_of, value, winning_cells

_DEPTH, _DEPTH_LATE, _LATE_DISCS = 8, 12, 22
_POINTS_FOR_ODDS = 12


class Judge:
    def __init__(self, players: int) -> None:
        """It needs no memory."""

    def assess(self, decision: Decision, action: int) -> Json:
        mine, theirs = discs_of(decision)
        filled = mine | theirs
        depth = _DEPTH if filled.bit_count() < _LATE_DISCS else _DEPTH_LATE

        def worth(column: int, to_beat: int) -> int:
            cell = (filled + BOTTOM) & COLUMNS[column]
            if cell & winning_cells(mine, filled):
                return WIN + depth
            return -value(theirs, mine | cell, depth - 1, -2 * WIN, -to_beat)

        best, most = action, (played := worth(action, -2 * WIN))
        for column in COLUMNS:
            if (
                column != action
                and column in decision.legal
                and (found := worth(column, most)) > most
            ):
                best, most = column, found

        def moves_to_win(points: int) -> str:
            moves = (WIN + depth - abs(points)) // 2 + 1
            return "at once" if moves == 1 else f"in {moves} moves, against any defence"

        habit, reason = (
            "Falls behind in threats",
            "The better move leads to more threats, or more of the middle.",
        )
        if most >= WIN:
            habit, reason = "Misses a sure win", f"The better move wins {moves_to_win(most)}."
        elif played <= -WIN:
            habit, reason = (
                "Lets an opponent win",
                f"The opponent can then win {moves_to_win(played)}.",
            )
        chance = _expected(played)
        return {
            "best": best,
            "loss": _expected(most) - chance,
            "chances": [chance, 1 - chance] if decision.seat == 0 else [1 - chance, chance],
            "reason": reason,
            "habit": habit,
        }


def _expected(points: int) -> float:
    return float(points > 0) if abs(points) >= WIN else 1 / (1 + exp(-points / _POINTS_FOR_ODDS))
