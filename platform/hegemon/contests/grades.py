"""All that is known of each person in a contest: for the organisers' pages and the grade sheet."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from hegemon.bots.models import Version
from hegemon.ladders.models import Rating
from hegemon.lib.times import as_utc_text
from hegemon.tournaments.models import ROW_FIELDS, Place, Stage, Tournament
from hegemon.tournaments.places import table

from . import arrivals, entering, milestones
from .milestones import MilestoneStatus
from .models import Contest, Member, Registration, Timing


class Setback(NamedTuple):
    """Why the last thing that a team handed in is not its entry."""

    status: str
    note: str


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
    setback: Setback | None = None
    days_late: int | None = 0
    """None until an organiser has said when the entry arrived."""
    total: float | None = None
    """None without any points, and until the milestones and any final that counts are over."""

    @property
    def status(self) -> str:
        if self.team and self.team.disqualified:
            return "disqualified"
        if self.provisional or self.entry:
            return "provisional" if self.provisional else "final"
        return self.setback.status if self.setback else "no entry"

    @property
    def met(self) -> int:
        return sum(trial.is_met for trial in self.trials)


def lines(contest: Contest) -> list[GradeLine]:
    """In the order of the roster."""
    entries, unsettled = entering.entries_on_record(contest), entering.unsettled(contest)
    trials, places = milestones.statuses(contest, entries), final_places(contest)
    teams = {team.pk: team for team in entries}
    rated = contest.ladder.ratings.filter(
        frozen=False, games__gt=0, entry__version__in=[entry for entry in entries.values() if entry]
    )
    ratings = {each.entry.version_id: each for each in rated.select_related("entry")}
    strengths = sorted(rating.strength for rating in ratings.values())
    still_open = entering.why_still_open(contest.deadline)
    untried = [
        MilestoneStatus(milestone, None, contest.phase in ("closed", "concluded"), None)
        for milestone in contest.milestones.select_related("opponent__bot")
    ]

    in_vain = entering.last_in_vain(contest, entries)
    unloaded = {
        each.member.registration_id: Setback("broken", f"The submission is no bot. {each.problem}")
        for each in contest.submissions.filter(version=None).select_related("member").order_by("pk")
        if each.member
    }
    is_stale = contest.rank_points and not contest.concluded and unlike_the_final(entries, places)
    awaits_final = "waits for a new final, as the entries have changed" if is_stale else ""

    def line(member: Member) -> GradeLine:
        if (team := teams.get(member.registration_id or 0)) is None:
            return GradeLine(member, None, None, untried, None, None, still_open)
        entry = entries[team]
        is_measured = any(trial.is_pending for trial in trials[team])
        provisional = unsettled.get(team, "is being measured" if is_measured else awaits_final)
        rating = ratings.get(entry.pk) if entry else None
        place = places.get(team.team_id)
        note = _final_note(entry, place) if entry and places else ""
        rank = 1 + len(strengths) - bisect_right(strengths, rating.strength) if rating else None
        if last := in_vain.get(team.team_id):
            setback: Setback | None = _setback(team, last)
        else:
            setback = None if entry else unloaded.get(team.pk)
        return GradeLine(
            member, team, entry, trials[team], rating, place, provisional, note, rank, setback
        )

    ranked = sum(bool(place.rank) for place in places.values())
    has_points = contest.rank_points or any(trial.milestone.points for trial in untried)
    has_totals = has_points and (places or contest.concluded or not contest.rank_points)

    def with_total(line: GradeLine) -> GradeLine:
        days = days_late(line.team, line.entry) if line.team else 0
        if line.provisional or not has_totals:
            return line._replace(days_late=days)
        share = rank_share(line.place if line.entry else None, ranked)
        return line._replace(days_late=days, total=_total(contest, line.trials, share, days or 0))

    members = contest.members.select_related("user").order_by("pk")
    return [with_total(line(member)) for member in members]


def days_late(team: Registration, entry: Version | None) -> int | None:
    """A day that has begun counts in full. None if that is not known."""
    if entry is None or team.contest.due is None:
        return 0
    if arrivals.is_assumed(entry) and not team.contest.concluded:
        return None
    arrival = arrivals.of(entry)
    if arrival == Timing.ON_TIME or entry.uploaded <= team.on_time_until:
        return 0
    if isinstance(arrival, datetime):
        return math.ceil((arrival - team.on_time_until) / timedelta(days=1))
    return None


def rank_share(place: Place | None, ranked: int) -> float:
    """All for the first of those who are ranked, nothing for the last, and even steps between."""
    if place is None or not place.rank:
        return 0
    return max(0, ranked - place.rank) / (ranked - 1) if ranked > 1 else 1


def _total(contest: Contest, trials: Iterable[MilestoneStatus], rank: float, days: int) -> float:
    earned = sum(trial.milestone.points for trial in trials if trial.is_met)
    kept = max(0, 1 - days * contest.late_percent / 100)
    return round((earned + rank * contest.rank_points) * kept, 2)


def latest_final(contest: Contest) -> Tournament | None:
    finals = contest.ladder.tournaments.filter(is_final=True, stage=Stage.FINISHED)
    return finals.filter(awaits_adoption=False).order_by("id").last()


def final_places(contest: Contest) -> dict[int, Place]:
    """By team id. Empty until a final has finished."""
    final = latest_final(contest)
    places = table(final).defer(*ROW_FIELDS) if final else ()
    return {team: place for place in places if (team := place.version.bot.owner_id)}


def unlike_the_final(
    entries: Mapping[Registration, Version | None], places: Mapping[int, Place]
) -> list[Registration]:
    """The teams that a final held now would rank with another entry, or for the first time."""
    ranked = {team: place.version for team, place in places.items() if place.rank}
    return [
        team
        for team, entry in entries.items()
        if places and entry != ranked.get(team.team_id) and (entry is None or entry.is_playable)
    ]


def _setback(team: Registration, last: Version) -> Setback:
    arrival = arrivals.of(last)
    if arrival == Timing.VOID:
        return Setback("no entry", f"An organiser has ruled that {last} does not count.")
    if isinstance(arrival, datetime) and arrival > team.deadline:
        verb = "was given a time" if arrivals.is_assumed(last) else "arrived"
        return Setback("too late", f"{last} {verb} after the deadline, {as_utc_text(arrival)}.")
    if last.set_aside:
        return Setback("broken", last.set_aside)
    cause = last.report.summary if last.report else ""
    return Setback("broken", f"{last} failed its check. {cause}".strip())


def _final_note(entry: Version, place: Place | None) -> str:
    if place is None:
        return "Was not in the final."
    if place.disqualified:
        return f"Was taken out of the final. {place.disqualified}"
    if place.version != entry:
        return f"The final was played by an earlier entry, {place.version}."
    return ""
