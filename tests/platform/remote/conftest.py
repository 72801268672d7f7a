import pytest

from hegemon.ladders.models import Ladder
from hegemon.operations.hosting import add_game


class Author:
    """A client of the documented HTTP form."""

    def __init__(self, api, name="far", **terms):
        self.api = api
        reply = api.post("/api/v1/connections", {"name": name, **terms}, "application/json")
        assert reply.status_code == 201, reply.text
        self.about = reply.json()
        self.url = f"/api/v1/connections/{self.about['key']}"

    def fetch(self, query=""):
        return self.api.get(f"{self.url}/messages{query}").json()["items"]

    def answer(self, item, answer):
        return self.api.post(f"{self.url}/messages/{item['id']}", answer, "application/json")


@pytest.fixture
def remote_ladder(furnished):
    add_game("civ", remote=True)
    return Ladder.objects.get(slug="civ-2p-remote")


@pytest.fixture
def connect(api_of, owner):
    return lambda name="far", who=owner, **terms: Author(api_of(who), name, **terms)
