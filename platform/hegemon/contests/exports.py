"""What organisers take away: the grade sheet, the log and the sources."""

import zipfile
from collections.abc import Iterator, Sequence

from django.utils import timezone
from django.utils.text import slugify

from arena.text import counted
from hegemon.bots.models import Version
from hegemon.ladders.models import Rating
from hegemon.lib import spreadsheets, zips
from hegemon.lib.spreadsheets import Cell, Table
from hegemon.lib.times import in_zone
from hegemon_kit.sides import RankedBy

from . import arrivals, entering, grades
from .grades import GradeLine, latest_final
from .milestones import MilestoneStatus
from .models import Contest, Member, Registration

PERSON = ("Name", "Student ID", "Email", "Account")
_PRACTICE_TITLES = {
    "wins": "Practice Elo",
    "score": "Practice score",
    "relative": "Practice score %",
}
_FINAL_TITLES = {"wins": "Final score %", "score": "Final mean score", "relative": "Final score %"}


def person(member: Member) -> list[Cell]:
    account = member.user.username if member.user else ""
    return [str(member), member.student_id, member.email, account]


def grade_sheet(contest: Contest) -> Table:
    """One row a person. A milestone's cells hold the grade, and never a practice score."""
    zone = contest.time_zone
    header = [*PERSON, "Team", "Status"]
    for milestone in contest.milestones.select_related("opponent__bot"):
        target, rival = (
            f"(target {milestone.target})",
            f" {milestone.opponent}" * bool(milestone.versus),
        )
        measure = "Score %" if milestone.mean_score is None else "Mean score"
        header += [f"{measure}{milestone.versus} {target}", f"Met{rival} {target}"]
    final, ranking = latest_final(contest), contest.ladder.shape.ranked_by
    final_title = _FINAL_TITLES[final.plan.ranked_by if final else ranking]
    header += ["Milestones met", "Final rank", final_title, "Final: close to ranks"]
    header += ["Practice rank", _PRACTICE_TITLES[ranking], "Entry", "Language", f"Arrived ({zone})"]
    header += [f"Extension ({zone})", "SHA-256", "Notes"]
    rows = [(_grade_row(line, zone), line) for line in grades.lines(contest)]
    if not (full := contest.full_points()) and not contest.due:
        return [header, *(row for row, _ in rows)]
    header += ["Days late", f"Total (out of {full:g})"]
    return [header, *([*row, line.days_late, line.total] for row, line in rows)]


def log(contest: Contest) -> Table:
    zone, acts = contest.time_zone, contest.acts.order_by("pk")
    rows = ((act.at, act.who, in_zone(act.what, zone)) for act in acts)
    return [(f"When ({zone})", "Who", "What"), *rows]


def workbook(contest: Contest) -> bytes:
    tables = {"Grades": grade_sheet(contest), "Terms": _terms(contest), "Log": log(contest)}
    return spreadsheets.as_workbook(tables, contest.time_zone)


def sources(contest: Contest) -> Iterator[zips.Member]:
    """Each folder in entries/ is one bot, as `hegemon tournament` takes them."""
    entries = {team: each for team, each in entering.candidate_entries(contest).items() if each}
    folders = {team.pk: _folder(team) for team in entries}
    digests = {team.pk: entry.digest for team, entry in entries.items()}
    index: list[Sequence[Cell]] = [(*PERSON, "Folder", "SHA-256")]
    for member in contest.members.select_related("user").order_by("pk"):
        team_id = member.registration_id or 0
        index.append((*person(member), folders.get(team_id), digests.get(team_id)))
    yield "index.csv", spreadsheets.as_csv(index)
    yield from zips.skipping_damaged(
        _files(each, folders[team.pk]) for team, each in entries.items()
    )


def _folder(team: Registration) -> str:
    # The number keeps apart names that differ only in signs, and those that Windows reserves.
    stem = slugify(str(team), allow_unicode=True)[:40] or "team"
    return f"{'disqualified' if team.disqualified else 'entries'}/{stem}-{team.pk}"


