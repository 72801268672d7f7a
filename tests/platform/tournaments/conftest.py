import pytest

from hegemon.accounts.models import User
from tests.browser import browser, open_page, page  # noqa: F401

from . import cast


@pytest.fixture
def organiser(furnished):
    return User.objects.create(username="organiser")


@pytest.fixture
def contest(organiser):
    return cast.closed_contest(organiser)
