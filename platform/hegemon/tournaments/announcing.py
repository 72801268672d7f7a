"""Fixing a tournament's plan and secret, which nothing changes afterwards."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from arena import house
from arena.seating import Dealing
from arena.tournaments.draw import new_secret
from arena.tournaments.plan import DEFAULT_DEALS, Competitor, Format, InvalidPlan, Plan
from arena.tournaments.state import estimate_games
from hegemon.accounts.models import User
from hegemon.bots.models import Bot, Version
from hegemon.ladders.models import Ladder
from hegemon.ladders.time_estimates import on_ladder
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Series

from . import entrants
from .models import Place, Tournament


class Announcement(NamedTuple):
    name: str
    format: Format = Format.ROUND_ROBIN
    deals: int = DEFAULT_DEALS
    rounds: int | None = None
    is_final: bool = False
    pairs: bool = False


def propose(ladder: Ladder, field: entrants.Entrants, terms: Announcement) -> Tournament:
    """The tournament that `announce` would make, unsaved and with no secret."""
    versions = field.versions
    if len(versions) < 2:
        raise Refused(
            f"A tournament needs 2 bots that can play, and this one would have {len(versions)}. "
            "Choose other bots."
        )
    try:
        plan = Plan(
            terms.format,
            _entries(versions),
            players=ladder.players,
            deals=terms.deals,
            rounds=terms.rounds,
            seeding=entrants.seeding(ladder, versions) if terms.format == Format.KNOCKOUT else (),
            filler=_filler(ladder) if ladder.layout.slots > 2 else None,
            clock=ladder.clock.to_json(),
            game=ladder.game,
            options=ladder.options,
            dealing=Dealing.of(ladder.game_version.rules),
            pairs=terms.pairs,
            openings=ladder.openings,
            **ladder.shape._asdict(),
        )
        games = estimate_games(plan)
    except InvalidPlan as error:
        raise Refused(str(error)) from None
    paces = on_ladder(ladder, {abs(entry.id) for entry in plan.participants})
    return Tournament(
        name=terms.name,
        ladder=ladder,
        is_final=terms.is_final,
        plan_json=plan.to_json(),
        paces={str(version): seconds for version, seconds in paces.items()},
        expected=games // plan.layout.games,
    )


@transaction.atomic
def announce(
    user: User | None, ladder: Ladder, field: entrants.Entrants, terms: Announcement
) -> Tournament:
    is_after_conclusion = False
    if ladder.contest and terms.is_final:
        is_after_conclusion = ladder.contest.lock().concluded
        require_no_other_final(ladder)
    tournament = propose(ladder, field, terms)
    tournament.awaits_adoption = is_after_conclusion
    tournament.secret_hex = new_secret().hex()
    tournament.series = Series.begin(ladder, tournament.plan.dealing)
    tournament.series.versions.set({abs(entry.id) for entry in tournament.plan.participants})
    tournament.save()
    Place.objects.bulk_create(Place(tournament=tournament, version=each) for each in field.versions)
    tournament.record(user, "announced", f", with the commitment {tournament.commitment}")
    return tournament


def require_no_other_final(ladder: Ladder) -> None:
    if other := ladder.tournaments.all().unfinished().filter(is_final=True).first():
        raise Refused(f"The final {other} is not over. Let it finish, or cancel it first.")


def _entries(versions: Sequence[Version]) -> tuple[Competitor, ...]:
    """Named for the bots, and not for their owners, who may yet delete their accounts."""
    namesakes = Counter(map(str, versions))
    return tuple(
        Competitor(
            version.pk,
            f"{version} (bot {version.bot_id})" if namesakes[str(version)] > 1 else str(version),
            version.digest,
        )
        for version in sorted(versions, key=lambda version: version.pk)
    )


def _filler(ladder: Ladder) -> Competitor | None:
    """Under an id and a name of its own, as the same bot may also be an entry."""
    if (name := house.filler(ladder.game_version.source)) is None:
        return None
    version = Bot.objects.house_of(ladder.game_version).get(name=name).versions.latest("number")
    return Competitor(-version.pk, f"{name} (filler)", version.digest)
