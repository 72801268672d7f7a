"""Tables on a site, with real bots. A worker's host acts only when the test says so."""

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from django.utils.html import strip_tags

from arena.referee import Referee
from arena.replays.files import load_replay
from hegemon.bots.models import Bot, Version
from hegemon.jobs.models import Presence
from hegemon.matches.models import Game, Match
from hegemon.operations.hosting import add_game
from hegemon.tables.models import State, Table
from hegemon.tables.playing import forget_old_tables
from hegemon.workers import table_host
from hegemon.workers.scheduler import tick
from hegemon.workers.worker import Worker
from tests import bots
from tests.games import HARVEST, RELAY, TUG
from tests.platform import making
from tests.platform.pages.contests import practice_ladder
from tests.waiting import wait_until


@pytest.fixture
def host(worker):
    yield worker.table_host
    worker.table_host.stop()


def sit_down(client, bot, **form):
    reply = client.post(f"/bots/{bot.pk}/play/", form)
    assert reply.status_code == 302, reply.text
    return reply["Location"]


def let_bots_move(host):
    # Or a first build would write them, from a thread that is outside the test's transaction.
    Version.objects.update(packages=[])
    wait_until(lambda: not host.work())


def play(client, host, url, moves=10**6):
    """Takes the first choice each time, and returns the last state."""
    for _ in range(moves):
        let_bots_move(host)
        state = client.get(f"{url}state/?since=9999").json()
        if not state["turn"]:
            break
        answer = {"move": state["move"], "action": state["turn"]["choices"][0]["action"]}
        assert "refusal" not in client.post(f"{url}move/", answer, "application/json").json()
    return state


def replay_at(url):
    replay = load_replay(Client().get(f"{url}replay.json").content)
    replay.verify()
    return replay


def test_a_visitor_plays_a_whole_game_that_outlives_its_worker(client, worker, host):
    master = Bot.objects.get(name="house:master")
    url = sit_down(client, master, seat=1, ladder="3p")
    play(client, host, url, moves=6)
    assert Client().get(f"{url}replay.json").status_code == 404
    assert "still being played" in Client().get(url).text
    assert not worker.work()  # it is no job

    successor = Worker()
    successor.worker_sandbox.choose()
    successor.heartbeat.beat()
    worker.heartbeat.beat()  # on a busy machine, its lease may have run out by now
    assert not successor.table_host.work()
    Presence.objects.filter(name=worker.heartbeat.name).delete()
    try:
        assert play(client, successor.table_host, url)["mover"] is None
    finally:
        successor.table_host.stop()

    replay = replay_at(url)
    assert [player.name for player in replay.players] == ["house:master", "Guest", "house:master"]
    assert replay.forfeits == []
    assert "Played in the browser" in Client().get(url).text
    assert url in client.get("/play/").text
    assert not Game.objects.exists()


def test_a_move_that_is_illegal_or_sent_twice_changes_nothing(client, host, greedy):
    url = sit_down(client, greedy)
    action = client.get(f"{url}state/").json()["turn"]["choices"][0]["action"]

    def send(action):
        return client.post(f"{url}move/", {"move": 0, "action": action}, "application/json").json()

    assert send("end")["refusal"].startswith("That is not legal: the legal actions are: play ")
    assert [send(action)["move"], send("end")["move"]] == [1, 1]
    assert client.get(f"{url}state/?revision=1").status_code == 204


def test_a_bot_forfeits_on_its_ladders_clock(client, host, owner, ladder):
    ladder.move_ms, ladder.bank_ms = 20, 0
    ladder.save()
    sleeper = making.passed_version(owner, source=bots.source(decide="time.sleep(60)"))
    url = sit_down(client, sleeper.bot, seat=1)
    play(client, host, url)
    assert replay_at(url).forfeits == [(0, 0, "timeout")]


def test_only_active_tables_count_against_the_limits(client, host, greedy, settings):
    settings.TABLES, settings.TABLES_PER_VISITOR = 4, 2
    sit_down(client, greedy), sit_down(client, greedy)

    def refusal(client):
        reply = client.post(f"/bots/{greedy.pk}/play/")
        assert reply.status_code == 429
        return reply.text

    assert "You have 2 games in progress" in refusal(client)
    sit_down(Client(), greedy)
    assert "All the tables are taken" in refusal(Client())  # from the same address
    sit_down(Client(REMOTE_ADDR="192.0.2.1"), greedy)
    assert "All the tables are taken" in refusal(Client(REMOTE_ADDR="192.0.2.2"))

    Table.objects.update(changed=timezone.now() - timedelta(minutes=16))
    sit_down(client, greedy)


def test_a_reader_can_try_more_better_moves_than_the_limit_of_tables(client, host, greedy):
    play(client, host, url := sit_down(client, greedy))
    form = {"moves": 0, "seat": 0, "advice": "Better: pass"}
    first, *_ = (client.post(f"{url}play/", form)["Location"] for _ in range(5))
    assert Table.objects.active().count() == 1
    assert play(client, host, first, moves=2)["move"] == 1


