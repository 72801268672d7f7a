"""What an owner can decide about a bot."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from arena.text import counted, printable
from hegemon.accounts.models import Team
from hegemon.bots.models import Bot, Version
from hegemon.ladders.entries import update_entries, wake
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused

from .checks import queue_check_for_new_sizes


@contextmanager
def _changing(bot: Bot) -> Iterator[Bot]:
    with transaction.atomic():
        bot = bot.lock()
        yield bot
        bot.save()
        update_entries(bot)
        if bot.current and not bot.withdrawn:
            queue_check_for_new_sizes(bot.current)


def require_room(owner: Team) -> None:
    if owner.bots.filter(withdrawn=False).count() >= settings.BOTS_PER_OWNER:
        raise Refused(
            f"The limit is {counted(settings.BOTS_PER_OWNER, 'bot')} for each owner. Withdraw one "
            "of yours, or upload under its name to give it a new version."
        )


def require_game(game: str, ladders: Iterable[Ladder]) -> None:
    for ladder in ladders:
        if ladder.game != game:
            raise Refused(f"{ladder.slug} is for {ladder.game}, and this bot is for {game}.")


def require_uploaded(bot: Bot) -> None:
    if bot.is_remote:
        raise Refused(
            f"{bot} runs on your machine. `hegemon connect` sets its version and ladders."
        )


def withdraw(bot: Bot) -> None:
    with _changing(bot) as bot:
        bot.withdrawn = True
        _being_checked(bot).update(ends_withdrawal=False)


def enter(bot: Bot) -> None:
    """Bring a bot back, whether its owner withdrew it or a ladder rested it."""
    with _changing(bot) as bot:
        if bot.withdrawn and bot.owner:
            require_room(bot.owner)
        bot.withdrawn = False
        wake(bot)


def choose_ladders(bot: Bot, ladders: Iterable[Ladder]) -> None:
    if bot.contest:
        raise Refused(f"{bot} plays only in {bot.contest}. Upload it again to enter open ladders.")
    require_uploaded(bot)
    require_game(bot.game_id, ladders := list(ladders))
    with _changing(bot) as bot:
        bot.ladders.set(ladders)


def publish_source(bot: Bot, public: bool) -> None:
    if public and bot.contest and not bot.contest.concluded:
        raise Refused(f"Source stays private until {bot.contest} is concluded. Publish it then.")
    Bot.objects.filter(pk=bot.pk).update(source_is_public=public)


def describe(version: Version, commit: str, note: str) -> None:
    version.commit, version.note = commit, printable(note.replace("\r\n", "\n").strip())
    version.save(update_fields=["commit", "note"])


def play_version(version: Version) -> None:
    require_uploaded(version.bot)
    with _changing(version.bot) as bot:
        version.refresh_from_db()
        if not version.is_playable:
            cause = (
                "did not pass its check"
                if version.source
                else "is old, and its source is no longer kept"
            )
            raise Refused(f"{version} {cause}. Choose another version, or upload it again.")
        bot.current = version
        bot.versions.filter(pk=version.pk).update(is_on_trial=False, set_aside="")
        _being_checked(bot).update(becomes_current=False)


def play_latest(bot: Bot) -> None:
    """Undo `play_version`: the latest version that passed plays, or the next that does."""
    with _changing(bot) as bot:
        passed = bot.versions.filter(status=Version.Verdict.PASSED, set_aside="").exclude(source="")
        bot.current = passed.order_by("number").last() or bot.current
        _being_checked(bot).update(becomes_current=True)


def _being_checked(bot: Bot) -> QuerySet[Version]:
    return bot.versions.filter(status=Version.Verdict.CHECKING)
