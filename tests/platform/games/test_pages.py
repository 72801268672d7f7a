"""A site with several games keeps them apart, and one without CIV shows nothing of it."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection

from hegemon.bots.models import Bot
from hegemon.challenges import running as challenges
from hegemon.contests import exports, milestones
from hegemon.contests.models import Contest
from hegemon.jobs.models import Capacity
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Match
from hegemon.operations.hosting import add_game
from hegemon.tournaments import entrants
from tests import bots
from tests.platform import making
from tests.platform.contests import course

from .conftest import HEAP


def post_bot(api, **fields):
    file = SimpleUploadedFile("main.py", bots.source().encode())
    return api.post("/api/v1/bots", {"name": "scout", "file": file, **fields})


def test_an_upload_goes_to_one_game(heap, owner, api_of):
    api = api_of(owner)
    usual, named = post_bot(api).json(), post_bot(api, game="heap").json()
    assert (usual["game"], usual["ladders"]) == ("civ", ["2p", "3p", "4p"])
    assert (named["game"], named["ladders"]) == ("heap", ["heap-2p", "heap-3p"])
    assert post_bot(api, ladders="heap-3p").json()["id"] == named["id"] != usual["id"]
    assert "2p is for civ" in post_bot(api, game="heap", ladders="2p").json()["detail"]


@pytest.mark.parametrize("game", [str(HEAP), "connect_four"])
def test_no_page_or_call_can_name_code(game, owner, api_of, browser_of):
    assert "The site's games are: civ." in post_bot(api_of(owner), game=game).json()["detail"]
    for path in ("/rules/", "/first-bot/", "/download/go-bot.zip", "/ladders/", "/bots/new/"):
        assert browser_of(owner).get(path, {"game": game}).status_code == 404


def test_a_bot_never_meets_another_games_bots(heap, owner, greedy, ladder, api_of):
    api, version = api_of(owner), making.passed_version(owner, game="heap")
    for slug in ("2p", "heap-2p"):
        wanted = {"bot": version.bot_id, "opponent": greedy.pk, "ladder": slug}
        reply = api.post("/api/v1/challenges", wanted, "application/json")
        assert "does not play the game" in reply.json()["detail"]
    reply = api.patch(f"/api/v1/bots/{version.bot_id}", {"ladders": ["2p"]}, "application/json")
    assert "2p is for civ" in reply.json()["detail"]
    assert entrants.of_bots([version.bot_id, greedy.pk], ladder).versions == [greedy.current]


def test_navigation_shows_games_only_when_there_are_several(furnished, folder, client):
    assert "/game/civ/" not in client.get("/").text
    add_game(str(folder()))
    assert {"/game/civ/", "/game/heap/"} <= set(re.findall('href="(.*?)"', client.get("/").text))
    assert client.get("/ladders/?game=heap").url == "/ladders/heap-2p/"
    page = client.get("/first-bot/?game=heap").text
    assert "Its code runs in the sandbox" in page
    assert "heap-v1" in page
    assert "<code>house:random</code> Takes any legal action." in client.get("/game/heap/").text


def test_a_contest_with_options_grades_by_a_mean_score(heap, staff, browser_of, worker):
    desk = browser_of(staff)
    form = desk.get("/contests/new/?game=heap").context["form"]
    sent = {field.name: field.value() for field in form if field.value() is not None}
    sent |= {"name": "Stones", "slug": "course", "time_zone": "UTC"}
    sent |= {"opens": "2020-01-01T00:00", "deadline": "2099-01-01T00:00"}
    refused = desk.post("/contests/new/?game=heap", sent | {"option_stones": "few"})
    assert "must be a whole number" in refused.text
    made = desk.post("/contests/new/?game=heap", sent | {"option_stones": "1"})
    assert made.status_code == 302, made.context["form"].errors
    contest = Contest.objects.get()
    assert (contest.ladder.game, contest.ladder.options) == ("heap", {"stones": 1})
    for target in ("0.5", "0.6"):
        milestone = {"mean_score": target, "opponent": "house:random", "deals": 1}
        assert desk.post("/contests/course/grades/", milestone).status_code == 302

    course.upload(course.entrant(contest, "ada"), contest)
    assert worker.work()
    milestones.measure(contest)
    measured = [each.measurements.get() for each in contest.milestones.all()]
    for measurement in measured:
        challenges.advance(measurement.challenge, Capacity(1, 0))
        assert worker.work()
        challenges.advance(measurement.challenge, Capacity(1, 0))

    # With one stone, the first seat scores 1 and the second 0.
    assert [(each.mean_score, each.is_met) for each in measured] == [(0.5, True), (0.5, False)]
    assert "Mean score against house:random (target 0.5 points)" in exports.grade_sheet(contest)[0]
    assert "0.5 points</a>" in desk.get("/contests/course/grades/").text


def test_a_site_with_only_connect_four_shows_nothing_of_civ(db, django_user_model, client, request):
    connection.check_constraints()  # PostgreSQL empties no table while checks are pending
    call_command("flush", interactive=False)
    add_game("connect_four")
    staff = django_user_model.objects.create_superuser("staff")
    course.new_contest(staff)
    version, ladder = making.passed_version(staff), Ladder.objects.get(slug="connect_four-2p")
    random = Bot.objects.get(name="house:random").current
    Match.between(ladder, [version, random], batch=0).save()
    assert request.getfixturevalue("worker").work()
    making.publish(ladder)
    client.force_login(staff)

    seen, kinds, waiting = set(), set(), ["/"]
    while waiting:
        reply = client.get(path := waiting.pop(), follow=True)
        assert reply.status_code == 200, path
        seen.add(path)
        if not reply["Content-Type"].startswith("text/html"):
            continue
        words = re.findall(r"(?i)\bciv\b|carta impera|hegemony|tactician|ludonaute", reply.text)
        assert not words, path
        for link in re.findall(r'<a [^>]*href="(/[^"#?]*)', reply.text):
            kind = re.sub(r"\d+", "N", link)
            if kind not in kinds and not re.match(r"/admin/|/manual/.|/download/", link):
                kinds.add(kind)
                waiting.append(link)
    assert {"/rules/", "/first-bot/", "/manual/", "/games/N/", "/bots/N/games/"} <= kinds


def test_a_contests_commands_play_by_its_terms(heap, staff, owner, browser_of):
    terms = {"game": "heap", "players": 3, "options": {"stones": 5}, "move_ms": 700}
    contest = course.new_contest(staff, **terms)
    path = "/first-bot/?contest=course"
    assert path in browser_of(staff).get(contest.get_absolute_url()).text
    page = browser_of(staff).get(path).text
    commands = re.sub("<.*?>", "", page)
    assert "play my_bot house:random house:random --games" in commands
    assert "old_bot --players 3 --game heap-v1 --option stones=5 --move-ms 700" in commands
    assert "submit my_bot --contest course" in commands
    assert 'href="/bots/new/?contest=course">Open the upload form' in page
    assert browser_of(owner).get(path).status_code == 404


def test_the_commands_fill_the_smallest_table(db, folder, client):
    add_game(str(folder("(2, 3)", "(3,)")))
    for path in ("/first-bot/?game=heap", "/game/heap/"):
        assert "house:random house:random" in re.sub("<.*?>", "", client.get(path).text)


def test_a_games_result_has_points_if_the_game_keeps_them(ladder, bot, greedy, client):
    game = making.finished_match(ladder, [bot.current, greedy.current]).games.first()
    assert ">Points<" not in client.get(game.get_absolute_url()).text
    game.seats.update(points=1234.5)
    assert ">1,234.50</td>" in client.get(game.get_absolute_url()).text


def test_every_page_of_a_game_keeps_its_reader_there(heap, owner, browser_of):
    bot, ladder = making.passed_version(owner, game="heap").bot, Ladder.objects.get(slug="heap-2p")
    game = making.finished_match(ladder, [bot.current] * 2).games.first()
    pages = "/game/heap/", "/games/?game=heap", "/rules/?game=heap", "/manual/?game=heap"
    for page in (*pages, *(each.get_absolute_url() for each in (bot, ladder, game))):
        masthead = browser_of(owner).get(page).text.partition("</header>")[0]
        links = set(re.findall('href="(.*?)"', masthead))
        for path in ("/ladders/", "/rules/", "/first-bot/", "/play/", "/bots/new/"):
            assert f"{path}?game=heap" in links, (page, path)


def test_the_list_of_games_has_tabs_for_one_games_ladders(heap, client):
    def tabs(query):
        return re.findall(r'href="\?ladder=(.*?)"', client.get(f"/games/{query}").text)

    assert tabs("?game=heap") == tabs("?ladder=heap-2p") == ["heap-2p", "heap-3p"]
    assert ">3 players</a>" in client.get("/games/?game=heap").text
    assert tabs("") == tabs("?game=unknown") == []


def test_after_a_change_of_rules_old_ratings_stand_and_old_bots_rest(heap, folder, owner, client):
    version, ladder = making.passed_version(owner, game="heap"), Ladder.objects.get(slug="heap-2p")
    random = Bot.objects.house_of(heap).get(name="house:random")
    making.finished_match(ladder, [version, random.current])
    making.publish(ladder)
    assert "Challenge it" in client.get(random.get_absolute_url()).text
    add_game(str(folder("(1, 2, 3)", "(1, 2)")))
    assert "final rank" in client.get(version.bot.get_absolute_url()).text
    page = client.get(random.get_absolute_url()).text
    assert ("plays no more" in page, "Challenge it" in page, "Play it" in page) == (
        True,
        False,
        False,
    )