def running_bots(host):
    wait_until(lambda: not host.work() and not any(core.tasks for core in host._cores))
    return len(host._built_bots["local"].sandbox._running)


@pytest.mark.parametrize("pause", [timedelta(minutes=16), timedelta(days=80)])
def test_an_idle_table_gives_up_its_bots_and_goes_on_later(client, host, greedy, pause):
    url = sit_down(client, greedy, ladder="3p")
    before = play(client, host, url, moves=5)["move"]
    assert running_bots(host) == 2
    Table.objects.update(changed=timezone.now() - pause)
    tick(), forget_old_tables()
    assert (running_bots(host), Table.objects.get().client) == (0, "")
    assert url in client.get("/play/").text
    assert play(client, host, url)["move"] > before
    assert replay_at(url).forfeits == []


def test_short_memory_costs_a_table_only_its_processes(client, host, greedy, monkeypatch):
    urls = [sit_down(client, greedy) for _ in range(3)]
    wait_until(lambda: let_bots_move(host) or running_bots(host) == 3)
    monkeypatch.setattr("arena.cores.is_memory_short", lambda: True)
    wait_until(lambda: running_bots(host) == 0)
    play(client, host, urls[0])
    assert replay_at(urls[0]).forfeits == []


def test_resigning_stops_a_bot_that_is_thinking(client, host, owner, ladder):
    ladder.row().update(bank_ms=600_000)
    sleeper = making.passed_version(owner, source=bots.source(decide="time.sleep(600)"))
    url = sit_down(client, sleeper.bot, seat=1)
    Version.objects.update(packages=[])
    wait_until(
        lambda: host.work() and host._built_bots and host._built_bots["local"].sandbox._running
    )
    client.post(f"{url}resign/")
    assert running_bots(host) == 0


def test_with_no_worker_the_visitor_is_told_at_once(client, greedy):
    reply = client.post(f"/bots/{greedy.pk}/play/")
    assert (reply.status_code, "No worker can run" in reply.text) == (503, True)


def test_a_bot_that_the_site_cannot_run_is_not_blamed(client, host, bot, monkeypatch):
    monkeypatch.setattr("hegemon.workers.table_host._SECONDS_AFTER_A_FAILURE", 0)
    url = sit_down(client, bot)
    Version.objects.filter(bot=bot).update(source="sources/lost.zip")
    let_bots_move(host)
    assert "could not run the bot" in client.get(f"{url}state/").json()["stopped"]


def test_one_failure_of_the_site_does_not_slow_the_rest_of_the_game(client, host, bot, monkeypatch):
    now = 0
    monkeypatch.setattr(table_host, "monotonic", lambda: now)
    failures = [OSError("no room")]
    advance = Referee.advance

    def fail_once(*arguments):
        if failures:
            raise failures.pop()
        advance(*arguments)

    monkeypatch.setattr(Referee, "advance", fail_once)
    url = sit_down(client, bot, seat=1)
    assert play(client, host, url)["move"] == 0
    now = 2
    assert play(client, host, url)["mover"] is None


def test_resigning_again_does_not_keep_a_table_open(client, host, greedy):
    url = sit_down(client, greedy, ladder="3p")
    assert [client.post(f"{url}resign/").json()["revision"] for _ in range(2)] == [1, 1]


def test_an_unreadable_table_holds_up_no_other(client, host, greedy, monkeypatch):
    monkeypatch.setattr(table_host, "_SECONDS_AFTER_A_FAILURE", 0)
    urls = [sit_down(client, greedy, seat=1) for _ in range(2)]
    Table.objects.filter(pk=Table.objects.first().pk).update(record="{")
    play(client, host, urls[1])
    assert not Table.objects.open().exists()


def test_a_game_that_cannot_be_recorded_stops_only_its_own_table(client, host, greedy, monkeypatch):
    sit_down(client, greedy, seat=1)
    monkeypatch.setattr(Referee, "advance", lambda _, progress: progress.put_out({0: "crash"}))
    monkeypatch.setattr(Table.objects.get().replay.rules, "replay_record", lambda game: 1 / 0)
    let_bots_move(host)
    assert "own code failed" in Table.objects.get().problem


def test_playing_on_keeps_the_deal_and_the_earlier_moves(client, host, ladder, greedy):
    master = Bot.objects.get(name="house:master").current
    game = making.finished_match(ladder, [greedy.current, master]).games.get(rotation=0)
    original = making.random_replay(2)
    middle = next(
        at for at in range(20, 99) if original.moves[at - 1].seat == 1 == original.moves[at].seat
    )

    url = client.post(f"/games/{game.pk}/play/", {"moves": middle, "seat": 0})["Location"]
    play(client, host, url)
    replay = replay_at(url)
    assert (replay.setup, replay.moves[:middle]) == (original.setup, original.moves[:middle])
    assert replay.forfeits == []

    swapped = client.post(f"{url}play/", {"moves": 0, "seat": 1})["Location"]
    state = play(client, host, swapped, moves=1)
    assert [player["name"] for player in state["players"]] == ["Master", "You"]
    for form in ({"moves": len(original.moves)}, {"moves": -1}, {"moves": "x"}, {"seat": 2}):
        assert client.post(f"/games/{game.pk}/play/", form).status_code == 400


