import pytest

from hegemon.jobs.models import Presence, Role, Status, Trust
from hegemon.matches.models import Match
from tests.browser import browser, open_page, page  # noqa: F401


@pytest.fixture
def crew(db):
    """A scheduler, and a worker that is ready."""
    return (
        Presence.objects.create(name="attic:7:beef", role=Role.SCHEDULER),
        Presence.objects.create(name="cellar:8:cafe", role=Role.WORKER, least_trust=Trust.ANYONE),
    )


@pytest.fixture
def queue(ladder, bot, greedy):
    def queue(status=Status.FAILED, **fields):
        versions = [bot.current, greedy.current]
        match = Match.between(ladder, versions, batch=0, status=status, **fields)
        match.save()
        return match

    return queue
