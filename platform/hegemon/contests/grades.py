"""All that is known of each person in a contest: for the organisers' pages and the grade sheet."""

from bisect import bisect_right
from typing import NamedTuple

from hegemon.bots.models import Version
from hegemon.ladders.models import Rating
from hegemon.tournaments.models import Place

from . import entering, milestones, totals
from .final_results import final_places
from .milestones import MilestoneStatus
from .models import Contest, Member, Registration


class GradeLine(NamedTuple):
    member: Member
    team: Registration | None
    entry: Version | None
    trials: list[MilestoneStatus]
    rating: Rating | None
    """The entry's, on the practice ladder, and never frozen."""
    place: Place | None
    provisional: str
    """Why the line can still change by itself. Empty if only a ruling can change it."""
    final_note: str = ""
    """Why the final's rank is missing, or is not this entry's."""
    practice_rank: int | None = None
    """Among the teams' entries alone: no house bot counts, and no team's second bot."""
    days_late: int = 0
    total: float | None = None
    """None without any points, and until the milestones and any final that counts are over."""

    @property
    def met(self) -> int:
        return sum(trial.is_met for trial in self.trials)


def lines(contest: Contest) -> list[GradeLine]:
    """In the order of the roster."""
    entries, unsettled = entering.entries_on_record(contest), entering.unsettled(contest)
    trials, places = milestones.statuses(contest, entries), final_places(contest)
    teams = {team.pk: team for team in entries}
    rated = contest.ladder.ratings.filter(
        frozen=False, entry__version__in=[entry for entry in entries.values() if entry]
    )
    ratings = {each.entry.version_id: each for each in rated.select_related("entry")}
    elos = sorted(rating.elo for rating in ratings.values())
    still_open = entering.why_still_open(contest.deadline)
    untried = [
        MilestoneStatus(milestone, None, contest.phase in ("closed", "concluded"), None)
        for milestone in contest.milestones.select_related("opponent__bot")
    ]

    def line(member: Member) -> GradeLine:
        if (team := teams.get(member.registration_id or 0)) is None:
            return GradeLine(member, None, None, untried, None, None, still_open)
        entry = entries[team]
        is_measured = any(trial.is_pending for trial in trials[team])
        provisional = unsettled.get(team, "is being measured" if is_measured else "")
        rating = ratings.get(entry.pk) if entry else None
        place = places.get(team.team_id)
        note = _final_note(entry, place) if entry and places else ""
        rank = 1 + len(elos) - bisect_right(elos, rating.elo) if rating else None
        return GradeLine(member, team, entry, trials[team], rating, place, provisional, note, rank)

    ranked = sum(bool(place.rank) for place in places.values())
    has_points = contest.rank_points or any(trial.milestone.points for trial in untried)
    has_totals = has_points and (places or contest.concluded or not contest.rank_points)

    def with_total(line: GradeLine) -> GradeLine:
        days = totals.days_late(line.team, line.entry) if line.team else 0
        if line.provisional or not has_totals:
            return line._replace(days_late=days)
        share = totals.rank_share(line.place if line.entry else None, ranked)
        return line._replace(days_late=days, total=totals.total(contest, line.trials, share, days))

    members = contest.members.select_related("user").order_by("pk")
    return [with_total(line(member)) for member in members]


def _final_note(entry: Version, place: Place | None) -> str:
    if place is None:
        return "Was not in the final."
    if place.disqualified:
        return f"Was taken out of the final. {place.disqualified}"
    if place.version != entry:
        return f"The final was played by an earlier entry, {place.version}."
    return ""
