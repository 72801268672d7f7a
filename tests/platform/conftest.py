"""The fixed cast: an owner with a bot, a teammate, an outsider and a member of staff."""

import pytest
from django.core.cache import caches
from django.test import Client

from hegemon.accounts.models import ApiToken, User
from hegemon.bots.models import Bot
from hegemon.jobs import errands
from hegemon.ladders.models import Ladder
from hegemon.operations.installation import add_ladders_and_house_bots
from hegemon.workers.worker import Worker

from . import making


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Furnishing takes longer than most tests, so it is done once, outside their transactions."""
    with django_db_blocker.unblock():
        add_ladders_and_house_bots()


@pytest.fixture(autouse=True)
def same_start_in_any_order(request):
    if request.node.get_closest_marker("database"):
        request.getfixturevalue("furnished")


@pytest.fixture(autouse=True)
def errands_are_done_here(monkeypatch):
    """Most tests have no worker's threads. Those of errands turn this off."""
    monkeypatch.setattr(errands, "are_done_here", True)
    monkeypatch.setattr(errands, "may_wait", True)


@pytest.fixture
def furnished(db):
    caches["process"].clear()
    if not Ladder.objects.exists():  # a test that commits empties the database after it
        add_ladders_and_house_bots()


@pytest.fixture
def ladder(furnished):
    return Ladder.objects.get(slug="2p")


@pytest.fixture
def greedy(furnished):
    return Bot.objects.get(name="house:greedy")


@pytest.fixture
def owner(furnished):
    return User.objects.create_user("owner", password="owner's password")


@pytest.fixture
def teammate(owner):
    user = User.objects.create_user("teammate")
    owner.own_team().members.add(user)
    return user


@pytest.fixture
def outsider(furnished):
    return User.objects.create_user("outsider")


@pytest.fixture
def staff(furnished):
    return User.objects.create_superuser("staff")


@pytest.fixture
def bot(owner):
    """The owner's bot, active on every open ladder."""
    return making.passed_version(owner).bot


@pytest.fixture
def browser_of():
    """A client that is logged in as the given user, or as nobody."""

    def browser_of(user):
        client = Client()
        if user is not None:
            client.force_login(user)
        return client

    return browser_of


@pytest.fixture
def api_of():
    def api_of(user):
        return Client(headers={"Authorization": f"Bearer {ApiToken.issue(user, 'test')}"})

    return api_of


class OneJobAtATime(Worker):
    def work(self):
        has_begun = super().work()
        self.drain()
        return has_begun


@pytest.fixture
def worker(furnished):
    """A real worker on the local sandbox. It acts only when the test says so."""
    worker = OneJobAtATime()
    worker.worker_sandbox.choose()
    worker.heartbeat.beat()
    yield worker
    worker.worker_sandbox.close()
