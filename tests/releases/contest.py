"""A contest for `make.py`, held inside its site."""

from arena.tournaments import Format
from hegemon.accounts.models import User
from hegemon.contests import entering, finals, rulings, setup
from hegemon.jobs.models import Status
from hegemon.tournaments import announcing, controls
from hegemon.tournaments.models import Archive
from tests.platform.contests import course
from tests.waiting import wait_until


def hold(password):
    organiser = User.objects.get(username="author")
    organiser.set_password(password)
    organiser.save()
    contest = course.new_contest(organiser, page="# Règles\nBe *kind*.", is_private=True)
    course.add_milestone(contest, deals=1)
    for name in ("student-1", "student-2", "学生"):
        course.upload(course.entrant(contest, name), contest)
    setup.bring_forward(organiser, contest, "deadline")
    contest.refresh_from_db()
    wait_until(lambda: not entering.unsettled(contest))

    terms = announcing.Terms("Final", Format.ROUND_ROBIN, 1, is_final=True)
    final = announcing.announce(organiser, contest.ladder, finals.frozen_entries(contest), terms)
    controls.start(organiser, final)
    wait_until(Archive.objects.filter(status=Status.FINISHED).exists, seconds=180)
    wait_until(lambda: not rulings.obstacles_to_conclusion(contest), seconds=180)
    rulings.conclude(organiser, contest)
