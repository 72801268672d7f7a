"""A contest past its deadline, and tournaments in it."""

from datetime import timedelta

from django.utils import timezone

from hegemon.accounts.models import Team, User
from hegemon.bots.models import Bot, Version
from hegemon.contests import finals
from hegemon.contests.models import Contest
from hegemon.ladders.models import Ladder
from hegemon.tournaments import announcing, controls


def closed_contest(organiser, entries=4, players=2, **fields):
    """Team n has one member, student-n, and the bot bot-n, whose source is never read."""
    ladder = Ladder.objects.create(slug="cup", name="Cup", players=players)
    now = timezone.now()
    contest = Contest.objects.create(
        **{"slug": "cup", "name": "Cup", "is_private": False, "upload_mib": 1} | fields,
        ladder=ladder,
        opens=now - timedelta(days=3),
        deadline=now - timedelta(days=1),
    )
    contest.organisers.add(organiser)
    for number in range(1, entries + 1):
        enter(contest, User.objects.create(username=f"student-{number}"), f"bot-{number}")
    return contest


def enter(contest, user, name):
    team = Team.objects.create(name=f"team of {user}")
    team.members.add(user)
    contest.members.create(user=user, registration=contest.registrations.create(team=team))
    bot = Bot.objects.create(name=name, owner=team)
    bot.current = Version.objects.create(
        bot=bot,
        number=1,
        source="never-read.zip",
        digest=f"{bot.pk:064x}",
        runtime="python",
        status=Version.Verdict.PASSED,
        passed_sizes=[contest.ladder.players],
        uploaded=contest.deadline - timedelta(hours=1),
    )
    bot.save()
    return bot.current


def version(number):
    return Version.objects.get(bot__name=f"bot-{number}")


def announced(contest, **terms):
    terms = announcing.Announcement(**{"name": "Final", "deals": 1, "is_final": True} | terms)
    field = finals.current_entries(contest)
    return announcing.announce(contest.organisers.get(), contest.ladder, field, terms)


def started(contest, **terms):
    tournament = announced(contest, **terms)
    controls.start(contest.organisers.get(), tournament)
    tournament.refresh_from_db()
    return tournament


def ranks(tournament):
    return dict(tournament.places.values_list("version__bot__name", "rank"))
