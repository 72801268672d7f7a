import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.replays.files import load_replay
from hegemon.bots.models import Version
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Game, Match
from tests import bots
from tests.platform.making import REPORT, finished_match, passed_version, publish


def post_bot(client, **fields):
    file = SimpleUploadedFile("anything.py", bots.source().encode())
    return client.post("/api/v1/bots", {"name": "scout", "file": file, **fields})


def ids(client, query):
    return [game["id"] for game in client.get(f"/api/v1/games?{query}").json()["items"]]


def all_ids(client, url):
    found = []
    while url:
        page = client.get(url).json()
        found, url = found + [game["id"] for game in page["items"]], page["next"]
    return found


def test_an_upload_answers_201_and_a_known_name_gets_a_new_version(owner, api_of):
    first, second = post_bot(api_of(owner)), post_bot(api_of(owner), ladders="2p, 4p")
    assert first.status_code == second.status_code == 201
    assert first.json()["id"] == second.json()["id"]
    assert (first.json()["ladders"], second.json()["ladders"]) == (["2p", "3p", "4p"], ["2p", "4p"])
    latest = second.json()["latest_version"]
    assert (latest["number"], latest["status"], latest["report"]) == (2, "checking", None)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"contest": ""}, "`contest` is empty"),
        ({"file": "main.py"}, "put @ before the path"),
        ({"file": [SimpleUploadedFile(name, b"1") for name in ("main.py", "b.py")]}, "Send one"),
    ],
)
def test_a_slip_in_a_shell_command_uploads_nothing(owner, api_of, fields, cause):
    assert cause in post_bot(api_of(owner), **fields).json()["detail"]
    assert not Version.objects.filter(bot__name="scout").exists()


def test_a_wrong_method_is_an_error_like_any_other(owner, bot, api_of):
    reply = api_of(owner).delete(f"/api/v1/bots/{bot.pk}")
    assert reply.status_code == 405
    assert "takes only GET, PATCH" in reply.json()["detail"]


def test_an_upload_needs_a_token_and_a_session_will_not_do(owner, browser_of):
    reply = post_bot(browser_of(owner))
    assert reply.status_code == 401
    assert "Bearer TOKEN" in reply.json()["detail"]


def test_a_wrong_token_is_an_error_even_where_none_is_needed(furnished, client):
    assert client.get("/api/v1/ladders").status_code == 200
    assert client.get("/api/v1/ladders", headers={"Authorization": "Bearer x"}).status_code == 401


def test_standings_have_the_fixed_names(ladder, bot, greedy, client):
    finished_match(ladder, [bot.current, greedy.current])
    elo = publish(ladder)[0].elo
    top = client.get("/api/v1/ladders/2p/standings").json()["items"][0]
    expected = {"rank": 1, "bot_id": bot.pk, "name": "scout", "elo": elo, "games": 2}
    assert expected.items() <= top.items()


def test_following_next_gives_every_game_once(bot, greedy, client):
    table = [greedy.current, greedy.current, bot.current]
    matches = [finished_match(Ladder.objects.get(players=3), table) for _ in range(2)]
    found = all_ids(client, f"/api/v1/games?bot={greedy.pk}&limit=4")
    assert found == sorted((g.pk for match in matches for g in match.games.all()), reverse=True)


def test_games_can_be_narrowed(ladder, bot, greedy, outsider, client):
    rival = passed_version(outsider)
    finished_match(ladder, [bot.current, greedy.current])
    lost = finished_match(ladder, [rival, bot.current], forfeiting=[1])
    expected = list(lost.games.order_by("-id").values_list("id", flat=True))
    for narrowing in ("lost=true", "forfeited=true", f"opponent={rival.bot_id}"):
        assert ids(client, f"bot={bot.pk}&{narrowing}") == expected
    assert ids(client, "ladder=3p") == []
    load_replay(client.get(f"/api/v1/games/{expected[0]}/replay").content).verify()


@pytest.mark.parametrize(
    ("who", "allowed"), [("owner", True), ("teammate", True), ("staff", True), ("outsider", False)]
)
def test_logs_reports_and_source_are_for_the_owner_and_staff(
    request, ladder, bot, greedy, api_of, browser_of, who, allowed
):
    match = finished_match(ladder, [bot.current, greedy.current], forfeiting=[0], log="private")
    game = match.games.get(rotation=0).pk
    Version.objects.update(failure=REPORT)
    user = request.getfixturevalue(who)
    api, browser = api_of(user), browser_of(user)

    for path in (f"/games/{game}/logs/0", f"/games/{game}", f"/bots/{bot.pk}/versions/1"):
        assert ("private" in api.get(f"/api/v1{path}").text) == allowed
    assert browser.get(f"/games/{game}/frames/logs/0").status_code == (200 if allowed else 404)
    for path in (f"/games/{game}/logs/0/", f"/bots/{bot.pk}/v1/"):
        assert ("private" in browser.get(path).text) == allowed
    assert browser.get(f"/bots/{bot.pk}/v1/source.zip").status_code == (200 if allowed else 403)


