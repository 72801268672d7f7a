from datetime import timedelta

import pytest
from django.utils import timezone

from hegemon.bots.models import Bot
from hegemon.jobs.models import Capacity, Status
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Match
from hegemon.rankings.scheduled_work import advance
from hegemon.remote.models import Connection, Message
from hegemon.uploads import owner_actions
from tests.platform.making import passed_version


def pair():
    for ladder in Ladder.objects.remote():
        advance(ladder, Capacity(workers=2))
    return [match for match in Match.objects.unfinished() if match.trust < 2]


def test_remote_and_uploaded_bots_never_meet_even_under_one_name(remote_ladder, connect, owner):
    uploaded, far = passed_version(owner).bot, connect("scout")
    remote = Bot.objects.get(pk=far.about["bot_id"])
    assert (uploaded.name, passed_version(owner).bot) == (remote.name, uploaded)
    assert far.about["ladders"] == [f"civ-{size}p-remote" for size in (2, 3, 4)]
    assert not uploaded.ladders.filter(is_remote=True)
    entered = {entry.version.bot for entry in remote_ladder.entries.all()}
    assert entered == {remote, *Bot.objects.filter(owner=None)}
    change = far.api.patch(f"/api/v1/bots/{remote.pk}", {"ladders": ["2p"]}, "application/json")
    assert "runs on your machine" in change.json()["detail"]


def test_it_is_paired_only_while_connected_and_no_more_than_it_takes(remote_ladder, connect):
    assert (pair(), Match.objects.count()) == ([], 0)
    far = connect(matches=2)
    Connection.objects.update(seen=timezone.now() - timedelta(minutes=1))
    assert (pair(), Match.objects.count()) == ([], 0)
    far.fetch()
    assert [len(pair()) for _ in range(3)][-1] == 2
    assert far.api.delete(far.url).json()["matches"] == []
    assert pair() == []


@pytest.mark.parametrize("way", ["leave", "withdraw", "new version"])
def test_no_way_out_ends_a_match_that_has_begun(remote_ladder, connect, way):
    far = connect()
    [match] = pair()
    match.claim("worker")
    match.release()  # as in a restart of the site
    if way == "leave":
        assert far.api.delete(far.url).json()["matches"] == [match.pk]
    elif way == "withdraw":
        owner_actions.withdraw(Bot.objects.get(pk=far.about["bot_id"]))
    else:
        assert connect(version="2").about["version"] == 2
    assert Match.objects.get(pk=match.pk).status == Status.WAITING


def test_only_its_latest_connection_hears_it_and_one_answer_counts(
    remote_ladder, connect, outsider
):
    earlier, far, rival = connect(), connect(), connect(who=outsider)
    where = {"bot_id": far.about["bot_id"], "match": pair()[0], "rotation": 0, "seat": 1}
    row = Message.objects.create(**where, body='{"type":"decide"}', news="secret")
    [item] = far.fetch()
    assert (item["message"], far.about["version"]) == ({"type": "decide"}, 1)
    assert far.fetch(f"?known=0,{row.pk}") == rival.fetch() == []
    assert earlier.answer(item, {"action": 0}).status_code == 404
    assert rival.api.get(f"{far.url}/messages").status_code == 404
    rival.answer(item, {"action": 1})
    refused = [far.answer(item, text) for text in ("[]", "{", b"{\xff}", "{}" + " " * 2**18)]
    assert [reply.status_code for reply in refused] == [400, 400, 400, 413]
    assert [far.answer(item, {"action": action}).status_code for action in (2, 3)] == [204, 204]
    assert (Message.objects.get().answer, far.fetch()) == ('{"action": 2}', [])


def test_a_game_with_no_remote_ladder_says_how_to_open_one(api_of, owner):
    reply = api_of(owner).post("/api/v1/connections", {"name": "far"}, "application/json")
    assert (reply.status_code, "--remote" in reply.text, owner.own_team().bots.count()) == (
        400,
        True,
        0,
    )
