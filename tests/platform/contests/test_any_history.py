"""Whatever people do, in whatever order, each keeps one row, their extension and a fair warning.

Their grade depends on what they handed in and on the terms in force, and on nothing else.
"""

import io
import math
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from arena.courses.rosters import Student
from hegemon.accounts.models import User
from hegemon.contests import (
    arrivals,
    changes,
    enrolment,
    grades,
    joining,
    loading,
    rulings,
    setup,
    teams,
    weighting,
)
from hegemon.contests.previews import Consent, Unconfirmed
from hegemon.lib.refusals import Refused
from tests import bots
from tests.arena.courses.test_downloads import zipped

from . import course

NAMES = ["ada", "bob", "cy", "di"]
people = st.sampled_from(NAMES)
rosters = st.dictionaries(people, st.sampled_from(["", "Owls", "Bats"]), min_size=1)


def load(teacher, contest, files):
    contest.refresh_from_db()
    sources = {path: f"# {remark}\n{bots.source()}" for path, remark in files.items()}
    download = loading.receive(contest, io.BytesIO(zipped(sources)))
    with loading.planning(download, {}) as (_, rows):
        loading.load(teacher, contest, rows, loading.Answers())
    course.check_all()


class Course(RuleBasedStateMachine):
    """A roster names each person by their username, as `Ada` for the account `ada`."""

    def __init__(self, teacher, contest, seen):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.teacher, self.contest, self.seen = teacher, contest, seen
        self.users = {name: User.objects.create(username=name) for name in NAMES}
        self.extensions = {}
        self.dead_links = set()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def rows(self, name):
        """The one that they use comes first. The second is a place that they have yet to claim."""
        members = self.contest.members
        return [*members.filter(user=self.users[name]), *members.filter(user=None, username=name)]

    def state(self):
        """By person: their team's link, their entry and their team's extension."""
        lines = sorted(grades.lines(self.contest), key=lambda line: bool(line.member.user))
        return {
            str(line.member.user or line.member.username): (
                line.team and (line.team.pk, line.team.invitation),
                line.entry,
                line.team and line.team.extension,
            )
            for line in lines
        }

    def attempt(self, act, announced=None):
        """As a page does it. `announced` is the person whose change the button itself names."""
        before, log = self.state(), self.contest.acts.order_by("pk")
        lines_before, warned = log.count(), set()
        try:
            try:
                act(consent=Consent())
            except Unconfirmed as stopped:
                assert (self.state(), log.count()) == (before, lines_before)
                warned = {effect.person.lower() for effect in stopped.preview.effects}
                act(consent=Consent(stopped.preview.fingerprint))
                self.seen.add("confirmed")
        except Refused:
            assert (self.state(), log.count()) == (before, lines_before)
            self.seen.add("refused")
            return False

        after, told = self.state(), "\n".join(each.what for each in log[lines_before:]).lower()
        for name in NAMES:
            (team, entry, extension), (new_team, new_entry, new_extension) = (
                each.get(name, (None, None, None)) for each in (before, after)
            )
            if entry != new_entry or (extension and extension != new_extension):
                assert name in warned or name in (announced or ())
                assert f"changed the grade sheet for {name}:" in told
                self.seen.add("entry changed" if entry != new_entry else "extension changed")
            if team and team[0] != (new_team and new_team[0]):
                self.dead_links.add(team[1])
        self.check()
        return True

    def check(self):
        for name in NAMES:
            rows = self.rows(name)
            latest = max((row.extension for row in rows if row.extension), default=None)
            assert latest == self.extensions.get(name)
        for team in self.contest.registrations.all():
            members = list(team.members.all())
            assert len(members) <= self.contest.team_size
            assert members or team.team.bots.exists()
            assert set(team.team.members.all()) == {each.user for each in members} - {None}
            extensions = [each.extension for each in members if each.extension]
            assert team.extension == max(extensions, default=None)
            assert team.invitation not in self.dead_links
        assert not self.contest.members.filter(registration=None).exclude(extension=None)
        assert not self.contest.acts.filter(what__contains="not joined")

    @initialize(early=st.sets(people), roster=rosters, uploaders=st.sets(people))
    def begin(self, early, roster, uploaders):
        for name in sorted(early):
            self.follow_the_general_link(name)
        self.import_roster(roster)
        for name in sorted(uploaders):
            self.follow_the_general_link(name)
            self.upload(name)

    @rule(name=people)
    def follow_the_general_link(self, name):
        joining.join(self.users[name], self.contest)

    @rule(name=people)
    def follow_the_personal_link(self, name):
        for place in self.contest.members.filter(user=None, username=name):
            assert self.attempt(partial(teams.claim, self.users[name], place))
            assert self.rows(name) == [place]

    @rule(name=people, friend=people)
    def follow_a_team_link(self, name, friend):
        if self.is_in(name) and self.is_in(friend):
            team = joining.registration_of(self.users[friend], self.contest)
            self.attempt(partial(teams.join_team, self.users[name], team), [name])

    @rule(name=people)
    def leave_the_team(self, name):
        if self.is_in(name):
            self.attempt(partial(teams.leave_team, self.users[name], self.contest))

    @rule(name=people, title=st.sampled_from(["Owls", "Hawks", "Larks"]))
    def rename_the_team(self, name, title):
        with suppress(Refused):
            teams.name_team(self.users[name], self.contest, title)

    @rule(name=people)
    def upload(self, name):
        if self.is_in(name):
            course.enter(self.users[name], self.contest)

    @rule(name=people, day=st.integers(1, 3))
    def load_a_download(self, name, day):
        files = {f"Task_{name}_attempt_2026-03-0{day}-09-00-00_main.py": f"{name} {day}"}
        load(self.teacher, self.contest, files)
        if len(rows := self.rows(name)) == 1 and not rows[0].is_off_roster:
            assert self.state()[str(rows[0].user or name)][1]

    @rule(roster=rosters)
    def import_roster(self, roster):
        students = [
            Student(line, name.title(), f"id-{name}", "", name, team)
            for line, (name, team) in enumerate(roster.items())
        ]
        good = [step.student for step in enrolment.plan(self.contest, students).steps]
        enrol = partial(enrolment.enrol, self.teacher, self.contest, good)
        assert self.attempt(enrol)
        places = self.contest.members.values_list("username", flat=True)
        assert all(list(places).count(student.username) == 1 for student in good)
        assert set(enrolment.plan(self.contest, good).counts) <= {"unchanged"}
        assert not changes.dry_run(enrol).effects

    @rule()
    def merge_the_likely_twins(self):
        for place, twin in enrolment.likely_twins(self.contest):
            assert self.attempt(partial(teams.merge, self.teacher, place, twin))
            assert self.rows(place.username) == [place]

    @rule(name=people, hours=st.sampled_from([None, 1, 2]))
    def extend(self, name, hours):
        if len(rows := self.rows(name)) == 1:
            until = self.extensions[name] = hours and self.contest.deadline + hours * course.HOUR
            mates = rows[0].registration.members.all() if rows[0].registration else rows
            announced = [str(each).lower() for each in mates]
            assert self.attempt(partial(rulings.extend, self.teacher, rows[0], until), announced)

    @rule(name=people, other=people, is_swap=st.booleans())
    def move(self, name, other, is_swap):
        if (own := self.rows(name)) and (theirs := self.rows(other)):
            if is_swap:
                self.attempt(partial(teams.swap, self.teacher, own[0], theirs[0]))
            else:
                team = None if name == other else theirs[0].registration
                self.attempt(partial(teams.move, self.teacher, own[0], team))

    @rule(name=people)
    def remove(self, name):
        if len(rows := self.rows(name)) == 1:
            self.extensions.pop(name, None)
            assert self.attempt(partial(teams.remove, self.teacher, rows[0]), [name])

    def is_in(self, name):
        return self.contest.members.filter(user=self.users[name]).exists()


