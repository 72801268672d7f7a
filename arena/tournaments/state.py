"""Where a tournament stands, which follows from its plan, secret and results."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from arena.results import Scoring
from arena.text import counted

from . import swiss
from .cross_table import ScoreTable
from .draw import Draw, Results
from .knockout import EXTRA_DEALS, Bracket, draw_brackets
from .plan import MAX_GAMES, Disqualification, Format, InvalidPlan, Plan, tables_in_a_round
from .round_robin import draw_cases, draw_round_robin
from .schedule import schedule
from .standings import Standing, case_standings, knockout_standings, league_standings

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
                (draw_round_robin if plan.layout.slots > 1 else draw_cases)(self)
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
        if self.plan.layout.slots == 1:
            return case_standings(self)
        if self.plan.format == Format.SWISS:
            return league_standings(self, swiss.TIE_BREAKS)
        if self.plan.ranked_by != "wins":
            return league_standings(self, (ScoreTable.head_to_head,))
        return league_standings(self, (ScoreTable.head_to_head, ScoreTable.sonneborn_berger))


def estimate_games(plan: Plan) -> int:
    """Ignores extra deals and disqualifications. Raises InvalidPlan if the games are too many."""
    entries, layout = len(plan.entries), plan.layout
    match plan.format:
        case Format.ROUND_ROBIN if layout.slots == 1:
            tables = entries + plan.pairs * entries * (entries - 1) // 2
        case Format.ROUND_ROBIN:
            tables = sum(1 for _ in schedule(entries, layout.slots))
        case Format.SWISS:
            tables = swiss.swiss_rounds(plan) * tables_in_a_round(entries, layout.slots)
        case Format.KNOCKOUT:
            tables = entries - 1
    games = tables * plan.deals * layout.games
    if games > MAX_GAMES:
        raise InvalidPlan(
            f"That makes {games:,} games, and the limit is {MAX_GAMES:,}. "
            "Choose fewer deals, or a format with fewer tables."
        )
    return games


def in_words(plan: Plan) -> str:
    """Its format."""
    return (
        plan.format if plan.layout.slots > 1 else f"the same {counted(plan.deals, 'case')} for each"
    )


def tie_breaks(plan: Plan) -> tuple[str, ...]:
    """What decides the ranks, in order, as sentences to publish before play."""
    if plan.ranked_by == "wins":
        return _TIE_BREAKS[plan.format]
    failures = Scoring(plan.shape).rule
    figure = "score" + " (lower is better)" * plan.lower_is_better
    if plan.ranked_by == "relative":
        figure = "score as a share of the best score on the same deal"
    if plan.layout.slots == 1:
        mean = (
            f"Score: the mean, over the same {counted(plan.deals, 'case')}, of an entry's {figure}."
        )
        return f"{mean} {failures}", _SHARED
    if plan.format == Format.KNOCKOUT:
        first = f"In each tie, the better mean {figure} goes through. {failures}"
        return first, *_TIE_BREAKS[plan.format][1:]
    mean = f"Score: an entry's mean {figure} against each opponent, averaged over its opponents"
    if plan.is_duplicate:
        failures = f"A deal's luck, as other tables show it, is taken off. {failures}"
    if plan.format == Format.SWISS:
        mean += ", and corrected for who they were" * (plan.ranked_by == "score")
        return f"{mean}. {failures}", *_TIE_BREAKS[plan.format][1:]
    return f"{mean}. {failures}", _HEAD_TO_HEAD, _SHARED
