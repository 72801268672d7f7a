import gzip
import json
import re

import pytest
from django.core.files.storage import default_storage

from hegemon.ladders.models import Ladder
from hegemon.matches.models import Match
from hegemon.queries import game_lists
from hegemon.web.templatetags.seating import outcome_for, players
from tests.platform import making
from tests.platform.pages.reading import Html


@pytest.fixture
def pair(bot, greedy):
    return [bot.current, greedy.current]


def games_of(match):
    return list(game_lists.with_seats(match.games.order_by("rotation")))


def test_older_leads_through_every_game_once(ladder, pair, client, monkeypatch):
    monkeypatch.setattr(game_lists, "GAMES_A_PAGE", 3)
    games = [game for _ in range(3) for game in games_of(making.finished_match(ladder, pair))]
    first = client.get("/games/?ladder=2p")
    [older] = [link for link in Html(first).links if "before" in link]
    last = client.get(f"/games/{older}")
    assert first.context["games"] + last.context["games"] == games[::-1]
    assert older.startswith("?ladder=2p")
    assert "Older" not in Html(last).text


def test_a_ladder_with_only_an_unfinished_match_has_no_games(ladder, pair, client):
    Match.between(ladder, pair, batch=0).save()
    making.finished_match(Ladder.objects.get(slug="3p"), [*pair, pair[1]])
    assert "No games yet" in Html(client.get("/games/?ladder=2p")).text


@pytest.mark.parametrize(
    ("ranks", "forfeiting", "outcome"),
    [([1, 2], [], "won"), ([1, 1], [], "tied"), ([2, 1], [], "lost"), ([2, 1], [0], "forfeited")],
)
def test_a_list_says_how_a_game_went_for_a_bot(ladder, pair, bot, ranks, forfeiting, outcome):
    match = making.finished_match(ladder, pair, ranks, forfeiting=forfeiting)
    assert [outcome_for(game, bot) for game in games_of(match)] == [outcome] * 2


def test_a_tournaments_names_follow_their_bots_round_the_table(pair):
    ladder, versions = Ladder.objects.get(slug="3p"), [*pair, pair[1]]
    match = Match.between(ladder, versions, batch=0, names=["A", "B", "C"])
    games = games_of(making.finished_match(ladder, versions, match=match))
    winners = [player.name for game in games for player in players(game) if player.is_first]
    assert winners == ["A"] * 3


def test_each_game_of_a_deal_links_to_the_others_by_who_starts(pair, client):
    ladder = Ladder.objects.get(slug="3p")
    games = games_of(making.finished_match(ladder, [*pair, pair[1]]))
    starters = ["scout v1", "house:greedy", "house:greedy"]
    for shown in games:
        assert client.get(shown.get_absolute_url()).context["data"]["siblings"] == [
            {"label": f"{name} starts", "url": game.get_absolute_url(), "current": game == shown}
            for name, game in zip(starters, games, strict=True)
        ]


def test_only_a_bots_own_people_get_its_log_and_report(
    ladder, pair, teammate, outsider, staff, browser_of
):
    _, game = games_of(making.finished_match(ladder, pair, [2, 1], forfeiting=[0], log="my plan"))
    for person, seats in ((None, []), (outsider, []), (teammate, [1]), (staff, [0, 1])):
        reply = browser_of(person).get(game.get_absolute_url())
        page = Html(reply)
        assert reply.context["data"]["owned"] == seats
        assert [link for link in page.links if "/logs/" in link] == [
            f"/games/{game.pk}/logs/{seat}/" for seat in seats
        ]
        logs = browser_of(person).get(f"/games/{game.pk}/frames/logs/0").text
        assert ("my plan" in logs) == (making.REPORT["summary"] in page.text) == bool(seats)
        assert not seats or list(json.loads(logs)) == list(map(str, seats))


def test_a_replay_that_the_store_has_lost_is_explained(ladder, pair, client):
    game, _ = games_of(making.finished_match(ladder, pair))
    default_storage.delete(game.replay.name)
    for path in (f"/games/{game.pk}/frames/story/0", f"/games/{game.pk}/replay.json"):
        reply = client.get(path)
        assert reply.status_code == 503
        assert "replay cannot be read" in reply.text


@pytest.mark.parametrize(
    ("habits", "forfeiting", "label"),
    [
        ({"majority/science": 1}, [2], "Majorities after a stand-in's hegemony"),
        ({}, [2], "A stand-in's hegemony"),
        ({"hegemony/science": 1}, [2], "Hegemony"),
        ({"hegemony/science": 1}, [], "Hegemony"),
    ],
)
def test_an_ending_says_how_the_winner_won(bot, greedy, client, habits, forfeiting, label):
    match = making.finished_match(
        Ladder.objects.get(players=3),
        [bot.current, greedy.current, greedy.current],
        ending="hegemony",
        habits=[habits, {}, {}],
        forfeiting=forfeiting,
    )
    for path in ("/games/", match.games.first().get_absolute_url()):
        assert f"{label}, " in Html(client.get(path)).text


def test_a_shared_link_has_a_title_and_a_picture(ladder, pair, client):
    game, _ = games_of(making.finished_match(ladder, pair))
    page = client.get(game.get_absolute_url()).text
    told = dict(re.findall(r'<meta property="og:(\w+)" content="(.*?)">', page))
    assert told["title"] == f"{pair[0]} vs {pair[1]}"
    assert told["image"].startswith("http://testserver/")
    assert client.get(told["image"]).getvalue().startswith(b"\x89PNG")


def test_scripts_are_sent_compressed_and_are_not_sent_twice(client):
    path, gzipped = "/static/viewer/player/main.js", {"Accept-Encoding": "gzip"}
    packed = client.get(path, headers=gzipped)
    assert gzip.decompress(packed.content) == client.get(path).getvalue()
    assert packed["Content-Length"] == str(len(packed.content))
    assert client.get(path, headers=gzipped | {"If-None-Match": packed["ETag"]}).status_code == 304
