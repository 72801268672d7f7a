"""No entry or grade changes without a warning before and a line in the log after.

A change is made inside a transaction, and the grade sheets before and after it are compared. If
the person has not yet seen that difference, the change is rolled back and they are shown it. So a
preview comes from the same code as the change, and cannot disagree with it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from django.db import transaction

from arena.text import counted
from hegemon.accounts.models import User
from hegemon.lib.refusals import Refused
from hegemon.lib.times import as_utc_text
from hegemon.rankings.publishing import refit

from . import arrivals, entering, grades, milestones
from .models import Contest
from .previews import ENTRY, EXTENSION, Change, Consent, GradeChange, Preview, Unconfirmed


@contextmanager
def changing(
    who: User,
    contest: Contest,
    consent: Consent | None = None,
    *,
    reason: str = "",
    by_entrant: bool = False,
    compare: bool = True,
) -> Iterator[Change]:
    """`compare=False` saves reading every grade twice, for a change that can touch none."""
    with transaction.atomic():
        change = Change(who, contest.lock())
        was_concluded, log = change.contest.concluded, change.contest.acts
        lines_before = log.count() if was_concluded else 0
        before = _Sheet.of(change.contest, was_concluded) if compare else None

        yield change

        is_correction = was_concluded and not by_entrant and log.count() > lines_before
        if is_correction:  # the scheduler has left this contest
            milestones.measure(change.contest)
            refit(change.contest.ladder)
        effects = before.compare(change, was_concluded) if before else []
        if was_concluded and by_entrant and (effects or change.merged):
            raise Refused(
                f"{contest} is concluded, and this would change a grade. Ask an organiser."
            )
        preview = Preview(effects, change.warnings, is_correction)
        reason = (consent and consent.reason) or reason
        _require_consent(change, preview, consent, reason)

        for (_, person), cells in groupby(effects, key=lambda effect: effect[:2]):
            told = (f"{cell.aspect} from {cell.before} to {cell.after}" for cell in cells)
            change.record(f"changed the grade sheet for {person}: {'; '.join(told)}")
        if is_correction:
            change.record(f"corrected the concluded contest: {reason}")


def dry_run(make_change: Callable[[Consent], object]) -> Preview:
    try:
        make_change(Consent(is_dry_run=True))
    except Unconfirmed as stopped:
        return stopped.preview
    raise AssertionError("the change did not pass its consent on to `changing`")


def _require_consent(
    change: Change, preview: Preview, consent: Consent | None, reason: str
) -> None:
    lacks_reason = preview.needs_reason and not reason
    if consent is None:
        if lacks_reason:
            raise Refused(f"{change.contest} is concluded. Give a reason for this correction.")
        return
    is_news = (
        preview.needs_reason or preview.warnings or not all(map(change.expects, preview.effects))
    )
    if consent.is_dry_run or lacks_reason or (is_news and consent.seen != preview.fingerprint):
        raise Unconfirmed(preview)


class _Sheet(NamedTuple):
    """The cells that only a decision changes, in words. An empty one is left out."""

    names: dict[int, str]
    cells: dict[int, dict[str, str]]
    uploads_in_time: set[int]

    @classmethod
    def of(cls, contest: Contest, is_concluded: bool) -> "_Sheet":
        lines = grades.lines(contest)
        return cls(
            {line.member.pk: str(line.member) for line in lines},
            {line.member.pk: dict(_cells(line, is_concluded)) for line in lines},
            set(arrivals.in_time(contest).order_by().values_list("pk", flat=True)),
        )

    def compare(self, change: Change, is_concluded: bool) -> list[GradeChange]:
        """With the sheet as it is now. Adds a warning if uploads have stopped counting."""
        now = _Sheet.of(change.contest, is_concluded)
        late = entering.late_uploads(change.contest).values_list("pk", flat=True)
        if voided := self.uploads_in_time.intersection(late):
            change.warnings.append(
                f"{counted(len(voided), 'upload')} already made will be too late, and not count."
            )
        effects = []
        for pk, name in (self.names | now.names).items():
            if pk in change.merged.values():
                continue
            old, new = self.cells.get(change.merged.get(pk, pk), {}), now.cells.get(pk, {})
            effects += [
                GradeChange(pk, name, aspect, old.get(aspect, "none"), new.get(aspect, "none"))
                for aspect in old | new
                if old.get(aspect) != new.get(aspect)
            ]
        return effects


def _cells(line: grades.GradeLine, is_concluded: bool) -> Iterator[tuple[str, str]]:
    team = line.team
    if is_concluded:
        yield "row", "on the sheet"
    if team and team.disqualified:
        yield "ruling", "disqualified"
    if team and team.extension:
        yield EXTENSION, as_utc_text(team.extension)
    if line.entry:
        yield ENTRY, f"{line.entry} of {team}"
    for trial in line.trials:
        if trial.is_grade and trial.measurement and not trial.is_pending:
            verdict = "met" if trial.is_met else "not met"
            yield trial.milestone.heading, f"{trial.measurement.result_in_words} ({verdict})"
        elif is_concluded and trial.is_pending:
            yield trial.milestone.heading, "to be measured"
    if line.place and line.place.rank:
        score = (
            ""
            if line.place.score is None
            else f" ({line.place.tournament.figure(line.place.score)})"
        )
        yield "final rank", f"{line.place.rank}{score}"
    if line.days_late:
        yield "days late", str(line.days_late)
    if line.total is not None:
        yield "total", f"{line.total:g}"
    if is_concluded and line.practice_rank:  # until then it moves with every game
        yield "practice rank", str(line.practice_rank)
