"""A new contest like an earlier one: its terms, but none of its people, bots or secrets."""

import math
from collections.abc import Mapping
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from hegemon.accounts.models import User
from hegemon.bots.models import Bot
from hegemon.lib.refusals import Refused

from . import milestones, setup, weighting
from .models import Contest


def terms_like(original: Contest) -> dict[str, Any]:
    """Its dates are moved on by whole weeks, so that it opens within a week."""
    terms, week = setup.terms_of(original), timedelta(weeks=1)
    shift = max(0, math.ceil((timezone.now() - original.opens) / week)) * week
    zone, dates = ZoneInfo(original.time_zone), ("opens", "deadline", "freezes")
    moved = {name: terms[name].astimezone(zone) + shift for name in dates if terms[name]}
    known = original.ladder.game_version.game.current.rules.defaults  # it may be a later version
    options = {key: value for key, value in terms["options"].items() if key in known}
    return terms | moved | {"options": options}


@transaction.atomic
def copy(
    who: User, original: Contest, slug: str, terms: Mapping[str, Any]
) -> tuple[Contest, list[str]]:
    """Returns the new contest, and what could not be copied."""
    contest = setup.create(who, slug, terms)
    contest.record(who, f"copied the milestones, points and organisers of {original}")
    contest.organisers.add(*original.organisers.all())
    contest.column_corrections = original.column_corrections
    contest.invitation = contest.invitation if original.invitation else ""
    contest.save(update_fields=["column_corrections", "invitation"])

    house = Bot.objects.house_of(contest.ladder.game_version)
    opponents, points, left_out = {bot.name: bot.current for bot in house}, {}, []
    for old in original.milestones.select_related("opponent__bot"):
        try:
            opponent = old.opponent and opponents.get(old.opponent.bot.name)
            if old.opponent and not opponent:
                raise Refused("The game no longer has that bot.")
            if contest.ladder.has_rivals != original.ladder.has_rivals:
                raise Refused("It would mean something else at this table size.")
            new = milestones.add(who, contest, opponent, old.percent, old.deals, old.mean_score)
            points[new.pk] = old.points
        except Refused as refusal:
            left_out.append(f'"{old}" is not copied. {refusal}')
    weights = {name: getattr(original, name) for name in weighting.TERMS}
    if original.due and original.due < original.deadline:
        weights["due"] = contest.deadline - (original.deadline - original.due)
    else:
        weights |= {"due": None, "late_percent": 0}
    weighting.change(who, contest, weights, points)
    return contest, left_out
