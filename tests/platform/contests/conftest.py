import pytest

from hegemon.accounts.models import User

from . import course


@pytest.fixture
def teacher(furnished):
    """An organiser who is not of the staff."""
    return User.objects.create_user("teacher")


@pytest.fixture
def contest(teacher):
    return course.new_contest(teacher, team_size=2)


@pytest.fixture
def desk(teacher, browser_of):
    return browser_of(teacher)


@pytest.fixture
def ada(contest):
    return course.entrant(contest, "ada")


@pytest.fixture
def bob(contest):
    return course.entrant(contest, "bob")