def march(day, hour=0, zone=UTC):
    return datetime(2026, 3, day, hour, tzinfo=zone)


# By name: who handed it in, and what the download says. The truth is in TRUE_TIMES.
ATTEMPTS = {
    "ada-9": ("ada", march(9, 20, None)),
    "ada-12": ("ada", march(12, 3, None)),
    "ada-27": ("ada", march(27, 3, None)),
    "bob-10": ("bob", march(10, 5, None)),
    "bob-broken": ("bob", march(11, 5, None)),
    "flo-broken": ("flo", "unknown"),
    "cy-late": ("cy", "late"),
    "di-unknown": ("di", "unknown"),
    "ed-on-time": ("ed", "on time"),
}
TRUE_TIMES = {"cy-late": march(14, 6), "di-unknown": march(10, 6)}
CLASS = ["ada", "bob", "cy", "di", "ed", "flo"]
PATHS = {"late": "{}_LATE_1_801_main.py", "on time": "{}_2_802_main.py"}
PATHS["unknown"] = "{}_3_assignsubmission_file/main.py"


class Grading(RuleBasedStateMachine):
    """After each step, the sheet is the one that is worked out here from the facts alone."""

    def __init__(self, teacher, contest, seen):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.teacher, self.contest, self.seen = teacher, contest, seen
        self.deadline, self.due, self.zone = march(13), None, "UTC"
        self.loaded, self.answered, self.extensions, self.pair = set(), set(), {}, ()
        self.enrol(CLASS, "")

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def enrol(self, names, team):
        students = [Student(n, name, "", "", name, team) for n, name in enumerate(names)]
        enrolment.enrol(self.teacher, self.contest, students)

    @initialize(names=st.sets(st.sampled_from(sorted(ATTEMPTS)), min_size=3))
    def begin(self, names):
        for name in sorted(names):
            self.load_a_download(name)

    @rule(name=st.sampled_from(sorted(ATTEMPTS)))
    def load_a_download(self, name):
        author, stated = ATTEMPTS[name]
        path = PATHS.get(stated) or f"Task_{{}}_attempt_{stated:%F-%H-%M-%S}_main.py"
        load(self.teacher, self.contest, {path.format(author): name})
        self.loaded.add(name)

    @rule()
    def make_a_team(self):
        self.enrol(pair := ("ada", "bob"), "Owls")
        self.pair = pair

    @rule(day=st.sampled_from([None, 8, 10, 12]))
    def set_the_due_time(self, day):
        with suppress(Refused):
            terms = {"due": day and march(day), "late_percent": 10 if day else 0}
            weighting.change(self.teacher, self.contest, terms, {})
            self.due = terms["due"]

    @rule(day=st.sampled_from([10, 13, 16]))
    def move_the_deadline(self, day):
        self.deadline = march(day)
        setup.change(self.teacher, self.contest, {"deadline": self.deadline})

    @rule(zone=st.sampled_from(["UTC", "Asia/Tokyo", "America/New_York"]))
    def set_the_zone(self, zone):
        self.zone = zone
        setup.change(self.teacher, self.contest, {"time_zone": zone})

    @rule(name=st.sampled_from(CLASS), day=st.sampled_from([None, 11, 17, 28]))
    def extend(self, name, day):
        with suppress(Refused):
            member = self.contest.members.get(username=name)
            rulings.extend(self.teacher, member, day and march(day))
            self.extensions[name] = day and march(day)

    @rule()
    def answer_the_questions(self):
        for question in arrivals.questions(self.contest).values():
            [submission] = question.submissions
            name = course.source_of(submission.version).split()[1]
            rulings.answer(self.teacher, self.contest, {submission: TRUE_TIMES[name]})
            self.answered.add(name)

    def expected(self, person):
        """Their entry, the days that it is late, and whether that waits for an answer."""
        team = self.pair if person in self.pair else [person]
        extensions = [*filter(None, map(self.extensions.get, team))]
        deadline = max([self.deadline, *extensions])
        due = max([min(self.due or self.deadline, self.deadline), *extensions])
        counting = []
        for name in self.loaded:
            author, stated = ATTEMPTS[name]
            if author not in team or "broken" in name:
                continue
            if name in TRUE_TIMES.keys() - self.answered:
                return name, None if self.due else 0, True
            if stated == "on time":
                return name, 0, False
            time = TRUE_TIMES.get(name) or stated.replace(tzinfo=ZoneInfo(self.zone))
            counting += [(time, name)] if time <= deadline else []
        time, name = max(counting, default=(due, None))
        return name, max(0, math.ceil((time - due) / timedelta(days=1))) if self.due else 0, False

    @invariant()
    def the_sheet_follows_from_the_facts(self):
        self.contest.refresh_from_db()
        for line in grades.lines(self.contest):
            entry = line.entry and course.source_of(line.entry).split()[1]
            assert (entry, line.days_late, bool(line.provisional)) == self.expected(
                str(line.member)
            )
            self.seen |= {line.status, "late" if line.days_late else "in time"}


def run(machine, teacher, contest):
    seen = set()
    seeded = settings(
        derandomize=True,
        database=None,
        phases=[Phase.generate],
        deadline=None,
        max_examples=12,
        stateful_step_count=15,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: machine(teacher, contest, seen), settings=seeded)
    return seen


@pytest.mark.services  # for its length alone
@pytest.mark.timeout(900)
def test_a_place_survives_any_history(teacher, contest):
    seen = run(Course, teacher, contest)
    assert seen == {"confirmed", "refused", "entry changed", "extension changed"}


@pytest.mark.services
@pytest.mark.timeout(900)
def test_grades_depend_on_the_facts_and_not_on_the_order_of_the_steps(teacher):
    contest = course.new_contest(teacher, team_size=2, opens=march(1), deadline=march(13))
    seen = run(Grading, teacher, contest)
    assert seen == {"final", "provisional", "no entry", "broken", "too late", "late", "in time"}
