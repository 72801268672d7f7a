"""A site whose game has a referee program, text bots, and no house bot or starter."""

import re
import traceback
from itertools import permutations

import pytest

from arena.rules.program import RefereeProcess
from hegemon.bots.models import Bot
from hegemon.contests import exports
from hegemon.jobs.models import Capacity, Status
from hegemon.ladders.models import HELD, Entry, Ladder
from hegemon.lib.refusals import Refused
from hegemon.matches import game_errors
from hegemon.matches.models import Game, Match
from hegemon.operations.hosting import add_game
from hegemon.rankings.matchmaking import queue_matches
from hegemon.tournaments import announcing, controls, entrants
from hegemon.tournaments.models import Tournament
from hegemon.uploads import owner_actions
from tests import bots
from tests.games import NIM, NIM_TEXT, changed_referee
from tests.platform import making
from tests.platform.contests import course
from tests.platform.tables.test_site import let_bots_move, sit_down
from tests.platform.tournaments.playing import tick

PERFECT = "seat = input()\nwhile True:\n    print(int(input()) % 4 or 1)\n"
ONE = PERFECT.replace("% 4 or 1", "and 1")


@pytest.fixture(autouse=True)
def no_page_starts_a_referee(monkeypatch):
    start = RefereeProcess.__init__

    def outside_a_request(*arguments):
        assert not any("core/handlers" in call.filename for call in traceback.extract_stack())
        start(*arguments)

    monkeypatch.setattr(RefereeProcess, "__init__", outside_a_request)


@pytest.fixture
def played(db, owner, staff, worker):
    add_game(NIM_TEXT)
    versions = [
        making.upload(owner, "good", PERFECT, game="nim_text"),
        making.upload(staff, "poor", ONE, game="nim_text"),
    ]
    while worker.work():
        pass
    queue_matches(ladder := Ladder.objects.get(slug="nim_text-2p"), Capacity(1, 0))
    assert worker.work()
    assert [rating.entry.version for rating in making.publish(ladder)] == versions
    return versions


def test_every_page_opens_and_names_no_house_bot(played, staff, browser_of):
    course.new_contest(staff, game="nim_text")
    desk, kinds, game = browser_of(staff), set(), Game.objects.first()
    waiting = ["/game/nim_text/", "/contests/course/", "/first-bot/?contest=course"]
    waiting += [f"/{page}/?game=nim_text" for page in ("contests/new", "manual/authors")]
    while waiting:
        reply = desk.get(path := waiting.pop(), follow=True)
        assert reply.status_code == 200, path
        if reply["Content-Type"].startswith("text/html"):
            assert "manual" in path or "house:" not in reply.text, path
            body = reply.text.partition("<main")[2].partition("</main>")[0]
            for link in re.findall(r'<a [^>]*href="(/[^"#]*)', body):
                kind = re.sub(r"\d+", "N", link := link.replace("&amp;", "&"))
                is_ours = re.match(r"/(bots|games|contests)/(\d|c)|.*nim_text", link)
                if is_ours and kind not in kinds and "manual" not in link and len(link) < 70:
                    kinds.add(kind)
                    waiting.append(link)
    assert {"/games/N/", "/play/?game=nim_text", "/contests/course/grades/"} <= kinds
    assert desk.get("/download/python-bot.zip?game=nim_text").status_code == 404
    first_bot = desk.get("/first-bot/?game=nim_text").text
    assert ("reads plain text" in first_bot, "hegemon new" in first_bot) == (True, False)
    assert "answers 3" in desk.get(f"{game.get_absolute_url()}frames/story/0").text


def test_the_banner_comes_from_a_replay(db, tmp_path, worker, client):
    version = add_game(changed_referee(tmp_path / "nim")).version
    assert 'class="game-banner"' not in client.get("/?game=nim").text
    random = Bot.objects.house_of(version).get().current
    Match.between(Ladder.objects.get(slug="nim-2p"), [random, random], batch=0).save()
    assert worker.work()
    assert 'class="game-banner"' in client.get("/?game=nim").text


