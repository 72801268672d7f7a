"""Quick ways to a contest with people, entries and results."""

import html
import io
import re
import zipfile
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from arena.reports.report import Report
from hegemon.accounts.models import User
from hegemon.bots.models import Bot, Version
from hegemon.challenges import running as challenges
from hegemon.challenges.models import Challenge
from hegemon.contests import entering, milestones, scheduled_work, setup, teams
from hegemon.contests.models import Contest
from hegemon.jobs.models import Capacity, Status
from hegemon.matches.models import Match
from hegemon.uploads import checks
from hegemon.web.contests.forms import default_terms
from tests import bots
from tests.platform import making

HOUR = timedelta(hours=1)


def new_contest(organiser, slug="course", **terms):
    usual = {"name": "Games 101", "page": "", "opens": timezone.now() - 48 * HOUR}
    return setup.create(organiser, slug, default_terms() | usual | terms)


def entrant(contest, username):
    user = User.objects.create_user(username)
    teams.join(user, contest)
    return user


def place_of(user, contest):
    return contest.members.get(user=user)


def preview(desk, text, encoding="utf-8"):
    file = SimpleUploadedFile("roster.csv", text.encode(encoding))
    return desk.post("/contests/course/people/roster/", {"file": file}, follow=True)


def enrol(desk, text, **typed):
    shown = preview(desk, text).context
    sent = {"previewed": shown["previewed"], "seen": shown["preview"].fingerprint}
    return desk.post("/contests/course/people/roster/import/", sent | typed)


def confirm(browser, reply, **typed):
    """Press Confirm on the page that a POST came back with."""
    assert "Nothing has changed yet" in reply.text
    form = reply.text.partition('<form class="panel stack"')[2].partition("</form>")[0]
    sent = {}
    for name, value in re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', form):
        sent.setdefault(name, []).append(html.unescape(value))
    return browser.post(reply.request["PATH_INFO"], sent | typed)


def effects(reply):
    return [tuple(effect[1:]) for effect in reply.context["preview"].effects]


def upload(user, contest, name="scout", source=None):
    content = io.BytesIO((source or bots.source()).encode())
    return entering.upload(user, contest, name, content, "main.py")


def pass_check(version):
    version.checks.update(status=Status.FINISHED)
    version.refresh_from_db()
    version.bot.refresh_from_db()
    checks._pass(version, [version.bot.contest.ladder.players])
    return version


def check_all():
    """On paper: a bot fails if its source says that it is broken."""
    for version in Version.objects.filter(status=Version.Verdict.CHECKING).order_by("pk"):
        if "broken" in source_of(version):
            version.checks.update(status=Status.FINISHED)
            checks._fail(version, [], Report("crash", "It crashed."))
        else:
            pass_check(version)


def source_of(version):
    with version.open_source() as file:
        return zipfile.ZipFile(file).read("main.py").decode()


def enter(user, contest, name="scout", source=None):
    return pass_check(upload(user, contest, name, source))


def entry_of(user, contest):
    contest.refresh_from_db()
    return entering.entries(contest)[place_of(user, contest).registration]


def close(contest):
    """As if the deadline had passed an hour ago, and all uploads had come before it."""
    deadline = timezone.now() - HOUR
    for bot in Bot.objects.filter(owner__registration__contest=contest):
        bot.versions.update(uploaded=deadline - HOUR)
    Contest.objects.filter(pk=contest.pk).update(deadline=deadline)
    contest.refresh_from_db()


def add_milestone(contest, percent=60, deals=2, against="house:greedy"):
    opponent = Bot.objects.get(name=against).current
    return milestones.add(contest.organisers.first(), contest, opponent, percent, deals)


def advance(contest):
    """A tick of the contest and its measurements."""
    contest.refresh_from_db()
    scheduled_work.advance(contest, Capacity(workers=1))
    for challenge in Challenge.objects.filter(series__over=False):
        challenges.advance(challenge, Capacity(workers=1))


def finish(match, *, is_won):
    challenge = match.series.challenge
    versions = [challenge.challenger, challenge.opponent]
    making.finished_match(match.ladder, versions, [1, 2] if is_won else [2, 1], match=match)
    match.games.update(concealed=match.series.concealed)


def measure(contest, wins=lambda match: True):
    """Play every measurement that is due to its end, on paper."""
    idle = 0
    while idle < 2:
        advance(contest)
        due = list(Match.objects.due().filter(series__challenge__requested=False))
        idle = 0 if due else idle + 1
        for match in due:
            finish(match, is_won=wins(match))
