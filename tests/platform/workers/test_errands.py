from datetime import timedelta
from http import HTTPStatus

import pytest
from django.db import transaction
from django.utils import timezone

from hegemon.jobs import errands
from hegemon.jobs.models import Errand, Presence, Role
from hegemon.lib.refusals import Refused
from hegemon.workers.errand_runner import ErrandRunner
from hegemon_kit.rules import GameError

calls = []


@errands.task()
def doubled(number):
    calls.append(number)
    if failure := {1: GameError("it broke"), 2: Refused("no", HTTPStatus.GONE), 3: OSError()}.get(
        number
    ):
        raise failure
    return {"twice": 2 * number}


@pytest.fixture(autouse=True)
def as_a_web_process(monkeypatch, errands_are_done_here):
    monkeypatch.setattr(errands, "are_done_here", False)
    calls.clear()


def send(number):
    with pytest.raises(errands.Unanswered) as raised:
        doubled(number)
    assert not raised.value.wait(0)


def do_all():
    for key in errands.waiting():
        assert errands.claim(key)
        assert not errands.claim(key)
        errands.do(key)


def test_all_who_ask_the_same_share_one_answer(db):
    send(21), send(21)
    do_all()
    assert doubled(21) == doubled(21) == {"twice": 42}
    assert calls == [21]


@pytest.mark.parametrize(
    ("number", "kind", "text"),
    [(1, GameError, "it broke"), (2, Refused, "no"), (3, Refused, "log")],
)
def test_a_failure_reaches_whoever_asked(db, number, kind, text):
    send(number)
    do_all()
    with pytest.raises(kind, match=text):
        doubled(number)


def test_one_that_was_lost_with_its_worker_is_sent_again(db):
    send(5)
    assert errands.claim(*errands.waiting())
    send(5)
    assert not errands.waiting()
    Errand.objects.update(kept_until=timezone.now() - timedelta(seconds=1))
    send(5)
    do_all()
    assert doubled(5) == {"twice": 10}


def test_a_page_waits_for_a_worker_but_never_in_a_transaction(transactional_db, monkeypatch):
    Presence.objects.create(name="w", role=Role.WORKER)
    with pytest.raises(errands.Unanswered), transaction.atomic():
        doubled(7)
    runner = ErrandRunner()
    runner.start()
    errands.are_done_here = False
    try:
        assert doubled(7) == {"twice": 14}
    finally:
        runner.stop()