def test_a_contests_final_is_played_and_graded(db, staff, worker, browser_of):
    add_game(NIM_TEXT)
    contest, desk = course.new_contest(staff, game="nim_text"), browser_of(staff)
    for name, source in (("ada", PERFECT), ("bob", ONE)):
        course.enter(course.entrant(contest, name), contest, name, source)
    course.close(contest)
    terms = {"who": "final", "format": "round-robin", "deals": 1}
    assert desk.post("/tournaments/new/?contest=course", terms).status_code == 302
    final = Tournament.objects.get()
    controls.start(staff, final)
    for _ in range(4):
        tick(final)
        worker.work()
    assert final.stage == "finished"
    places = final.places.order_by("rank")
    assert [place.version.bot.name for place in places] == ["ada", "bob"]
    assert "has no house bot" in desk.get("/contests/course/grades/").text
    assert len(exports.grade_sheet(contest)) == 3


def test_a_tournament_with_empty_seats_needs_a_house_bot(db, tmp_path, staff, owner):
    add_game(changed_referee(tmp_path / "nim", declared="random_bot = false"))
    ids = [making.passed_version(user, game="nim").bot_id for user in (staff, owner)]
    ladder = Ladder.objects.get(slug="nim-3p")
    with pytest.raises(Refused, match="need a house bot"):
        announcing.propose(ladder, entrants.of_bots(ids, ladder), announcing.Announcement("Cup"))


def test_a_person_plays_text_and_plays_on_from_a_replay(played, client, worker):
    def finish(url):
        while True:
            let_bots_move(worker.table_host)
            state = client.get(f"{url}state/?since=9999").json()
            if not state["turn"]:
                return client.get(f"{url}replay.json").json()
            [choice] = state["turn"].get("choices", [{"action": "1\n"}])
            answer = {"move": state["move"], "action": choice["action"]}
            assert "refusal" not in client.post(f"{url}move/", answer, "application/json").json()

    try:
        url = sit_down(client, played[0].bot, seat=1)
        assert client.get(url).status_code == 200
        assert finish(url)["result"]["scores"] == [1, 0]
        again = client.post(f"/games/{Game.objects.first().pk}/play/", {"moves": 3, "seat": 1})
        assert finish(again["Location"])["result"]["reason"] == "end"
    finally:
        worker.table_host.stop()


def test_the_bot_that_a_referees_failures_follow_is_held(
    db, tmp_path, owner, staff, worker, browser_of
):
    game = changed_referee(tmp_path / "nim", "number > 1 and 1 / (answer['action'] - 2)")
    add_game(game)
    ladder = Ladder.objects.get(slug="nim-2p")
    answers = "say(id=id, action={})".format
    honest = making.passed_version(staff, "honest", bots.source(decide=answers(1)), game="nim")
    cheat = making.passed_version(owner, "cheat", bots.source(decide=answers(2)), game="nim")
    for failures in range(1, 8):  # they meet only each other, and other games finish in between
        assert not Entry.objects.filter(rest_reason=HELD), failures
        Match.between(ladder, [honest, cheat], batch=0).save()
        assert worker.work()
        ladder.row().update(game_errors_in_a_row=0)

    owner_actions.enter(cheat.bot)
    assert [entry.version for entry in Entry.objects.exclude(rest_reason="")] == [cheat]
    assert "The failures follow cheat v1" in browser_of(staff).get("/status/").text
    add_game(game)
    assert not Entry.objects.exclude(rest_reason="")


@pytest.mark.parametrize(("always_there", "held"), [(False, []), (True, ["bot0"])])
def test_failures_that_hit_all_alike_hold_nobody(db, django_user_model, always_there, held):
    """The bot that is always there never answers last, so it cannot frame its opponents."""
    add_game(NIM)
    ladder, names = Ladder.objects.get(slug="nim-2p"), [f"bot{number}" for number in range(5)]
    users = map(django_user_model.objects.create_user, names)
    versions = [making.passed_version(user, user.username, game="nim") for user in users]
    pairs = [list(pair) for pair in permutations(versions, 2)]
    for pair in pairs * 3:
        match = Match.between(ladder, pair, batch=0)
        match.status = Status.FINISHED
        match.save()
    for pair in pairs[:4] * 2 if always_there else pairs[::3] + pairs[1::3] + pairs[2::3]:
        (match := Match.between(ladder, pair, batch=0)).save()
        assert match.claim("a worker")
        match.failed_after = [pair[1].pk]
        game_errors.note(match)
        match.fail_by_game("it crashed")
        ladder.row().update(game_errors_in_a_row=0)
    assert [entry.version.bot.name for entry in game_errors.held("nim")] == held
