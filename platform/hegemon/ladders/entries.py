"""Keeps a bot's entries in step with its owner's choices."""

from hegemon.bots.models import Bot

from .models import HELD, Entry, Ladder


def update_entries(bot: Bot) -> None:
    """Leave the current version active on each chosen ladder that it has passed for, and no other.

    The caller holds the bot's lock.
    """
    current = None if bot.withdrawn else bot.current
    chosen = bot.ladders.filter(
        game=bot.game_id, retired=False, players__in=current.passed_sizes if current else []
    )
    wanted = set(chosen.values_list("pk", flat=True))
    entries = Entry.objects.filter(version__bot=bot, ladder__retired=False)
    active = {entry.ladder_id: entry for entry in entries.filter(active=True)}

    for ladder in Ladder.objects.filter(pk__in={*wanted, *active}).lock():
        version, entry = current if ladder.pk in wanted else None, active.get(ladder.pk)
        if entry and version and entry.version_id == version.pk:
            continue
        if entry:
            entries.filter(pk=entry.pk).update(active=False)
            matches = ladder.matches.all().unfinished().rated().seating(entry.version_id)
            # A remote bot knows how its game stands, and must not escape a loss.
            (matches.filter(attempt=0) if bot.is_remote else matches).cancel()
        if version:
            before = entry or entries.filter(ladder=ladder).order_by("id").last()
            Entry.objects.update_or_create(
                ladder=ladder,
                version=version,
                defaults={"active": True},
                create_defaults={
                    "predecessor_id": before.version_id if before else None,
                    "first_case": ladder.cases_opened,
                },
            )
        ladder.revise()


def wake(bot: Bot) -> None:
    resting = Entry.objects.filter(version__bot=bot).exclude(rest_reason__in=("", HELD))
    for ladder in Ladder.objects.filter(pk__in=resting.values("ladder")).lock():
        resting.filter(ladder=ladder).update(rest_reason="", recent_forfeits="")
        ladder.revise()