@pytest.mark.parametrize("secret", ["frozen", "concealed"])
def test_nobody_plays_on_from_a_secret_game(browser_of, host, owner, staff, bot, greedy, secret):
    ladder = practice_ladder("cup", member=owner, is_frozen=secret == "frozen")
    games = making.finished_match(ladder, [bot.current, greedy.current]).games
    games.update(concealed=secret == "concealed")
    path = f"/games/{games.first().pk}/play/"
    answers = [browser_of(who).post(path).status_code for who in (None, owner, staff)]
    assert answers == [404, 403 if secret == "frozen" else 404, 403]
    assert "playOn" not in browser_of(staff).get(path.removesuffix("play/")).text
    assert not Table.objects.exists()


def test_a_contests_bots_and_tables_follow_its_rules(browser_of, host, owner, outsider, bot):
    ladder = practice_ladder("cup", member=outsider, is_private=True)
    contest = ladder.contest
    contest.members.create(user=owner)
    contest.registrations.create(team=bot.owner)
    path, rival = f"/bots/{bot.pk}/play/", browser_of(outsider)
    assert Client().post(path).status_code == 404
    url = sit_down(rival, bot)
    assert json.loads(rival.post(f"{url}resign/").content)["mover"] is None
    assert Table.objects.get().state == State.FINISHED
    assert [browser_of(who).get(url).status_code for who in (None, owner)] == [404, 200]

    contest.freezes = timezone.now()
    contest.save()
    assert [rival.post(path).status_code, rival.post(f"{url}play/").status_code] == [403, 403]
    assert browser_of(owner).post(path).status_code == 302
    assert not Match.objects.exists()


def test_someone_who_leaves_a_private_contest_leaves_its_tables(browser_of, host, outsider, bot):
    contest = practice_ladder("cup", member=outsider, is_private=True).contest
    contest.registrations.create(team=bot.owner)
    url = sit_down(rival := browser_of(outsider), bot)
    assert rival.get(f"{url}state/").status_code == 200
    contest.members.filter(user=outsider).delete()
    answers = [rival.get(url), rival.get(f"{url}state/"), rival.post(f"{url}move/")]
    assert [answer.status_code for answer in answers] == [404, 404, 404]


@pytest.mark.parametrize(
    ("game", "heading", "verdict", "title"),
    [
        (HARVEST, "Your game", "You score ", "Guest"),
        (RELAY, "You <i>with</i>", "You score ", "Guest + Random"),
        (TUG, "You <i>vs</i>", None, "Guest + Random B vs Random A + Random C"),
    ],
    ids=["solo", "cooperative", "teams"],
)
def test_a_visitor_plays_every_shape_of_game(client, host, game, heading, verdict, title):
    name = add_game(game).version.game_id
    assert client.get(f"/play/?game={name}").status_code == 200
    bot = Bot.objects.get(game=name, name="house:random")
    assert client.get(f"/bots/{bot.pk}/play/").status_code == 200
    url = sit_down(client, bot)
    assert heading in client.get(url).text
    state, ranks = play(client, host, url), Table.objects.get().replay.result["ranks"]
    by_rank = {(1, 2): "You win!", (2, 1): "You lose.", (1, 1): "It is a draw."}
    assert state["verdict"].startswith(verdict or by_rank[ranks[0], ranks[1]])
    assert f"<title>{title} " in client.get(url).text
    assert client.post(f"{url}rematch/").status_code == 302


def test_a_rematch_swaps_the_seats_and_the_lobby_tells_the_result(client, host, greedy):
    url = sit_down(client, greedy, place=1)
    client.post(f"{url}resign/")
    again = client.post(f"{url}rematch/")["Location"]
    assert [table.slots for table in Table.objects.order_by("pk")] == [
        [greedy.current.pk, None],
        [None, greedy.current.pk],
    ]
    lobby = " ".join(strip_tags(client.get("/play/").text).split())
    assert "Lost CIV: Carta Impera Victoria against Greedy" in lobby
    assert "in progress: CIV: Carta Impera Victoria with Greedy" in lobby
    assert "house:" not in client.get(again).text


def test_to_move_first_is_to_play_white(client, host):
    pytest.importorskip("pyspiel")
    bot = Bot.objects.get(game=add_game("openspiel:chess").version.game_id, name="house:random")
    assert "Move first" in client.get(f"/bots/{bot.pk}/play/").text
    state = client.get(f"{sit_down(client, bot, place=0)}state/").json()
    assert state["frames"][0]["text"] == "You move first. You play White."


def test_a_guest_is_known_for_as_long_as_their_game_waits(client, host, greedy, owner, settings):
    sit_down(client, greedy)
    assert client.session.get_expiry_age() > timedelta(days=90).total_seconds()
    client.force_login(owner)
    assert client.session.get_expiry_age() == settings.SESSION_COOKIE_AGE
