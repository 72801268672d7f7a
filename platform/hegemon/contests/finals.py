"""A contest's final: who plays in it, asking for it, starting it, and adopting a later one."""

from django.db import transaction
from django.utils import timezone

from arena.tournaments.plan import Format
from hegemon.accounts.models import User
from hegemon.lib.refusals import Refused
from hegemon.tournaments import announcing, controls, entrants
from hegemon.tournaments.models import Stage, Tournament

from . import arrivals, entering
from .changes import changing
from .grades import latest_final
from .models import Contest, FinalRequest
from .previews import Consent

_MAX_NAMED = 5


def frozen_entries(contest: Contest) -> entrants.Entrants:
    if arrivals.questions(contest):
        raise Refused(
            "The entries depend on when some submissions arrived. First answer the questions "
            "under People, or hold a rehearsal meanwhile."
        )
    if unsettled := entering.unsettled(contest):
        reasons = [f"{team} {reason}" for team, reason in unsettled.items()]
        more = f"; and {len(reasons) - _MAX_NAMED} more" if reasons[_MAX_NAMED:] else ""
        raise Refused(
            f"The entries are not frozen yet: {'; '.join(reasons[:_MAX_NAMED])}{more}. "
            "Wait for that, or hold a rehearsal meanwhile."
        )
    return current_entries(contest)


def current_entries(contest: Contest) -> entrants.Entrants:
    """Each team's entry as it is now."""
    entries = entering.entries(contest)
    field = entrants.able_to_play(filter(None, entries.values()), contest.ladder)
    field.left_out.extend(
        f"{team} {'is disqualified' if team.disqualified else 'has no entry that can play'}."
        for team, version in entries.items()
        if version is None
    )
    return field


def must_wait(contest: Contest) -> bool:
    """Whether all deadlines have passed, but some uploads are still being stored or checked."""
    if contest.concluded or arrivals.questions(contest):
        return False
    unsettled = entering.unsettled(contest)
    return bool(unsettled) and all(team.deadline < timezone.now() for team in unsettled)


def consequences(contest: Contest) -> list[str]:
    """What an organiser should know before asking for a final now."""
    told = []
    if must_wait(contest):
        told.append(
            "Some uploads are still being stored or checked. When that is done, the final is "
            "announced with those that pass."
        )
    if contest.concluded:
        told.append(
            "The contest is concluded. This final changes no grade, unless you adopt it under "
            "Grades when it has finished."
        )
    elif earlier := latest_final(contest):
        told.append(f"Once this final ends, its ranks replace those of {earlier} in the grades.")
    return told


@transaction.atomic
def ask(who: User, contest: Contest, terms: announcing.Announcement) -> Tournament | None:
    """Announces the final. Returns None if the scheduler will, once the last check has ended."""
    contest = contest.lock()
    FinalRequest.objects.filter(contest=contest).delete()
    if not must_wait(contest):
        return announcing.announce(who, contest.ladder, frozen_entries(contest), terms)
    announcing.require_no_other_final(contest.ladder)
    FinalRequest.objects.create(contest=contest, asked_by=who, terms=terms._asdict())
    contest.record(who, f"asked for the final {terms.name}, to be announced when the checks end")
    return None


def announce_if_due(contest: Contest) -> None:
    waiting = FinalRequest.objects.filter(contest=contest, problem="")
    if not waiting.exists() or entering.unsettled(contest):
        return
    with transaction.atomic():
        contest = contest.lock()
        if (request := waiting.first()) is None or entering.unsettled(contest):
            return
        terms = announcing.Announcement(
            **request.terms | {"format": Format(request.terms["format"])}
        )
        try:
            announcing.announce(request.asked_by, contest.ladder, frozen_entries(contest), terms)
        except Refused as refusal:
            waiting.update(problem=str(refusal))
            contest.record(None, f"could not announce the final {terms.name}: {refusal}")
        else:
            request.delete()


@transaction.atomic
def withdraw_request(who: User, contest: Contest) -> None:
    deleted, _ = FinalRequest.objects.filter(contest=contest.lock()).delete()
    if not deleted:
        raise Refused("No final is waiting. If it has been announced, withdraw it on its own page.")
    contest.record(who, "withdrew the request for a final")


@transaction.atomic
def start(who: User, tournament: Tournament) -> None:
    """Start any tournament. A final is refused if its entries are out of date."""
    controls.start(who, tournament)
    _require_same_entries(tournament)


def _require_same_entries(tournament: Tournament) -> None:
    """An extension or a reinstatement since the announcement may have let another version in."""
    if tournament.is_final and (contest := tournament.ladder.contest):
        announced = {entry.id for entry in tournament.plan.entries}
        if new := [each for each in frozen_entries(contest).versions if each.pk not in announced]:
            raise Refused(
                f"The entries have changed since the announcement: {new[0]} is not among them. "
                "Withdraw this final, and announce it again."
            )


def adoptable(contest: Contest) -> Tournament | None:
    """A final that was played after the conclusion, and is later than the one that counts."""
    counting = latest_final(contest)
    later = contest.ladder.tournaments.filter(pk__gt=counting.pk if counting else 0)
    return later.filter(awaits_adoption=True, stage=Stage.FINISHED).order_by("pk").last()


def adopt(who: User, contest: Contest, consent: Consent | None) -> None:
    with changing(who, contest, consent) as change:
        if (final := adoptable(change.contest)) is None:
            raise Refused("No later final has finished, so the ranks stay as they are.")
        Tournament.objects.filter(pk=final.pk).update(awaits_adoption=False)
        change.record(f"took the final ranks from the tournament {final}")
