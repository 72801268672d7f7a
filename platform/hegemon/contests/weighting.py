"""Setting the points and the late penalty that make the total."""

from collections.abc import Mapping
from typing import Any

from hegemon.accounts.models import User
from hegemon.lib.refusals import Refused

from .changes import changing
from .models import Contest
from .previews import Consent
from .setup import shown

TERMS = {
    "rank_points": "the points for the final rank",
    "due": "the due time",
    "late_percent": "the late penalty (% a day)",
}


def change(
    who: User,
    contest: Contest,
    terms: Mapping[str, Any],
    points: Mapping[int, float],
    consent: Consent | None = None,
) -> None:
    """`points` are by the id of a milestone. Whatever is not given stays."""
    with changing(who, contest, consent) as guarded:
        contest, due_before = guarded.contest, guarded.contest.due
        for milestone in contest.milestones.filter(pk__in=points):
            if (new := points[milestone.pk]) != milestone.points:
                guarded.record(
                    f'changed the points for "{milestone}" from {milestone.points:g} to {new:g}'
                )
                milestone.points = new
                milestone.save(update_fields=["points"])
        for name, label in TERMS.items():
            if (new := terms.get(name, old := getattr(contest, name))) != old:
                guarded.record(f"changed {label} from {shown(old)} to {shown(new)}")
                setattr(contest, name, new)
        if contest.due and contest.due != due_before and contest.due >= contest.deadline:
            raise Refused(
                "The due time must be before the deadline, which ends all uploads. "
                "Move the deadline first, under Settings."
            )
        if bool(contest.due) != bool(contest.late_percent):
            raise Refused("A late penalty needs a due time and a percentage. Give both or neither.")
        contest.save(update_fields=list(TERMS))
