"""What is hidden makes no difference to any page, API reply or download of the whole site.

The routes are found by walking the site's URLs, so a new one is tried without being listed here.
"""

import difflib
import io
import re
import zipfile
from itertools import product

from django.db import transaction

from hegemon.bots.models import Bot
from hegemon.challenges import running as challenges
from hegemon.contests import finals, setup
from hegemon.matches.models import Game
from hegemon.tournaments import announcing, controls
from tests.platform import making
from tests.platform.routes.table import client_of
from tests.platform.routes.test_routes import routes
from tests.platform.tournaments.playing import play_out

from . import course
from .course import enter

# These read nothing of ladders, bots or games.
UNRELATED = re.compile(r"admin|account|setup|manual|rules|first-bot|download|api/v1/(docs|openapi)")
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
LISTS = ("/games/", "/api/v1/games", "/bots/new/", "/tournaments/new/")
FIXED = {"number": [1], "seat": [0], "form": ["csv"]}


def addresses(**values):
    """Every route that these values can fill, and the lists that they can narrow."""
    known = FIXED | values
    for route in dict.fromkeys(routes()):
        names = PARAMETER.findall(route)
        if not UNRELATED.match(route) and known.keys() >= set(names):
            for chosen in product(*(known[name] for name in names)):
                yield "/" + PARAMETER.sub("{}", route).format(*chosen)
    for path, slug in product(LISTS, values.get("slug", [])):
        yield f"{path}?ladder={slug}&contest={slug}"
    for bot in values.get("bot_id", []):
        yield f"/api/v1/games?bot={bot}"


def seen_by(client, paths):
    return {path: text_of(client.get(path)) for path in paths}


def text_of(reply):
    body = reply.getvalue()
    if reply.get("Content-Type") == "application/zip":
        body = " ".join(zipfile.ZipFile(io.BytesIO(body)).namelist()).encode()
    text = re.sub(
        r'name="csrfmiddlewaretoken" value="\w+"|nonce="\S+"', "", body.decode(errors="replace")
    )
    return f"{reply.status_code}\n{text}"


def assert_unchanged(before, client):
    assert sum(text.startswith("200") for text in before.values()) > 15
    changes = [
        line
        for path, text in seen_by(client, before).items()
        for line in difflib.unified_diff(
            before[path].splitlines(), text.splitlines(), path, path, n=0, lineterm=""
        )
    ]
    assert not changes, "\n".join(changes)


def announce(organiser, contest):
    course.close(contest)
    terms = announcing.Announcement("Final", deals=1, is_final=True)
    final = announcing.announce(organiser, contest.ladder, finals.frozen_entries(contest), terms)
    controls.start(organiser, final)
    return final


def test_a_private_contest_leaves_no_trace_for_an_outsider(teacher, owner, outsider, greedy):
    client = client_of(outsider)
    public = addresses(bot_id=[greedy.pk], slug=["2p"], username=["owner", "teacher"])
    before = seen_by(client, public)

    contest = course.new_contest(teacher)
    contest.members.create(user=owner)
    ours, theirs = enter(owner, contest), enter(course.entrant(contest, "ada"), contest)
    Bot.objects.filter(pk=ours.bot_id).update(source_is_public=True)
    game = making.finished_match(contest.ladder, [ours, greedy.current]).games.first()
    making.publish(contest.ladder)
    challenge = challenges.challenge(owner, ours, greedy.current, contest.ladder, deals=1)
    final = play_out(announce(teacher, contest))
    assert_unchanged(before, client)

    hidden = addresses(
        slug=["course"],
        bot_id=[ours.bot_id],
        game_id=[game.pk],
        challenge_id=[challenge.pk],
        tournament_id=[final.pk],
        version_id=[theirs.pk],
    )
    answers = {path: client.get(path).status_code for path in hidden if path not in before}
    assert len(answers) > 50
    assert {path: code for path, code in answers.items() if code not in (404, 405)} == {}


def test_games_between_others_after_the_freeze_change_nothing_for_a_rival(
    contest, teacher, ada, bob, greedy
):
    own, rival = enter(ada, contest), enter(bob, contest, "rival")
    for version in (own, rival):
        making.finished_match(contest.ladder, [version, greedy.current])
    making.publish(contest.ladder)
    setup.bring_forward(teacher, contest, "freezes")
    client, next_game = client_of(ada), Game.objects.latest("pk").pk + 1
    paths = addresses(
        slug=["course"],
        bot_id=[own.bot_id, rival.bot_id, greedy.pk],
        game_id=[next_game],
        username=["bob"],
    )
    before = seen_by(client, paths)

    making.finished_match(contest.ladder, [rival, greedy.current], [2, 1], forfeiting=[0])
    making.publish(contest.ladder)
    assert_unchanged(before, client)
    assert client_of(bob).get(f"/api/v1/games/{next_game}").status_code == 200
    setup.change(teacher, contest, {"freezes": None})
    assert client.get(f"/api/v1/games/{next_game}").status_code == 200


def test_a_final_played_in_the_freeze_shows_no_result(contest, teacher, ada, bob):
    first, second = enter(ada, contest), enter(bob, contest, "rival")
    client = client_of(course.entrant(contest, "onlooker"))
    setup.bring_forward(teacher, contest, "freezes")
    final = announce(teacher, contest)
    paths = [
        path
        for path in addresses(
            slug=["course"], bot_id=[first.bot_id], tournament_id=[final.pk], version_id=[first.pk]
        )
        if re.fullmatch(r"/|.*tournament.*|/contests/course/|/bots/\d+/", path)
    ]

    def seen_if(winner):
        with transaction.atomic():
            play_out(final, lambda match: [1 if each == winner.pk else 2 for each in match.slots])
            pages = seen_by(client, paths)
            transaction.set_rollback(True)
        return {path: re.sub("<time.*?</time>", "", text) for path, text in pages.items()}

    assert seen_if(first) == seen_if(second)
