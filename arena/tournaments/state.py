"""Where a tournament stands, which follows from its plan, secret and results."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from . import swiss
from .cross_table import ScoreTable
from .draw import Draw, Results
from .knockout import EXTRA_DEALS, Bracket, draw_brackets
from .plan import MAX_GAMES, Disqualification, Format, InvalidPlan, Plan
from .round_robin import draw_round_robin, schedule
from .standings import Standing, knockout_standings, league_standings

_SCORE = (
    "Score: the share of its games that an entry won against each opponent, a draw counting half, "
    "averaged over its opponents. Byes, house bots that fill seats and disqualified entries do "
    "not count."
)
_HEAD_TO_HEAD = "Head to head: the score among the tied entries alone, if they have all met."
_SHARED = "Entries that are still level share the rank."
_TIE_BREAKS = {
    Format.ROUND_ROBIN: (
        _SCORE,
        _HEAD_TO_HEAD,
        "Sonneborn-Berger: the score with each opponent weighted by that opponent's own score.",
        _SHARED,
    ),
    Format.SWISS: (_SCORE, "Buchholz: the mean score of the opponents.", _HEAD_TO_HEAD, _SHARED),
    Format.KNOCKOUT: (
        "The entry that wins more of a tie's games goes through, a draw counting half.",
        f"If they are level, up to {EXTRA_DEALS} extra deals are played, until one leads.",
        "If they are still level, the better seed goes through.",
        "Entries that go out in the same round share the rank.",
    ),
}


class TournamentState(Draw):
    """Making one costs more with every match, so go on with `add`.

    It is over when no match is `awaited`. Those may be played in any order, or all at once. A
    disqualification can take one off that list, but a new state still takes its result.
    """

    def __init__(
        self,
        plan: Plan,
        secret: bytes,
        results: Results,
        disqualifications: Sequence[Disqualification] = (),
    ) -> None:
        estimate_games(plan)
        super().__init__(plan, secret, results, tuple(disqualifications))
        self._steps: Iterator[Bracket | None] = iter(())
        match plan.format:
            case Format.ROUND_ROBIN:
                draw_round_robin(self)
                self.rounds = 1
            case Format.SWISS:
                self._steps = swiss.draw_rounds(self)
                self.rounds = swiss.swiss_rounds(plan)
            case Format.KNOCKOUT:
                self._steps = draw_brackets(self)
                self.rounds = (len(plan.entries) - 1).bit_length()
        self._draw_on()

    def add(self, results: Results) -> None:
        super().add(results)
        self._draw_on()
        vars(self).pop("standings", None)

    def _draw_on(self) -> None:
        bracket = next(self._steps, None)
        self.bracket = bracket or []
        """Empty unless it is a knockout."""

    @cached_property
    def standings(self) -> list[Standing]:
        """The table so far, best first."""
        if self.bracket:
            return knockout_standings(self, self.bracket)
        if self.plan.format == Format.SWISS:
            return league_standings(self, swiss.TIE_BREAKS)
        return league_standings(self, (ScoreTable.head_to_head, ScoreTable.sonneborn_berger))


def estimate_games(plan: Plan) -> int:
    """Ignores extra deals and disqualifications. Raises InvalidPlan if the games are too many."""
    entries, layout = len(plan.entries), plan.layout
    match plan.format:
        case Format.ROUND_ROBIN:
            tables = sum(1 for _ in schedule(entries, layout.slots))
        case Format.SWISS:
            tables = swiss.swiss_rounds(plan) * swiss.tables_in_a_round(entries, layout.slots)
        case Format.KNOCKOUT:
            tables = entries - 1
    games = tables * plan.deals * layout.games
    if games > MAX_GAMES:
        raise InvalidPlan(
            f"That makes {games:,} games, and the limit is {MAX_GAMES:,}. "
            "Choose fewer deals, or a format with fewer tables."
        )
    return games


def tie_breaks(plan: Plan) -> tuple[str, ...]:
    """What decides the ranks, in order, as sentences to publish before play."""
    return _TIE_BREAKS[plan.format]
