"""Schemathesis makes requests from the OpenAPI description, valid and not."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from hegemon.accounts.models import ApiToken
from hegemon.challenges import running
from hegemon.operations.hosting import add_game
from hegemon.uploads.connecting import connect
from hegemon.wsgi import application
from tests.games import HEAP
from tests.platform.making import finished_match, passed_version, publish

pytestmark = pytest.mark.services  # it needs none, but is too slow for every run

EXAMPLES = 40
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


@pytest.fixture
def schema(furnished, settings):
    settings.API_CALLS_PER_MINUTE = 10**6
    # As Django's own test client does, or the first request would end the test's transaction.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.fixture
def real_values(ladder, owner, bot, greedy):
    """Made-up ids find nothing, and would leave most of each operation untried."""
    version = passed_version(owner)
    match = finished_match(ladder, [version, greedy.current], forfeiting=[0], log="hello")
    publish(ladder)
    add_game(HEAP)
    add_game(HEAP, {"stones": 9})
    add_game("civ", remote=True)
    connection = connect(owner, "far", "civ", "", 1, [])
    challenge = running.compare_with_previous(owner, version)
    return {
        "bot": bot.pk,
        "bot_id": bot.pk,
        "opponent": greedy.pk,
        "number": 2,
        "version": 2,
        "slug": "2p",
        "ladder": "2p",
        "ladders": None,
        "contest": "",
        "name": "heap",
        "game": "",
        "game_id": match.games.get(rotation=0).pk,
        "seat": 0,
        "file": b"import sys",
        "challenge": challenge.pk,
        "challenge_id": challenge.pk,
        "key": connection.key,
    }


def test_no_reply_is_a_server_error_and_each_is_as_described(schema, real_values, owner):
    headers = {"Authorization": f"Bearer {ApiToken.issue(owner, 'fuzzing')}"}
    operations, succeeded = [each.ok() for each in schema.get_all_operations()], set()

    @settings(
        max_examples=EXAMPLES,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(data=st.data())
    def ask(operation, mode, data):
        case = data.draw(operation.as_strategy(generation_mode=mode))
        if data.draw(st.booleans()):
            for part in (case.path_parameters, case.query, case.body):
                if isinstance(part, dict):
                    part.update({name: real_values[name] for name in part.keys() & real_values})
        with transaction.atomic():
            reply = case.call_and_validate(headers=headers, checks=CHECKS)
            transaction.set_rollback(True)
        if reply.status_code < 300:
            succeeded.add(operation.label)

    for operation in operations:
        ask(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.path_parameters or operation.query or operation.body:
            ask(operation, schemathesis.GenerationMode.NEGATIVE)
    only_for_chess_and_go = {"GET /api/v1/games/{game_id}/export"}
    assert succeeded == {operation.label for operation in operations} - only_for_chess_and_go
