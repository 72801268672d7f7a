from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from hegemon.bots.models import Bot
from hegemon.contests import setup
from hegemon.ladders.models import Ladder
from hegemon.ladders.scales import Scale
from hegemon.queries.analysis.history import Point, chart_of
from hegemon.queries.analysis.opponents import opponents_of
from hegemon.queries.analysis.version_analysis import analyse
from hegemon.rankings.tallies import Tallies
from tests.platform.contests import course
from tests.platform.making import finished_match, passed_version, publish

SCIENTIST = {"hegemony/science": 1, "effect/research": 2}


def test_the_page_says_how_and_to_whom_a_bot_loses(ladder, bot, greedy, client):
    random = Bot.objects.get(name="house:random")
    for _ in range(5):
        finished_match(
            ladder, [greedy.current, bot.current], ending="hegemony", habits=[SCIENTIST, {}]
        )
    finished_match(ladder, [bot.current, random.current], habits=[{"majority/culture": 1}, {}])
    finished_match(ladder, [random.current, bot.current], forfeiting=[1], ending="forfeit")
    publish(ladder)

    page = client.get(bot.get_absolute_url())
    play = page.context["study"].play
    assert [finding.headline for finding in play.findings] == [
        "It forfeited 2 of 14 games",
        "It loses most often when an opponent reaches hegemony",
        "It seldom uses effects that the leaders rely on",
        "house:greedy gives it the most trouble",
    ]
    assert "most often had science (10 games)" in page.text
    assert [(each.bot, each.games, each.score) for each in play.opponents.listed] == [
        (greedy, 10, 0),
        (random, 4, 0.5),
    ]
    assert [(line.label, line.games, line.own) for line in play.comparison.by_ending().lines] == [
        ("Hegemony", 10, 0),
        ("Majorities", 2, 1),
        ("Forfeit", 2, 0),
    ]
    assert [line.own for line in play.comparison.by_seat().lines] == [1 / 7, 1 / 7]
    _, majorities = play.comparison.ways_to_win()
    assert {line.label: line.own for line in majorities.lines if line.own} == {"Culture": 1 / 7}

    behind = [client.get(f"/bots/{bot.pk}/games/", each.games) for each in play.findings[:2]]
    assert [len(listed.context["games"]) for listed in behind] == [2, 10]


def test_a_forfeits_report_is_for_its_owner(ladder, owner, outsider, bot, greedy, browser_of):
    finished_match(ladder, [greedy.current, bot.current], forfeiting=[1])
    publish(ladder)
    for user, is_told in [(owner, True), (outsider, False)]:
        page = browser_of(user).get(bot.get_absolute_url()).text
        assert "Latest forfeits" in page
        assert ("The bot crashed." in page) == is_told


@pytest.mark.parametrize("players", [3, 4])
def test_an_opponent_is_met_once_a_game_and_its_versions_count_together(
    bot, greedy, outsider, players
):
    ladder = Ladder.objects.get(players=players)
    for _ in range(2):
        rival = passed_version(outsider, "rival")
        finished_match(ladder, [rival, bot.current, *[greedy.current] * (players - 2)])
    publish(ladder)
    found = opponents_of(bot.current.entries.get(ladder=ladder), most=None)
    assert [(each.bot.name, each.games, each.score) for each in found.listed] == [
        ("rival", 2 * players, 0),
        ("house:greedy", 2 * players, 1),
    ]


def test_each_leader_weighs_the_same_however_much_it_has_played():
    busy, idle = {"seat/0/games": 90, "habit/x": 90}, {"seat/0/games": 10, "habit/x": 30}
    assert Tallies.blend([busy, idle]).a_game("habit/x") == pytest.approx(2)


def test_the_chart_marks_versions_and_an_old_one_can_be_studied(ladder, owner, bot, greedy):
    finished_match(ladder, [greedy.current, bot.current])
    publish(ladder)
    finished_match(ladder, [passed_version(owner), greedy.current])
    publish(ladder)
    now, then = (analyse(owner, bot, ladder, number) for number in (None, 1))
    assert [(each.version, each.start) for each in now.chart.stretches] == [(1, 0), (2, 50)]
    assert now.chart.last.value == now.rating.elo
    assert (now.rating.score, then.rating.score, then.rating.rank) == (1, 0, None)


def test_a_wide_early_interval_does_not_flatten_the_chart():
    at = datetime(2030, 1, 1, tzinfo=UTC)
    chart = chart_of(
        [Point(1, at, 1500, 500, 2500, 2), Point(1, at, 1600, 1560, 1640, 400)], Scale()
    )
    assert [int(label) for _, label in chart.ticks] == [1450, 1500, 1550, 1600, 1650]
    assert [dot.y for dot in chart.stretches[0].dots] == [75, 25]


def test_in_a_freeze_a_team_sees_its_own_play_but_no_new_rating(staff, greedy):
    contest = course.new_contest(staff)
    ada, bob = course.entrant(contest, "ada"), course.entrant(contest, "bob")
    version = course.enter(ada, contest)
    finished_match(contest.ladder, [version, greedy.current])
    publish(contest.ladder)
    setup.bring_forward(staff, contest, "freezes")
    finished_match(contest.ladder, [version, greedy.current])
    publish(contest.ladder)

    ladder = Ladder.objects.get(pk=contest.ladder_id)
    own, rivals = (analyse(user, version.bot, ladder, None) for user in (ada, bob))
    assert (own.rating.games, own.chart.last.games) == (2, 2)
    assert (own.play.comparison.own.games, own.play.leaders) == (4, [])
    assert rivals.play is None


def test_pages_make_as_many_queries_with_more_games_bots_and_versions(
    ladder, owner, bot, greedy, browser_of
):
    browser = browser_of(owner)
    paths = [f"/bots/{bot.pk}/{page}" for page in ("", "games/", "versions/", "v1/")]

    def queries_after(rivals):
        for name in rivals:
            finished_match(ladder, [passed_version(owner, name), bot.current], forfeiting=[1])
        publish(ladder)
        counts = {}
        for path in [*paths, "/bots/", "/@owner/", "/api/v1/bots", f"/api/v1/games?bot={bot.pk}"]:
            with CaptureQueriesContext(connection) as queries:
                assert browser.get(path).status_code == 200
            counts[path] = len(queries)
        return counts

    assert queries_after("a") == queries_after("abc")


def test_the_only_ending_is_not_given_as_the_cause_of_losses(ladder, bot, greedy, client):
    for _ in range(5):
        finished_match(ladder, [greedy.current, bot.current], ending="end")
    publish(ladder)
    findings = client.get(bot.get_absolute_url()).context["study"].play.findings
    assert findings[0].headline == "It was beaten in 10 of 10 games"
