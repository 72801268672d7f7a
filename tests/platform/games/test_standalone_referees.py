"""A site whose game has a referee that starts its bots itself."""

from types import SimpleNamespace
from unittest.mock import Mock

from django.urls import reverse

from hegemon.cli import _site_games
from hegemon.jobs.models import Capacity
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Game
from hegemon.operations.hosting import add_game
from hegemon.rankings.matchmaking import queue_matches
from tests.arena.play.test_standalone_referees import BOT, REFEREE
from tests.platform import making
from tests.platform.cli.commands import hegemon


def test_it_has_a_ladder_and_says_why_nobody_can_play(
    db, owner, staff, worker, browser_of, tmp_path, monkeypatch
):
    (folder := tmp_path / "sums").mkdir()
    (folder / "referee.py").write_text(REFEREE)
    (folder / "game.toml").write_text(
        'name = "sums"\ntable_sizes = [2]\nreferee = "referee.py"\narguments = ["{seed}", "{bots}"]'
    )
    add_game(str(folder))
    browser, ladders = browser_of(owner), Ladder.objects.filter(slug="sums-2p")
    assert "already works" not in browser.get("/bots/new/?game=sums").text
    assert browser.get("/game/sums/").context["players"] == "my_bot my_bot"

    versions = [making.upload(owner, "good", BOT.format("print(2)"), game="sums")]
    assert worker.work()
    making.publish(ladders.get())
    queue_matches(ladders.get(), Capacity(1, 0))
    assert "Bots of one owner never meet" in browser.get("/ladders/sums-2p/").text
    assert "It waits for other people" in browser.get(versions[0].get_absolute_url()).text

    versions.append(making.upload(staff, "poor", BOT.format("print(1)"), game="sums"))
    assert worker.work()
    queue_matches(ladder := ladders.get(), Capacity(1, 0))
    assert not ladder.lacks_rivals
    assert worker.work()
    assert [rating.entry.version for rating in making.publish(ladder)] == versions

    assert "playOn" not in browser.get(f"/games/{Game.objects.first().pk}/").context["data"]
    for path in (f"/bots/{versions[0].bot_id}/", "/play/?game=sums"):
        page = browser.get(path)
        assert page.status_code == 200
        assert f"/bots/{versions[0].bot_id}/play/" not in page.text
    refusal = browser.post(reverse("play-bot", args=[versions[0].bot_id]), follow=True)
    assert "a person cannot play it" in refusal.text

    site = Mock(hosted_games=lambda: [SimpleNamespace(name="sums", current_version=1)])
    site.game_folder.return_value = browser.get("/api/v1/hosted-games/sums/folder").getvalue()
    monkeypatch.setattr(_site_games, "current_site", lambda: site)
    fetched = hegemon("game", "fetch", "sums", "--out", tmp_path / "fetched")
    assert "hegemon play my_bot my_bot" in fetched.output
