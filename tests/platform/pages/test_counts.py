"""A count of games links to exactly the games that it counts."""

import html
import re
from importlib import import_module
from urllib.parse import urljoin

import pytest
from django.apps import apps

from hegemon.challenges import running
from hegemon.jobs.models import Capacity
from hegemon.ladders.models import Ladder, PairTotal
from hegemon.matches.models import Match, Series
from hegemon.queries import game_lists
from hegemon.tournaments import controls
from tests.platform.making import finished_match, passed_version, publish, upload
from tests.platform.tournaments import cast
from tests.platform.tournaments.playing import play_out

from .reading import Html

_PAGES = re.compile(r"/$|/ladders/[\w-]+/$|/@\w+/$|/bots/\d+/(v\d+/|\?ladder=[\w-]+)?$")


def games_at(client, address):
    """Of all its pages."""
    page = client.get(address)
    assert page.status_code == 200, address
    following = [each["href"] for _, each in Html(page).elements if each.get("rel") == "next"]
    rest = games_at(client, urljoin(address, following[0])) if following else []
    return [*page.context["games"], *rest]


def linked_counts(page):
    """Each link to a list of games that has a number in its text, with the last such number."""
    for address, inside in re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', page.text, re.S):
        numbers = re.findall(r"\d[\d,]*", Html(inside).text)
        if numbers and re.search(r"/games/($|\?)", address):
            yield html.unescape(address), int(numbers[-1].replace(",", ""))


@pytest.fixture
def busy_ladder(owner, outsider, greedy):
    """With all that a count must leave out: other versions, other ladders and unrated games."""
    ladder, other = (Ladder.objects.get(players=size) for size in (4, 3))
    house = [greedy.current] * 2
    for _ in range(2):
        own, rival = passed_version(owner), passed_version(outsider, "rival")
        finished_match(ladder, [rival, own, *house])
    finished_match(ladder, [passed_version(outsider, "rival"), own, *house])
    for _ in range(2):
        finished_match(ladder, [greedy.current, own, *house])
    finished_match(ladder, [greedy.current, own, *house], forfeiting=[1])
    finished_match(ladder, [greedy.current, own, *house], ending="round_limit")
    finished_match(other, [greedy.current, own, rival])
    table = [greedy.current, own, *house]
    for forfeiting in ([], [1]):
        unrated = Match.between(ladder, table, series=Series.begin(ladder), batch=0)
        finished_match(ladder, table, match=unrated, forfeiting=forfeiting)
    publish(other)
    publish(ladder)
    return ladder


def test_every_linked_count_opens_that_many_games(busy_ladder, owner, client, monkeypatch):
    monkeypatch.setattr(game_lists, "GAMES_A_PAGE", 12)
    bot = owner.own_team().bots.get()
    counts, seen = set(), set()
    to_read = {"/", f"{bot.get_absolute_url()}?ladder={busy_ladder.slug}&version=1"}
    while to_read:
        seen.add(address := to_read.pop())
        page = client.get(address, follow=True)
        counts.update(linked_counts(page))
        links = {urljoin(address, link) for link in Html(page).links}
        to_read |= set(filter(_PAGES.match, links)) - seen

    for kind in ("opponent_version=", "result=beaten", "result=forfeited", "version=1&rated"):
        assert any(kind in address for address, _ in counts), kind
    assert {(address, len(games_at(client, address))) for address, _ in counts} == counts


def test_totals_from_before_extra_meetings_were_kept_get_them(bot, greedy):
    ladder = Ladder.objects.get(players=4)
    table = [bot.current, *[greedy.current] * 3]
    finished_match(ladder, table)
    publish(ladder)
    finished_match(ladder, table)  # not yet counted
    assert PairTotal.objects.get().extra_meetings == 8
    PairTotal.objects.update(extra_meetings=0)
    import_module("hegemon.ladders.migrations.0002_extra_meetings").count_extra_meetings(apps, None)
    assert PairTotal.objects.get().extra_meetings == 8


def test_a_stopped_challenge_lists_the_games_in_its_figures(ladder, owner, bot, greedy, client):
    table = [bot.current, greedy.current]
    challenge = running.challenge(owner, *table, ladder, deals=3)
    running.advance(challenge, Capacity(1))
    for match in challenge.series.matches.exclude(number=1):
        finished_match(ladder, table, match=match)
    running.advance(challenge, Capacity(1))
    challenge.series.end()
    assert len(games_at(client, challenge.get_absolute_url())) == challenge.tally.games == 2


def test_a_tournaments_record_opens_its_games(staff, client):
    tournament = cast.announced(cast.closed_contest(staff))
    controls.start(staff, tournament)
    place = play_out(tournament).places.first()
    assert len(games_at(client, place.get_absolute_url())) == place.games
    assert place.meetings
    for opponent, meeting in place.meetings.items():
        games = games_at(client, f"{place.get_absolute_url()}?against={opponent}")
        assert len(games) == meeting.won + meeting.drawn + meeting.lost


def test_every_version_is_offered_and_those_without_games_say_so(
    ladder, owner, bot, greedy, client
):
    finished_match(ladder, [bot.current, greedy.current])
    upload(owner, source="print(2)")
    assert "Any v2 (no games) v1 " in Html(client.get(f"/bots/{bot.pk}/games/")).text
    study = client.get(bot.get_absolute_url())
    assert "Never on this ladder" in Html(study).values_of("label")
    assert (study.context["study"].numbers, study.context["study"].other_numbers) == ([1], [2])
