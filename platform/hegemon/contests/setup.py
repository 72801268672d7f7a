"""Making a contest and changing its terms. Every change goes into the log."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.db.models import Count, Max
from django.utils import timezone

from arena.models.catalog import DEFAULT_TOKENS
from hegemon.accounts.models import Team, User
from hegemon.bots.models import Bot
from hegemon.games.models import HostedGame, as_assignments
from hegemon.ladders.entries import update_entries
from hegemon.ladders.models import OPENING_FIELDS, Ladder
from hegemon.lib.refusals import Refused
from hegemon.lib.times import as_utc_text

from . import arrivals, loading, practice
from .changes import changing
from .models import Contest, Measurement, new_code
from .previews import Consent

# Each term, as the log calls it.
CONTEST_TERMS = {
    "name": "the name",
    "page": "the page",
    "is_private": "private",
    "hides_reviews": "reviews switched off",
    "time_zone": "the time zone",
    "opens": "the opening",
    "deadline": "the deadline",
    "freezes": "the freeze",
    "team_size": "the team size",
    "languages": "the languages",
    "allowed_models": "the models",
    "upload_mib": "the upload limit (MiB)",
}
LADDER_TERMS = {
    "players": "the table size",
    "options": "the game's options",
    "openings": "the openings",
    "move_ms": "the time for a move (ms)",
    "bank_ms": "the time bank (ms)",
    "memory_mib": "the memory limit (MiB)",
    "model_tokens": "the tokens for a game",
}
_TERMS = CONTEST_TERMS | LADDER_TERMS
_NO_MODELS: dict[str, Any] = {"allowed_models": [], "model_tokens": DEFAULT_TOKENS}
_FREE_AFTER_CONCLUSION = {"name", "page", "is_private", "hides_reviews", "time_zone"}


def terms_of(contest: Contest) -> dict[str, Any]:
    own = {name: getattr(contest, name) for name in CONTEST_TERMS}
    return own | {name: getattr(contest.ladder, name) for name in LADDER_TERMS}


@transaction.atomic
def create(who: User, slug: str, terms: Mapping[str, Any]) -> Contest:
    """Unless the terms name a `game` and its `options`, those are the site's usual ones."""
    _require_order(terms)
    game_version = HostedGame.objects.named(terms.get("game")).current
    terms = {"options": game_version.options, "hides_reviews": False, "time_zone": "UTC", **terms}
    terms = _NO_MODELS | terms
    game_version.require_playable(terms["players"], terms["options"])
    if terms.get("openings") is None:
        terms["openings"] = game_version.usual_openings(terms["players"], terms["options"])
    else:
        game_version.require_openings(terms["players"], terms["options"], terms["openings"])
    on_ladder = {name: terms[name] for name in ("name", *LADDER_TERMS)}
    ladder, is_new = Ladder.objects.get_or_create(
        slug=slug, defaults=on_ladder | {"game_version": game_version}
    )
    if not is_new:
        raise Refused(f'A contest or a ladder has the address "{slug}". Choose another.')
    own = {name: terms[name] for name in CONTEST_TERMS}
    contest = Contest.objects.create(slug=slug, ladder=ladder, **own)
    contest.organisers.add(who)
    _seat_house_bots(ladder)
    untold = {"page", *(() if terms["allowed_models"] else _NO_MODELS)}
    untold |= set() if terms["openings"] else {"openings"}
    facts = (
        f"{label}: {shown(terms[name])}" for name, label in _TERMS.items() if name not in untold
    )
    contest.record(who, f"made the contest, of {game_version}, with {'; '.join(facts)}")
    return contest


def _seat_house_bots(ladder: Ladder) -> None:
    """Each model that the contest allows is one of them."""
    for bot in [bot.lock() for bot in Bot.objects.house_of(ladder.game_version).order_by("pk")]:
        (bot.ladders.add if ladder.admits(bot) else bot.ladders.remove)(ladder)
        update_entries(bot)


def change(
    who: User, contest: Contest, terms: Mapping[str, Any], consent: Consent | None = None
) -> None:
    """`terms` need hold only those that change."""
    with transaction.atomic():
        contest = contest.lock()
        if "time_zone" in terms or ("deadline" in terms and not contest.concluded):
            with changing(who, contest, consent) as guarded:
                _change(who, guarded.contest, terms)
        else:  # no grade can change
            _change(who, contest, terms)


