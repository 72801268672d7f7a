"""A remote bot's coming and going."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from hegemon.accounts.models import User
from hegemon.bots import naming, sources
from hegemon.bots.languages import REMOTE
from hegemon.bots.models import Version
from hegemon.games.models import HostedGame
from hegemon.jobs.models import Trust
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused, limit_rate
from hegemon.matches.models import Match, MatchQuerySet
from hegemon.remote.models import Connection, new_key

from . import owner_actions
from .receiving import find_or_make

_TIME_BETWEEN_NOTES = timedelta(seconds=10)


@transaction.atomic
def connect(
    user: User, name: str, game: str, digest: str, matches: int, slugs: Collection[str]
) -> Connection:
    """Another digest than the last makes a new version. Raises Refused."""
    game = HostedGame.objects.named(game or None).name
    offered = {each.slug: each for each in Ladder.objects.remote().filter(game=game)}
    if not offered:
        raise Refused(
            f"This site has no ladder for remote bots of {game}. Its operator can open them with "
            "`hegemon game add GAME --remote`."
        )
    if not offered.keys() >= set(slugs):
        raise Refused(f"Choose among the remote ladders: {', '.join(offered)}.")
    user.lock()
    bot = find_or_make(user.own_team(), naming.clean_name(name), game, is_remote=True)
    if bot.current is None or bot.current.digest != digest:
        limit_rate("upload", user.pk, settings.UPLOADS_PER_HOUR, 3600)
        bot.current = Version(digest=digest, runtime=REMOTE, uploaded_by=user)
        # None of its code runs here, so it need not wait for a worker with a strong sandbox.
        bot.current.status, bot.current.trust = Version.Verdict.PASSED, Trust.STAFF
        sources.add_version(bot, bot.current)
        bot.save()
    sizes = sorted({ladder.players for ladder in offered.values()})
    bot.versions.filter(pk=bot.current.pk).update(passed_sizes=sizes)
    bot.ladders.set([offered[slug] for slug in slugs or offered])
    owner_actions.enter(bot)
    fields = {"key": new_key(), "matches": matches, "seen": timezone.now()}
    connection, _ = Connection.objects.update_or_create(fields, bot=bot)
    _look_for_games(connection)
    return connection


def note_sign_of_life(connection: Connection) -> None:
    if connection.seen < timezone.now() - _TIME_BETWEEN_NOTES:
        Connection.objects.filter(pk=connection.pk).update(seen=timezone.now())
        if not connection.is_live:
            _look_for_games(connection)


def leave(connection: Connection) -> None:
    """It gets no more matches. Those that have begun go on, with it or without it."""
    Connection.objects.filter(pk=connection.pk).update(matches=0)
    matches_of(connection).filter(attempt=0).cancel()


def matches_of(connection: Connection) -> MatchQuerySet:
    own = set(Version.objects.filter(bot=connection.pk).values_list("pk", flat=True))
    unfinished = Match.objects.unfinished().values_list("pk", "slots")
    return Match.objects.filter(pk__in=[pk for pk, slots in unfinished if own & set(slots)])


def _look_for_games(connection: Connection) -> None:
    for ladder in Ladder.objects.filter(bots=connection.pk).order_by("pk"):
        ladder.revise()
