"""All that a visitor may learn of how one version has played on one ladder."""

from dataclasses import dataclass

from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Bot
from hegemon.ladders.models import Entry, Ladder, Rating
from hegemon.matches.models import Seat
from hegemon.queries.standings_search import strongest
from hegemon.rankings.tallies import Tallies

from .cases import WorstCases, worst_cases
from .comparisons import Contrast
from .findings import Finding, findings
from .history import Chart, chart_of, points_of
from .opponents import Opponents, opponents_of

_LEADERS = 3
_OPPONENTS = 12
_FORFEITS = 5


@dataclass(frozen=True)
class PlayFigures:
    comparison: Contrast
    leaders: list[Rating]
    opponents: Opponents
    findings: list[Finding]
    forfeits: list[Seat]
    """The latest few."""
    defaulted: Seat | None
    """The latest for which a default action was played."""
    cases: WorstCases | None


@dataclass(frozen=True)
class VersionAnalysis:
    entry: Entry
    numbers: list[int]
    """Of all the bot's versions that have been on this ladder, the newest first."""
    other_numbers: list[int]
    """Of the rest, which have no figures here."""
    is_frozen: bool
    rating: Rating | None
    chart: Chart | None
    play: PlayFigures | None
    """None before its first game, and where it would tell what a freeze hides."""


def ladders_of(visitor: Visitor, bot: Bot) -> list[Ladder]:
    """Those that it is on, then those that it has left."""
    entries = Entry.objects.filter(version__bot=bot)
    active = set(
        entries.filter(active=True, ladder__retired=False).values_list("ladder", flat=True)
    )
    ladders = access.ladders(visitor).filter(pk__in=entries.values("ladder"))
    return sorted(ladders, key=lambda ladder: (ladder.pk not in active, not ladder.is_open))


def analyse(
    visitor: Visitor, bot: Bot, ladder: Ladder, number: int | None, *, all_opponents: bool = False
) -> VersionAnalysis:
    """Of the version with this number if it has been on the ladder, else of the one that plays."""
    entries = ladder.entries.filter(version__bot=bot).select_related("version__bot")
    numbers = list(entries.order_by("-version__number").values_list("version__number", flat=True))
    chosen = entries.filter(version__number=number) if number in numbers else entries
    entry = chosen.latest("active", "id")

    is_frozen = access.is_frozen(visitor, ladder)
    listed = access.standings(visitor, ladder).filter(entry__version__bot=bot).first()
    rating = listed if listed and listed.entry_id == entry.pk else None
    if rating is None and not is_frozen:
        rating = entry.ratings.filter(frozen=False).first()
    until = ladder.contest.freezes if ladder.contest and is_frozen else None
    # Authors may list their own games during a freeze, so sums of those tell them nothing new.
    play = None
    if entry.games and (not is_frozen or access.owns(visitor, bot)):
        leaders = [] if is_frozen else _leaders(visitor, entry, listed)
        play = _play(visitor, entry, leaders, all_opponents)
    return VersionAnalysis(
        entry,
        numbers,
        sorted(set(bot.versions.values_list("number", flat=True)) - set(numbers), reverse=True),
        is_frozen,
        rating,
        chart_of(points_of(bot, ladder, listed, until), ladder.scale),
        play,
    )


def _leaders(visitor: Visitor, entry: Entry, own: Rating | None) -> list[Rating]:
    """The best other bots. Any that it already beats would only blur the example."""
    table = access.standings(visitor, entry.ladder).filter(games__gt=0)
    best = strongest(
        entry.ladder, table.exclude(entry__version__bot=entry.version.bot_id), _LEADERS
    )
    return [leader for leader in best if own is None or leader.strength > own.strength] or best


def _play(
    visitor: Visitor, entry: Entry, leaders: list[Rating], all_opponents: bool
) -> PlayFigures:
    theirs = Entry.objects.filter(pk__in=[leader.entry_id for leader in leaders])
    example = Tallies.blend(list(theirs.values_list("tallies", flat=True)))
    comparison = Contrast(entry.ladder, Tallies(entry.tallies), example)
    opponents = opponents_of(entry, None if all_opponents else _OPPONENTS)
    has_cases = leaders and not entry.ladder.has_rivals
    return PlayFigures(
        comparison,
        leaders,
        opponents,
        findings(comparison, opponents.listed),
        _latest_forfeits(visitor, entry),
        _latest_defaulted(visitor, entry) if comparison.own.under("default") else None,
        worst_cases(entry, access.standings(visitor, entry.ladder)) if has_cases else None,
    )


def _latest_defaulted(visitor: Visitor, entry: Entry) -> Seat | None:
    seats = access.seats(visitor).filter(version=entry.version_id, game__ladder=entry.ladder_id)
    return seats.filter(defaults__isnull=False, forfeit="").order_by("-game_id").first()


def _latest_forfeits(visitor: Visitor, entry: Entry) -> list[Seat]:
    if not entry.forfeits:
        return []
    # By bot as well as by version, to use the index that holds only forfeits.
    seats = access.seats(visitor).filter(bot=entry.version.bot_id).exclude(forfeit="")
    seats = seats.filter(version=entry.version_id, game__ladder=entry.ladder_id)
    return list(seats.select_related("game").order_by("-game_id")[:_FORFEITS])
