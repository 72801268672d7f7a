"""What the organiser does in the end-to-end test. It runs with that site's settings."""

from hegemon.accounts.models import User
from hegemon.bots.models import Bot
from hegemon.contests import finals, milestones
from hegemon.contests.models import Contest
from hegemon.tournaments import announcing, controls
from tests.platform.contests import course


def open_contest():
    teacher = User.objects.get(username="teacher")
    contest = course.new_contest(teacher, players=3, is_private=False)
    milestones.add(teacher, contest, Bot.objects.get(name="house:random").current, 60, 1, 15.0)


def start_tournament():
    teacher, contest = User.objects.get(username="teacher"), Contest.objects.get()
    field, terms = finals.current_entries(contest), announcing.Announcement("Rehearsal", deals=1)
    controls.start(teacher, announcing.announce(teacher, contest.ladder, field, terms))
