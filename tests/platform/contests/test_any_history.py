"""Whatever people do, in whatever order, each keeps one row, their extension and a fair warning."""

from contextlib import suppress
from functools import partial

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from arena.courses.rosters import Student
from hegemon.accounts.models import User
from hegemon.contests import changes, enrolment, grades, joining, rulings, teams
from hegemon.contests.previews import Consent, Unconfirmed
from hegemon.lib.refusals import Refused

from . import course

NAMES = ["ada", "bob", "cy", "di"]
people = st.sampled_from(NAMES)
rosters = st.dictionaries(people, st.sampled_from(["", "Owls", "Bats"]), min_size=1)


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

    @rule(roster=rosters)
    def import_roster(self, roster):
        students = [
            Student(line, name.title(), f"id-{name}", "", name, team)
            for line, (name, team) in enumerate(roster.items())
        ]
        good = [step.student for step in enrolment.plan(self.contest, students).steps]
        enrol = partial(enrolment.enrol, self.teacher, self.contest, good)
        assert self.attempt(enrol)
        assert all(len(self.rows(student.username)) == 1 for student in good)
        assert set(enrolment.plan(self.contest, good).counts) <= {"unchanged"}
        assert not changes.dry_run(enrol).effects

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


@pytest.mark.services  # for its length alone
@pytest.mark.timeout(900)
def test_a_place_survives_any_history(teacher, contest):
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
    run_state_machine_as_test(lambda: Course(teacher, contest, seen), settings=seeded)
    assert seen == {"confirmed", "refused", "entry changed", "extension changed"}
