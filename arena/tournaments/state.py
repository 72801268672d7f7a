"""Where a tournament stands, which follows from its plan, secret and results."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from . import swiss
from .cross_table import CrossTable
from .draw import Draw
from .knockout import EXTRA_DEALS, Bracket, draw_brackets
from .match import Fingerprints, Match, Results
from .plan import MAX_GAMES, Disqualification, Format, InvalidPlan, Plan
from .round_robin import draw_round_robin, schedule
from .scores import ScoreTable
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


class State:
    round: int
    """The round under way, or the last. A round robin is all one round."""
    rounds: int
    matches: dict[int, Match]
    """All that are drawn so far, by number."""
    awaited: dict[int, Match]
    """The pending matches, by number."""
    byes: dict[int, list[int]]
    """Who sits out, by round."""
    meetings: CrossTable
    bracket: Bracket
    """Empty unless it is a knockout."""

    def __init__(self, draw: Draw) -> None:
        self._draw = draw
        self.matches, self.awaited = draw.matches, draw.awaited
        self.byes, self.meetings = draw.byes, draw.totals.meetings
        self._steps: Iterator[Bracket | None] = iter(())
        match draw.plan.format:
            case Format.ROUND_ROBIN:
                draw_round_robin(draw)
                self.rounds = 1
            case Format.SWISS:
                self._steps = swiss.draw_rounds(draw)
                self.rounds = swiss.swiss_rounds(draw.plan)
            case Format.KNOCKOUT:
                self._steps = draw_brackets(draw)
                self.rounds = (len(draw.plan.entries) - 1).bit_length()
        self._draw_on()

    @property
    def pending(self) -> list[Match]:
        """What to play now, in any order or all at once. Empty only when the tournament is over.

        A disqualification can take a match off this list. `assess` still takes its result.
        """
        return self._draw.pending

    def add(self, results: Results, fingerprints: Fingerprints | None = None) -> None:
        """Take in results of pending matches, at a cost that earlier matches do not raise.

        It then stands as `assess` would give it for all the results.
        """
        self._draw.add(results, fingerprints or {})
        self._draw_on()
        vars(self).pop("standings", None)

    def _draw_on(self) -> None:
        bracket = next(self._steps, None)
        self.bracket = bracket or []
        self.round = self._draw.round

    @cached_property
    def standings(self) -> list[Standing]:
        """The table so far, best first."""
        if self.bracket:
            return knockout_standings(self._draw, self.bracket)
        if self._draw.plan.format == Format.SWISS:
            return league_standings(self._draw, swiss.TIE_BREAKS)
        return league_standings(self._draw, (ScoreTable.head_to_head, ScoreTable.sonneborn_berger))


def assess(
    plan: Plan,
    secret: bytes,
    results: Results,
    disqualifications: Sequence[Disqualification] = (),
    fingerprints: Fingerprints | None = None,
) -> State:
    """A pure function. Its cost grows with the matches, so go on with `State.add`.

    `fingerprints` change only the intervals and the close places.
    """
    estimate_games(plan)
    return State(Draw(plan, secret, results, tuple(disqualifications), fingerprints))


def estimate_games(plan: Plan) -> int:
    """Ignores extra deals and disqualifications. Raises InvalidPlan if the games are too many."""
    entries = len(plan.entries)
    match plan.format:
        case Format.ROUND_ROBIN:
            tables = sum(1 for _ in schedule(entries, plan.players))
        case Format.SWISS:
            tables = swiss.swiss_rounds(plan) * swiss.tables_in_a_round(entries, plan.players)
        case Format.KNOCKOUT:
            tables = entries - 1
    games = tables * plan.deals * plan.players
    if games > MAX_GAMES:
        raise InvalidPlan(
            f"That makes {games:,} games, and the limit is {MAX_GAMES:,}. "
            "Choose fewer deals, or a format with fewer tables."
        )
    return games


def tie_breaks(plan: Plan) -> tuple[str, ...]:
    """What decides the ranks, in order, as sentences to publish before play."""
    return _TIE_BREAKS[plan.format]