def test_only_an_owner_changes_a_bot(owner, outsider, bot, api_of):
    def patch(user):
        changes = {"withdrawn": True, "ladders": ["3p"]}
        return api_of(user).patch(f"/api/v1/bots/{bot.pk}", changes, "application/json")

    assert patch(outsider).status_code == 404
    changed = patch(owner).json()
    assert (changed["withdrawn"], changed["ladders"]) == (True, ["3p"])


def test_calls_are_limited_whatever_address_the_caller_claims(furnished, client, settings):
    settings.API_CALLS_PER_MINUTE = 2
    replies = [client.get("/api/v1/ladders", headers={"X-Forwarded-For": ip}) for ip in "123"]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert 0 < int(replies[-1]["Retry-After"]) <= 60


@pytest.mark.parametrize(
    "path", ["/games?bot=99999999999999999999", "/games?ladder=%00", "/bots/99999999999999999999"]
)
def test_impossible_values_are_the_callers_error(furnished, client, path):
    assert 400 <= client.get(f"/api/v1{path}").status_code < 500


def test_the_openapi_page_loads_nothing_from_elsewhere(furnished, client):
    page = client.get("/api/v1/docs").text
    assert "/api/v1/openapi.json" in page
    assert all(re.match("/[^/]|/$|#", link) for link in re.findall('(?:src|href)="(.*?)"', page))
    assert "/api/v1/bots" in client.get("/api/v1/openapi.json").json()["paths"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"withdrawn": "perhaps"}, "`withdrawn`: Input should be a valid boolean"),
        ({"withdraw": True}, "`withdraw`: Extra inputs"),
        ({"ladders": ["2p", 3]}, "`ladders`: Input should be a valid string"),
        ({"ladders": ["9p"]}, "2p, 3p, 4p"),
        ("[" * 60_000, "Cannot parse"),
        ('{"\\ud800": "\\u0000"}', ""),
    ],
    ids=range(6),
)
def test_every_error_is_one_text_that_names_its_cause(owner, bot, api_of, body, cause):
    reply = api_of(owner).patch(f"/api/v1/bots/{bot.pk}", body, "application/json")
    assert reply.status_code in (400, 422)
    assert cause in reply.json()["detail"]


def test_changes_are_made_all_or_none(owner, bot, api_of, settings):
    api, path = api_of(owner), f"/api/v1/bots/{bot.pk}"
    api.patch(path, {"withdrawn": True}, "application/json")
    settings.BOTS_PER_OWNER = 0
    changes = {"source_is_public": True, "withdrawn": False}
    assert api.patch(path, changes, "application/json").status_code == 400
    assert not api.get(path).json()["source_is_public"]


def test_an_upload_that_is_too_soon_says_when_to_come_back(owner, api_of, settings):
    settings.UPLOADS_PER_HOUR = 1
    first, second = post_bot(api_of(owner)), post_bot(api_of(owner))
    assert (first.status_code, second.status_code) == (201, 429)
    assert 3500 < int(second["Retry-After"]) <= 3600


def test_a_match_shows_nowhere_until_it_is_over(ladder, bot, greedy, owner, api_of):
    match = Match.between(ladder, [bot.current, greedy.current], batch=0)
    match.save()
    match.claim("worker")
    assert ids(api_of(owner), f"bot={bot.pk}") == []
    finished_match(ladder, [bot.current, greedy.current], match=match)
    listed = api_of(owner).get(f"/api/v1/games?bot={bot.pk}")
    assert len(listed.json()["items"]) == 2
    assert match.secret not in listed.text


@pytest.mark.parametrize(("limit", "walked"), [(1, 2000), (1, 2), (3, 2), (100, 2), (100, 2000)])
def test_the_list_of_all_games_runs_in_order_across_ladders(
    bot, greedy, client, monkeypatch, limit, walked
):
    monkeypatch.setattr("hegemon.queries.game_lists._MAX_WALKED", walked)
    for players in (2, 3, 2):
        table = [bot.current, *[greedy.current] * (players - 1)]
        finished_match(Ladder.objects.get(players=players), table)
    expected = list(Game.objects.order_by("-id").values_list("id", flat=True))
    assert all_ids(client, f"/api/v1/games?limit={limit}") == expected


def test_a_commit_and_a_note_are_shown_to_the_owner_alone(owner, outsider, api_of, browser_of):
    assert post_bot(api_of(owner), commit="<b>").status_code == 422
    bot = post_bot(api_of(owner), commit="abcdef0123-dirty", note="<b>Deeper</b>").json()
    assert bot["latest_version"]["note"] == "<b>Deeper</b>"
    address = Version.objects.get(bot=bot["id"]).get_absolute_url()
    own, public = (browser_of(user).get(address).text for user in (owner, outsider))
    assert all(part in own for part in ("&lt;b&gt;Deeper", "abcdef0123<", "not committed"))
    public += api_of(outsider).get(f"/api/v1/bots/{bot['id']}").text
    assert "Deeper" not in public
    assert "abcdef" not in public
