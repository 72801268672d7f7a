"""Disqualification and the freeze, as the tables show them."""

import pytest
from django.utils import timezone

from hegemon import access
from hegemon.contests import rulings, setup, teams
from hegemon.lib.refusals import Refused
from tests.platform import making

from . import course
from .course import HOUR, enter, entry_of, place_of


@pytest.fixture
def field(contest, ada, bob, greedy):
    """Ada and Bob are level with greedy, but Cleo throws games to Bob."""
    cleo = course.entrant(contest, "cleo")
    versions = {user.username: enter(user, contest, user.username) for user in (ada, bob, cleo)}
    for version in versions.values():
        making.finished_match(contest.ladder, [version, greedy.current], [1, 1])
    for _ in range(3):
        making.finished_match(contest.ladder, [versions["bob"], versions["cleo"]])
    making.publish(contest.ladder)
    return versions


def table(reader, contest):
    """Each entrant's lead over Ada."""
    contest.refresh_from_db()
    ladder = access.ladders(reader).get(pk=contest.ladder_id)
    ratings = access.standings(reader, ladder).filter(entry__version__bot__owner__isnull=False)
    elos = {rating.entry.version.bot.name: rating.elo for rating in ratings}
    return {name: round(elo - elos["ada"]) for name, elo in elos.items()}


def test_the_counts_leave_out_a_disqualified_teams_games_in_a_frozen_table_too(
    contest, teacher, ada, field, greedy
):
    def record_of_bob(reader):
        ladder = access.ladders(reader).get(pk=contest.ladder_id)
        line = access.standings(reader, ladder).get(entry__version=field["bob"])
        return line.games, line.score, line.forfeit_rate

    setup.bring_forward(teacher, contest, "freezes")
    making.finished_match(contest.ladder, [field["cleo"], field["bob"]], forfeiting=[1])
    making.finished_match(contest.ladder, [greedy.current, field["bob"]])
    making.publish(contest.ladder)
    before = [(8, 7 / 8, 0), (12, 7 / 12, 2 / 12)]
    assert [record_of_bob(ada), record_of_bob(teacher)] == before
    cleo = contest.members.get(user__username="cleo")
    rulings.disqualify(teacher, cleo, "Threw games")
    assert [record_of_bob(ada), record_of_bob(teacher)] == [(2, 1 / 2, 0), (4, 1 / 4, 0)]
    rulings.reinstate(teacher, cleo, "A bug")
    assert [record_of_bob(ada), record_of_bob(teacher)] == before


def test_disqualifying_takes_a_teams_games_out_of_the_table_and_reinstating_undoes_it(
    contest, teacher, desk, ada, field
):
    before, cleo = table(ada, contest), contest.members.get(user__username="cleo")
    assert before["bob"] > 50
    assert desk.post(cleo.get_absolute_url(), {"act": "disqualify"}).status_code == 400
    desk.post(cleo.get_absolute_url(), {"act": "disqualify", "reason": "Threw games"})
    assert table(ada, contest) == {"ada": 0, "bob": 0}
    assert entry_of(cleo.user, contest) is None
    with pytest.raises(Refused, match="disqualified: Threw games"):
        course.upload(cleo.user, contest)
    with pytest.raises(Refused, match="only an organiser"):
        teams.join_team(cleo.user, place_of(ada, contest).registration)

    desk.post(cleo.get_absolute_url(), {"act": "reinstate", "reason": "A bug"})
    assert table(ada, contest) == before
    assert entry_of(cleo.user, contest) == field["cleo"]
    assert [str(act) for act in contest.acts.order_by("-pk")[:4]] == [
        "teacher changed the grade sheet for cleo: ruling from disqualified to none; "
        "entry from none to cleo v1 of cleo",
        "teacher reinstated cleo: A bug",
        "teacher changed the grade sheet for cleo: entry from cleo v1 of cleo to none; "
        "ruling from none to disqualified",
        "teacher disqualified cleo: Threw games",
    ]


def test_a_ruling_recomputes_a_frozen_table_from_the_games_before_the_freeze(
    contest, teacher, ada, field
):
    before, cleo = table(ada, contest), contest.members.get(user__username="cleo")
    rulings.disqualify(teacher, cleo, "Threw games")
    setup.bring_forward(teacher, contest, "freezes")
    making.finished_match(contest.ladder, [field["ada"], field["bob"]])
    making.publish(contest.ladder)
    assert table(ada, contest) == {"ada": 0, "bob": 0}
    rulings.reinstate(teacher, cleo, "A bug")
    assert table(ada, contest) == before != table(teacher, contest)
    rulings.disqualify(teacher, cleo, "No bug")
    assert table(ada, contest) == {"ada": 0, "bob": 0}

    setup.change(teacher, contest, {"freezes": None})
    assert table(ada, contest) == table(teacher, contest)
    assert table(ada, contest)["bob"] < before["bob"]


def test_the_tick_freezes_the_table_when_the_time_comes(contest, teacher, ada, field):
    setup.change(teacher, contest, {"freezes": timezone.now() + HOUR})
    course.advance(contest)
    assert not contest.ladder.ratings.filter(frozen=True).exists()
    before = table(ada, contest)
    type(contest).objects.update(freezes=timezone.now())
    course.advance(contest)
    enter(ada, contest, "newcomer")
    making.publish(contest.ladder)
    assert table(ada, contest) == before
    assert "newcomer" in table(teacher, contest)
