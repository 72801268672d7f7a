"""Uploading a bot and choosing its version, for the page and the API, in a contest or outside."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import BinaryIO

from hegemon import access
from hegemon.accounts.models import User, Visitor
from hegemon.bots import naming
from hegemon.bots.models import Bot, Version
from hegemon.contests import entering
from hegemon.contests.models import Contest, Registration
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused
from hegemon.uploads import owner_actions, receiving


def find_contest(user: User, slug: str) -> Contest:
    for contest in access.contests(user):
        if contest.slug == slug:
            return contest
    raise Refused(
        "There is no such contest, or you have not followed an invitation to it. Its slug is the "
        "last part of its page's address.",
        HTTPStatus.NOT_FOUND,
    )


def find_bot(user: User, contest: Contest | None, name: str, game: str | None = None) -> Bot | None:
    """The person's bot of this name: in the contest, or without one, outside all contests."""
    there = access.own_bots(user).filter(owner__registration__contest=contest, is_remote=False)
    there = there.filter(game=game) if game else there
    return naming.find_named(there.order_by("pk"), name)


def upload(
    user: User,
    name: str,
    file: BinaryIO,
    file_name: str,
    *,
    bot: Bot | None = None,
    contest: Contest | None = None,
    ladders: Sequence[Ladder] = (),
    may_replace: bool = True,
    game: str | None = None,
) -> Version:
    """Decide where an upload goes, and take it in. Raises Refused.

    With `bot`, it is that bot's next version, and the bot takes the name. Otherwise a new name
    makes a bot, and a name in use gets a new version if `may_replace`.
    """
    contest = bot.contest if bot else contest
    game = receiving.game_of_upload(game, bot, [contest.ladder] if contest else ladders)
    if contest is None:
        return receiving.upload(
            user,
            name,
            file,
            file_name,
            bot=bot,
            ladders=ladders or None,
            game=game,
            may_replace=may_replace,
        )
    if not bot and not may_replace and (namesake := find_bot(user, contest, name)):
        raise receiving.NameInUse(namesake)
    if ladders:
        raise Refused("A contest's bot plays only there. Leave out `ladders` or `contest`.")
    return entering.upload(user, contest, name, file, file_name, bot=bot)


def play_version(user: User, version: Version) -> None:
    """In a contest this pins the version, so that the one that plays is the one that is graded."""
    if registration := _registration_of(version.bot):
        entering.choose_entry(user, registration, version)
    else:
        owner_actions.play_version(version)


def versions_to_offer(visitor: Visitor, bot: Bot) -> set[int]:
    """The numbers of the versions that this visitor can put in play, and that are not in play."""
    registration = _registration_of(bot)
    if bot.withdrawn or not access.owns(visitor, bot):
        return set()
    if registration and not entering.may_choose_entry(registration):
        return set()
    playable = bot.versions.filter(status=Version.Verdict.PASSED).exclude(source="")
    if bot.current and (registration is None or team_entry(visitor, bot) == bot.current):
        playable = playable.exclude(pk=bot.current.pk)
    return set(playable.values_list("number", flat=True))


def team_entry(visitor: Visitor, bot: Bot) -> Version | None:
    """The version that the bot's team is graded on, for the team and the organisers."""
    registration = _registration_of(bot)
    if registration is None or not access.may_inspect(visitor, bot):
        return None
    return entering.entries(registration.contest).get(registration)


def _registration_of(bot: Bot) -> Registration | None:
    return getattr(bot.owner, "registration", None)
