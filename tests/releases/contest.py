"""A graded contest for `make.py`, held inside its site."""

import io
from datetime import timedelta

from django.utils import timezone

from arena.courses.rosters import Student
from arena.tournaments.plan import Format
from hegemon.accounts.models import User
from hegemon.bots.models import Bot
from hegemon.contests import (
    enrolment,
    entering,
    finals,
    loading,
    milestones,
    rulings,
    setup,
    weighting,
)
from hegemon.jobs.models import Status
from hegemon.tournaments import announcing, controls
from hegemon.tournaments.models import Archive
from tests import bots
from tests.arena.courses.test_downloads import zipped
from tests.platform.contests import course
from tests.waiting import wait_until

from .make import SEARCHES

DAY = timedelta(days=1)


def hold(password):
    organiser = User.objects.get(username="author")
    organiser.set_password(password)
    organiser.save()
    now = timezone.now().replace(second=0, microsecond=0)
    terms = {"game": "trail", "page": "# Règles\nBe *kind*.", "opens": now - 9 * DAY}
    contest = course.new_contest(organiser, **terms)
    contest.ladder.row().update(paused_until=now + DAY)  # practice would make the site large
    opponent = Bot.objects.get(name="house:random", game="trail").current
    milestone = milestones.add(organiser, contest, opponent, 60, 4)
    terms = {"rank_points": 4, "due": now - 2.5 * DAY, "late_percent": 10}
    weighting.change(organiser, contest, terms, {milestone.pk: 6})
    contest.refresh_from_db()

    names = ("Student One", "Student Two", "Student Three", "Student Four", "Student Five")
    students = [Student(0, name, f"007{n}", "", "", "") for n, name in enumerate(names, 1)]
    enrolment.enrol(organiser, contest, students)
    course.upload(course.entrant(contest, "学生"), contest, source=SEARCHES)
    with_times = {
        f"1-9 - Student One - {now - 4 * DAY:%b %d, %Y %I%M %p}/main.py": SEARCHES,
        f"2-9 - Student Two - {now - 2 * DAY:%b %d, %Y %I%M %p}/main.py": SEARCHES,
    }
    without_times = {
        "Student Three_13_assignsubmission_file/main.py": bots.source(),
        "Student Four_14_assignsubmission_file/main.py": "def main(:",
    }
    for files in (with_times, without_times):
        download = loading.receive(contest, io.BytesIO(zipped(files)))
        with loading.planning(download, {}) as (_, rows):
            assert loading.load(organiser, contest, rows) == len(files)
        loading.discard(download)

    setup.bring_forward(organiser, contest, "deadline")
    contest.refresh_from_db()
    wait_until(lambda: not entering.unsettled(contest))
    terms = announcing.Announcement("Final", Format.ROUND_ROBIN, 1, is_final=True)
    final = announcing.announce(organiser, contest.ladder, finals.frozen_entries(contest), terms)
    controls.start(organiser, final)
    wait_until(Archive.objects.filter(status=Status.FINISHED).exists, seconds=300)
    wait_until(lambda: not rulings.obstacles_to_conclusion(contest), seconds=300)
    rulings.conclude(organiser, contest)
