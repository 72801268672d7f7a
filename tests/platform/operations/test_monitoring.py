import logging
import re
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from hegemon.jobs.models import Role, Status, Trust
from hegemon.lib.log_filters import RepeatedWarningFilter
from hegemon.matches.models import Game, Match, Seat
from hegemon.operations.housekeeping import Housekeeping
from hegemon.workers.heartbeat import Heartbeat
from tests.platform import making
from tests.platform.costs import steps
from tests.site import ROOT

TOKEN = "t" * 32


def test_health_is_the_web_servers_unless_games_are_asked_about(client, crew):
    assert client.get("/healthz?games").json() == {"database": True, "games": True}
    crew[1].delete()
    assert [client.get(f"/healthz{query}").status_code for query in ("", "?games")] == [200, 503]


@pytest.mark.parametrize(
    ("token", "sent", "answer"),
    [(TOKEN, f"Bearer {TOKEN}", 200), (TOKEN, "Bearer é", 401), ("", "Bearer ", 401)],
)
def test_metrics_need_the_token(token, sent, answer, client, settings, db):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", headers={"Authorization": sent}).status_code == answer


def test_metrics_tell_the_queue_and_are_all_in_the_manual(
    crew, queue, ladder, greedy, staff, browser_of
):
    queue(), queue(Status.WAITING, not_before=timezone.now() - timedelta(hours=1))
    last_game = making.finished_match(ladder, [greedy.current] * 2).games.latest("id")
    text = browser_of(staff).get("/metrics").text
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["hegemon_games_total",] == last_game.pk
    assert (values["hegemon_workers",], values["hegemon_problems",]) == (1, 0)
    statuses = ("waiting", "running", "failed")
    assert [values["hegemon_jobs", "match", status] for status in statuses] == [1, 0, 1]
    assert 3600 <= values["hegemon_longest_wait_seconds", "match"] < 7200
    manual = (ROOT / "docs/operators.md").read_text()
    assert {name for name, *_ in values} == set(re.findall(r"^\| `(hegemon_\w+)", manual, re.M))


def test_none_of_it_works_harder_as_history_grows(crew, queue, ladder, greedy, staff, browser_of):
    client, version = browser_of(staff), greedy.current
    queue(), queue(Status.WAITING)

    def add_history(games):
        played = {"ladder": ladder, "finished": timezone.now()}
        matches = Match.objects.bulk_create(
            Match(**played, slots=[], batch=0, status=Status.FINISHED) for _ in range(games)
        )
        seated = {"version": version, "bot": greedy, "rank": 1, "score": 1, "moves": 0, "ms": 0}
        Seat.objects.bulk_create(
            Seat(game=game, number=0, log="log" * (index >= games - 250), **seated)
            for index, game in enumerate(
                Game.objects.bulk_create(
                    Game(**played, match=match, rotation=0, moves=0) for match in matches
                )
            )
        )

    def look():
        for path in ("/status/", "/metrics", "/healthz"):
            assert client.get(path).status_code == 200
        Housekeeping().advance()

    add_history(250)
    few = steps(look)
    Seat.objects.update(log="")
    add_history(2250)
    assert steps(look) < 1.2 * few


def test_a_worker_touches_its_heartbeat_file_only_once_it_can_play(db, settings, tmp_path):
    settings.HEARTBEAT_FILE = file = tmp_path / "heartbeat"
    heartbeat = Heartbeat(Role.WORKER)
    heartbeat.beat()
    assert not file.exists()
    heartbeat.report(least_trust=Trust.ANYONE)
    heartbeat.beat()
    assert file.exists()


def test_a_warning_is_logged_once_a_minute():
    def passes(text, second):
        fields = {"name": "hegemon.workers", "levelno": logging.WARNING, "created": second}
        return repeats.filter(logging.makeLogRecord({"msg": text, **fields}))

    repeats = RepeatedWarningFilter()
    said = [("away", 0), ("away", 30), ("other", 31), ("away", 59), ("away", 61)]
    assert [passes(*each) for each in said] == [True, False, True, False, True]
