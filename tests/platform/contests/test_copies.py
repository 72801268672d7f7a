"""The organisers' search for likely copies."""

from unittest.mock import Mock

from django.core.files.uploadedfile import SimpleUploadedFile

from arena.cores import Stopped
from hegemon.accounts.deletion import delete_account
from hegemon.contests import copy_search
from hegemon.contests.models import Comparison
from tests import bots

from . import course

COPIES = "/contests/course/grades/copies/"
OWN = """\
def pick(legal, turn):
    scores = {action: len(action) * turn % 7 for action in legal if action != "<b>end</b>"}
    best = sorted(scores, key=lambda action: (-scores[action], action))[:3]
    return best[turn % len(best)] if best and turn > 2 else legal[-1]
"""
SOURCE = bots.source(before=OWN, decide="say(id=id, action=pick(legal, id))")


def test_a_worker_compares_in_steps_and_the_page_shows_the_code(
    contest, desk, ada, bob, worker, monkeypatch
):
    monkeypatch.setattr("arena.similarity.play.POSITIONS", 60)
    assert "at least 2 entries" in desk.post(COPIES, {"starter": ""}).text
    first = course.enter(ada, contest, source=SOURCE)
    second = course.enter(bob, contest, source=SOURCE.replace("scores", "merits"))
    course.enter(course.entrant(contest, "cy"), contest)
    desk.post(COPIES, {"starter": SimpleUploadedFile("main.py", bots.source().encode())})
    assert "Waiting for a worker" in desk.get(COPIES).text

    with monkeypatch.context() as stopping:
        answers = [copy_search._ask, Mock(side_effect=Stopped)]
        stopping.setattr(copy_search, "_ask", lambda *given: answers.pop(0)(*given))
        assert worker.work()
    assert "1 of 3 bots have played" in desk.get(COPIES).text
    while worker.work():
        pass
    page = desk.get(COPIES)
    assert (page.context["flagged"], page.context["is_running"]) == (1, False)
    [(pair, (a, _), (b, _)), *_] = page.context["pairs"]
    assert (a, b, pair.code > 0.5, pair.play) == (first, second, True, 1)

    address = f"{COPIES}{first.pk}/{second.pk}/"
    text = desk.get(address).text
    assert all(part in text for part in ("scores", "merits", "not proof", "&lt;b&gt;end"))
    desk.post(COPIES, {"starter": ""})
    assert Comparison.objects.get().starter
    delete_account(ada)
    while worker.work():
        pass
    assert "scores" not in desk.get(address).text