def _files(version: Version, folder: str) -> Iterator[zips.Member]:
    with version.open_source() as file, zipfile.ZipFile(file) as bundle:
        for path in bundle.namelist():
            yield f"{folder}/{path}", bundle.read(path)


def _grade_row(line: GradeLine, zone: str) -> list[Cell]:
    team, entry, rating, place = line.team, line.entry, line.rating, line.place
    row = [*person(line.member), str(team or ""), line.status]
    for trial in line.trials:
        score = trial.measurement.result if trial.measurement else None
        row += [score, int(trial.is_met)] if _is_graded(trial) else [None, None]
    row.append(line.met if line.trials and all(map(_is_graded, line.trials)) else None)
    if place and place.score is not None:
        row += [
            place.rank,
            _figure(place.score, place.tournament.plan.ranked_by),
            place.close_in_words,
        ]
    else:
        row += [place.rank if place else None, None, None]
    row += [line.practice_rank, _practice_rating(rating)] if rating else [None, None]
    row += [str(entry), entry.language, arrivals.of(entry)] if entry else [None, None, None]
    row += [team.extension if team else None, entry.digest if entry else None]
    return [*row, in_zone(" ".join(_notes(line)), zone)]


def _practice_rating(rating: Rating) -> float:
    ranked_by = rating.ladder.shape.ranked_by
    return round(rating.value) if ranked_by == "wins" else _figure(rating.value, ranked_by)


def _figure(score: float, ranked_by: RankedBy) -> float:
    """In the game's own units, or else in percent."""
    return round(score, 4) if ranked_by == "score" else round(100 * score, 1)


def _is_graded(trial: MilestoneStatus) -> bool:
    return trial.is_grade and not trial.is_pending


def _notes(line: GradeLine) -> Iterator[str]:
    if line.team and line.team.disqualified:
        yield f"Disqualified: {line.team.disqualified}"
    if line.provisional:
        yield f"{line.provisional[0].upper()}{line.provisional[1:]}."
    if line.setback:
        yield line.setback.note
    if line.entry and arrivals.is_assumed(line.entry):
        yield "The download did not give this time of arrival."
    if line.member.user is None:
        yield "Has no account here."
    if line.entry and not line.entry.is_playable:
        yield "The entry's source was deleted after the deadline."
    if line.final_note:
        yield line.final_note
    for trial in filter(_is_graded, line.trials):
        if trial.measurement:
            challenge, opponent = trial.measurement.challenge, trial.milestone.opponent
            where = (
                f"against {opponent}"
                if challenge.series.has_rivals
                else f"(target {trial.milestone.target})"
            )
            if challenge.forfeits:
                yield f"Forfeited {counted(challenge.forfeits, 'game')} {where}."
            if challenge.opponent_forfeits and trial.milestone.versus:
                yield f"{opponent} forfeited {counted(challenge.opponent_forfeits, 'game')}."


def _terms(contest: Contest) -> Table:
    ladder, final = contest.ladder, latest_final(contest)
    milestones = contest.milestones.select_related("opponent__bot")
    return [
        ("Contest", contest.name),
        ("Time zone", contest.time_zone),
        ("Exported", timezone.now()),
        ("Opening", contest.opens),
        ("Deadline", contest.deadline),
        ("Table size", ladder.players),
        ("Ranked by", ladder.shape.ranked_by + " (lower is better)" * ladder.shape.lower_is_better),
        ("Time for a move (ms)", ladder.move_ms),
        ("Time bank (ms)", ladder.bank_ms),
        ("Memory (MiB)", ladder.memory_mib),
        *([("Openings", str(ladder.openings))] if ladder.openings else []),
        *(("Milestone", f"{each}, over {each.extent}") for each in milestones),
        *((f"Points: {each}", each.points) for each in milestones if each.points),
        ("Points for the final rank", contest.rank_points),
        ("Due", contest.due),
        ("Late penalty (% a day)", contest.late_percent),
        ("SHA-256 of the milestones' secret", contest.commitment),
        ("The secret", contest.secret if contest.concluded else "hidden until the conclusion"),
        ("Final", str(final or "none has finished")),
    ]
