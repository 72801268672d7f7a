"""An OpenSpiel game on a site, from `game add` to its replay."""

import re

from django.utils.html import strip_tags

from arena.replays import tracks
from hegemon.bots.models import Bot
from hegemon.contests.models import Contest
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Game, Match
from hegemon.operations.hosting import add_game
from tests.engine.openspiel.games import uninstall
from tests.platform import making


def test_each_table_size_gets_a_ladder_with_the_games_clock_and_house_bots(db, client):
    add_game("openspiel:snake", {"rows": 6})
    ladders = Ladder.objects.filter(game="openspiel:snake")
    assert [(each.slug, each.move_ms, each.options) for each in ladders] == [
        ("openspiel-snake-2p", 500, {"rows": 6}),
        ("openspiel-snake-4p", 500, {"rows": 6}),
    ]
    assert {bot.name for bot in ladders[0].bots.all()} == {"house:random", "house:mcts"}
    page = strip_tags(client.get("/game/openspiel:snake/").text)
    assert "--game openspiel:snake --option rows=6" in page


def test_the_rules_page_has_a_real_position(db, client):
    add_game("openspiel:chess")
    page = client.get("/rules/?game=openspiel:chess").text
    assert re.search(r"(\w+/){7}\w+ w ", page)
    assert 'href="/manual/engines/"' in page


def test_a_contests_form_has_the_games_clock_and_tries_its_options(db, staff, browser_of):
    add_game("openspiel:laser_tag")
    desk, address = browser_of(staff), "/contests/new/?game=openspiel:laser_tag"
    form = desk.get(address).context["form"]
    sent = {field.name: field.value() for field in form if field.value() is not None}
    sent |= {"name": "Tag", "slug": "tag", "time_zone": "UTC"}
    sent |= {"opens": "2020-01-01T00:00", "deadline": "2099-01-01T00:00"}
    assert "cannot play laser_tag" in desk.post(address, sent | {"option_grid": "?"}).text
    as_a_browser_sends_it = sent["option_grid"].replace("\n", "\r\n")
    assert desk.post(address, sent | {"option_grid": as_a_browser_sends_it}).status_code == 302
    ladder = Contest.objects.get().ladder
    assert (ladder.move_ms, ladder.options) == (20, {})


def test_a_stored_game_still_opens_when_openspiel_is_gone(db, owner, worker, client, monkeypatch):
    add_game("openspiel:tic_tac_toe")
    version = making.passed_version(owner, game="openspiel:tic_tac_toe")
    random = Bot.objects.get(name="house:random", game="openspiel:tic_tac_toe").current
    ladder = Ladder.objects.get(slug="openspiel-tic_tac_toe-2p")
    Match.between(ladder, [version, random], batch=0).save()
    assert worker.work()
    address = Game.objects.earliest("id").get_absolute_url()
    uninstall(monkeypatch)
    monkeypatch.setattr(tracks, "draw_aside", tracks._draw_record)  # a child would find OpenSpiel
    assert "plays x(" in client.get(f"{address}frames/story/0").text
    for other in (
        address,
        "/",
        "/games/",
        ladder.get_absolute_url(),
        version.bot.get_absolute_url(),
    ):
        assert client.get(other).status_code == 200