def _change(who: User, contest: Contest, terms: Mapping[str, Any]) -> None:
    before = terms_of(contest)
    changes = {
        name: terms[name] for name in before if terms.get(name, before[name]) != before[name]
    }
    if changes.get("freezes"):  # what has been seen cannot be hidden again
        changes["freezes"] = max(changes["freezes"], timezone.now())
    _require_order(before | changes)
    if changes.keys() & {"players", "options", "openings"}:
        after, game_version = before | changes, contest.ladder.game_version
        game_version.require_playable(after["players"], after["options"])
        game_version.require_openings(after["players"], after["options"], after["openings"])
    _require_fair(contest, changes)

    for name, value in changes.items():
        setattr(contest if name in CONTEST_TERMS else contest.ladder, name, value)
        how = "" if name == "page" else f" from {shown(before[name])} to {shown(value)}"
        contest.record(who, f"changed {_TERMS[name]}{how}")
    contest.save()
    contest.ladder.name = contest.name
    if changes.keys() & {"players", "options"}:
        had_rivals, contest.ladder.shape = (
            contest.ladder.has_rivals,
            contest.ladder.declared_shape(),
        )
        if contest.ladder.has_rivals != had_rivals and contest.milestones.exists():
            raise Refused("The milestones would then mean something else. Remove them first.")
    columns = LADDER_TERMS.keys() - {"openings"}
    contest.ladder.save(update_fields=["name", "stored_shape", *columns, *OPENING_FIELDS])
    if "allowed_models" in changes:
        _seat_house_bots(Ladder.objects.get(pk=contest.ladder_id))
    if "time_zone" in changes:
        arrivals.read_again(contest)
    if "freezes" in changes:
        practice.drop_frozen_table(contest)
        practice.freeze_if_due(contest)


@transaction.atomic
def bring_forward(who: User, contest: Contest, term: Literal["deadline", "freezes"]) -> None:
    """To now. One that has passed stays, so that a second click reopens nothing."""
    now = timezone.now()
    change(who, contest, {term: min(getattr(contest.lock(), term) or now, now)})


@transaction.atomic
def set_invitation(who: User, contest: Contest, *, is_on: bool) -> None:
    """Either way, the link that there was stops working."""
    contest = contest.lock()
    contest.invitation = new_code() if is_on else ""
    contest.save(update_fields=["invitation"])
    contest.record(who, f"{'replaced' if is_on else 'switched off'} the invitation link")


@transaction.atomic
def add_organiser(who: User, contest: Contest, username: str) -> None:
    user = User.objects.filter(username__iexact=username, is_active=True).first()
    if user is None:
        raise Refused(f'No account is called "{username}". Ask them to sign up, or for their name.')
    if not contest.lock().organisers.contains(user):
        contest.organisers.add(user)
        contest.record(who, f"made {user} an organiser")


@transaction.atomic
def remove_organiser(who: User, contest: Contest, user: User) -> None:
    if not contest.lock().organisers.exclude(pk=user.pk).exists():
        raise Refused("A contest needs an organiser. Add another first.")
    contest.organisers.remove(user)
    contest.record(who, f"removed {user} from the organisers")


def is_unused(contest: Contest) -> bool:
    played = (contest.ladder.matches, contest.ladder.tournaments, arrivals.uploads(contest))
    return not any(rows.exists() for rows in played)


@transaction.atomic
def delete(contest: Contest) -> None:
    """For one made by mistake. The accounts that its links made stay."""
    contest = contest.lock()
    [ladder] = contest.ladder.row().lock()
    if not is_unused(contest):
        raise Refused(f"{contest} has uploads or games, which are kept. You can make it private.")
    Team.objects.filter(registration__contest=contest).delete()
    for download in contest.pending_downloads.all():
        loading.discard(download)
    for rows in (contest.members, contest.milestones, contest.acts, ladder.ratings, ladder.entries):
        rows.all().delete()
    contest.delete()
    ladder.delete()


def _require_order(terms: Mapping[str, Any]) -> None:
    if terms["deadline"] <= terms["opens"]:
        raise Refused("The deadline must be after the opening. Change one of them.")


def _require_fair(contest: Contest, changes: Mapping[str, Any]) -> None:
    if changes.keys() - _FREE_AFTER_CONCLUSION:
        contest.require_unconcluded()
    if arrivals.uploads(contest).exists() or contest.ladder.tournaments.exists():
        for name, words in {"players": "this table size", "options": "these options"}.items():
            if name in changes:
                raise Refused(
                    f"Bots have been entered for {words}. For a change, make a new contest."
                )
    grades = Measurement.objects.filter(milestone__contest=contest, is_grade=True)
    if changes.keys() & LADDER_TERMS.keys() and grades.exists():
        kept = "these openings" if "openings" in changes else "this clock and these limits"
        raise Refused(
            f"Grading has begun under {kept}. To grade everybody with "
            "others, remove the milestones, make the change, and set them again."
        )
    if "team_size" in changes:
        sizes = contest.registrations.annotate(size=Count("members"))
        largest = sizes.aggregate(most=Max("size", default=0))["most"]
        if largest > changes["team_size"]:
            raise Refused(f"A team has {largest} members. Move some out of it first.")


def shown(value: object) -> str:
    match value:
        case datetime():
            return as_utc_text(value)
        case float():
            return f"{value:g}"
        case bool():
            return "yes" if value else "no"
        case dict():
            return ", ".join(as_assignments(value)) or "the defaults"
        case list():
            return ", ".join(value) or "none"
    return "none" if value is None else str(value)
