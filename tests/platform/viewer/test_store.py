"""A site's replays are drawn once, by a worker, and kept within their room."""

import gzip
import json
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db.models import Sum
from django.utils import timezone

from arena.replays import tracks
from hegemon.drawings import store
from hegemon.drawings.models import Drawing, Part
from hegemon.games.models import GameVersion
from hegemon.jobs import errands
from hegemon.jobs.models import Presence, Role
from hegemon.operations.game_warnings import game_warnings
from hegemon_kit.rules import GameError
from tests.platform import making


@pytest.fixture
def games(ladder, bot, greedy):
    match = making.finished_match(ladder, [bot.current, greedy.current], log="my plan")
    return list(match.games.order_by("rotation"))


@pytest.fixture
def walks(monkeypatch):
    """The tracks that were drawn. It saves the start of a child process for each."""
    begun = []

    def draw(*asked):
        begun.append(asked[-1])
        return tracks._draw_record(*asked)

    monkeypatch.setattr(tracks, "draw_aside", draw)
    return begun


@pytest.fixture
def no_sandbox_here(monkeypatch):
    monkeypatch.setattr(errands, "are_done_here", False)
    monkeypatch.setattr(store, "_WAIT_SECONDS", 0)


def part(client, game, name, **headers):
    return client.get(f"/games/{game.pk}/frames/{name}", headers=headers)


def test_only_the_track_that_is_asked_for_is_drawn_and_only_once(games, client, walks):
    assert client.get(games[0].get_absolute_url()).status_code == 200
    assert walks == []
    plain = part(client, games[0], "seat1/0")
    packed = part(client, games[0], "seat1/0", accept_encoding="gzip, br")
    assert packed["Content-Encoding"] == "gzip"
    assert json.loads(gzip.decompress(packed.content)) == plain.json()
    assert part(client, games[0], "seat1/1").status_code == 200
    assert part(client, games[0], "seat1/999").status_code == 404
    assert walks == ["seat1"]


def test_nothing_that_is_stored_holds_a_log(games, owner, browser_of, walks):
    for name in ("story/0", "all/0", "moves0/0"):
        assert "my plan" not in part(browser_of(owner), games[0], name).text
    logs = part(browser_of(owner), games[0], "logs/0")
    assert ("my plan" in logs.text, logs["Cache-Control"]) == (True, "no-store")
    assert not any(b"my plan" in gzip.decompress(one.content) for one in Part.objects.all())


def test_the_story_follows_a_new_name(games, bot, client, walks):
    assert bot.name in part(client, games[0], "story/0").text
    type(bot).objects.filter(pk=bot.pk).update(name="Renamed")
    assert "Renamed v1" in part(client, games[0], "story/0").text


def test_a_crowd_shares_one_errand_and_the_page_draws_nothing(
    games, client, walks, no_sandbox_here
):
    Presence.objects.create(name="worker", role=Role.WORKER, seen=timezone.now())
    assert {part(client, games[0], f"all/{n}").status_code for n in (0, 0, 1)} == {202}
    [key] = errands.waiting()
    assert walks == []
    errands.do(key)
    assert part(client, games[0], "all/1").status_code == 200


def test_with_no_worker_a_page_draws_only_a_bundled_game(games, client, walks, no_sandbox_here):
    assert part(client, games[0], "story/0").status_code == 200
    GameVersion.objects.update(bundled="")
    refusal = part(client, games[1], "story/0")
    assert (refusal.status_code, len(walks)) == (503, 1)
    assert "none is running" in refusal.json()["detail"]


def test_the_drawing_that_was_read_longest_ago_gives_way(games, client, settings, walks):
    part(client, games[0], "seat0/0"), part(client, games[0], "seat1/0")
    room = Drawing.objects.aggregate(size=Sum("size"))["size"] * 1.2
    settings.FRAMES_MIB = room / 2**20
    Drawing.objects.update(read=timezone.now() - timedelta(days=1))
    for name in ("seat0/0", "all/0", "seat0/0", "seat1/0"):
        assert part(client, games[0], name).status_code == 200
        assert sum(len(one.content) for one in Part.objects.all()) <= room
    assert walks == ["seat0", "seat1", "all", "seat1"]


def test_a_game_that_is_larger_than_the_room_names_the_setting(games, client, settings):
    settings.FRAMES_MIB = 100 / 2**20
    assert "HEGEMON_FRAMES_MIB" in part(client, games[0], "story/0").json()["detail"]
    assert not Part.objects.exists()


def test_the_staff_learn_of_a_game_that_cannot_be_drawn(games, client, monkeypatch):
    monkeypatch.setattr(tracks, "draw_aside", Mock(side_effect=GameError("`picture` hangs")))
    assert part(client, games[0], "story/0").status_code == 503
    [warning] = game_warnings()
    assert warning.endswith("A replay could not be drawn: `picture` hangs")
