"""Contests of games that are cooperative, ranked by score or played by teams, with real bots."""

import csv
from statistics import fmean

import pytest

from arena.deals import Deal
from arena.tournaments.plan import Format
from hegemon import access
from hegemon.bots.models import Bot
from hegemon.contests import cloning, exports, finals, milestones, rulings, setup
from hegemon.contests.models import Contest, Measurement
from hegemon.lib.refusals import Refused
from hegemon.matches.models import Seat
from hegemon.operations.hosting import add_game
from hegemon.tournaments import controls
from hegemon.tournaments.announcing import Announcement
from hegemon.tournaments.models import Stage
from hegemon_kit.games import find_game
from hegemon_kit.sides import rivals
from tests import bots
from tests.platform import making
from tests.platform.tournaments.playing import tick
from tests.site import ROOT

from . import course

CRASH = "1 / 0"
HOME = "/contests/course/"


def contest_of(teacher, game, players, choices):
    """It is closed, and has an entry that always makes each of these choices."""
    add_game(str(ROOT / "tests/games" / game))
    contest = course.new_contest(teacher, game=game, players=players)
    for number, choice in enumerate(choices):
        source = bots.source(decide=f"say(id=id, action={choice})")
        course.enter(course.entrant(contest, f"student{number}"), contest, f"bot{number}", source)
    course.close(contest)
    return contest


def aim(contest, percent=60, mean_score=None):
    house = Bot.objects.house_of(contest.ladder.game_version).get(name="house:random").current
    return milestones.add(contest.organisers.get(), contest, house, percent, 2, mean_score)


def work(worker, step):
    idle = 0
    while idle < 2:
        step()
        idle += 1
        while worker.work():
            idle = 0


def final_of(contest, worker, **terms):
    teacher = contest.organisers.get()
    final = finals.ask(teacher, contest, Announcement("Final", deals=2, is_final=True, **terms))
    controls.start(teacher, final)
    work(worker, lambda: tick(final, workers=50))
    assert final.stage == Stage.FINISHED
    return final


def sheet(contest):
    header, *rows = exports.grade_sheet(Contest.objects.get(pk=contest.pk))
    return {title: [row[at] for row in rows] for at, title in enumerate(header)}


def mean_of_legs(contest, secret):
    """What a relay team of two takes if it makes no effort."""
    rules = find_game(contest.ladder.game_version.source)  # in this process
    deals = (Deal.numbered(secret, number) for number in (1, 2))
    return fmean(sum(rules(2, deal.setup(rules, 2)).legs) for deal in deals)


def test_where_lower_is_better_a_crash_meets_no_target(teacher, worker):
    contest = contest_of(teacher, "relay", 2, [9, 0, CRASH])
    legs = mean_of_legs(contest, bytes.fromhex(contest.secret))
    aim(contest, mean_score=legs - 36), aim(contest, percent=100)
    work(worker, lambda: course.advance(contest))

    cells, target = sheet(contest), f"(target at most {legs - 36:g} points)"
    assert cells[f"Mean score {target}"][:2] == [legs - 36, legs]
    assert cells[f"Met {target}"] == [1, 0, 0]
    house = Measurement.objects.filter(milestone__mean_score=None).first().challenge.opponent_tally
    level = cells["Score % of the level of house:random (target 100%)"]
    assert level[0] == pytest.approx(100 * house.mean.score / (legs - 36), abs=0.1)
    assert level[0] >= 100 >= level[1] > level[2]


def test_a_solo_target_needs_no_house_bot_and_a_failed_case_has_the_worst_score(teacher, worker):
    contest = contest_of(teacher, "harvest", 1, [0, CRASH])
    with pytest.raises(Refused, match="needs a house bot"):
        milestones.add(teacher, contest, None, 100, 2)
    milestones.add(teacher, contest, None, 0, 2, mean_score=6)
    work(worker, lambda: course.advance(contest))
    cells = sheet(contest)
    assert (cells["Met (target 6 points)"], cells["Mean score (target 6 points)"][1]) == ([1, 0], 0)
    assert cells["Notes"] == ["", "Forfeited 2 games (target 6 points)."]


def test_a_cooperative_final_ranks_entries_alone_and_shows_pairs(teacher, desk, worker):
    contest = contest_of(teacher, "relay", 2, [0, 9, 4])
    form = desk.get("/tournaments/new/?contest=course").text
    assert "knockout" not in form.lower()
    assert "one-side cooperative" in form
    with pytest.raises(Refused, match="no opponents"):
        finals.ask(teacher, contest, Announcement("Final", Format.KNOCKOUT, is_final=True))
    final = final_of(contest, worker, pairs=True)

    legs, cells = mean_of_legs(contest, final.secret), sheet(contest)
    assert cells["Final rank"] == [3, 1, 2]
    assert cells["Final mean score"] == [legs, legs - 36, legs - 16]
    table = desk.get(f"{final.get_absolute_url()}standings.csv").content.decode("utf-8-sig")
    means = [float(row["mean"]) for row in csv.DictReader(table.splitlines())]
    assert means == [legs - 36, legs - 16, legs]

    (best, with_best), (second, _), _ = desk.get(f"{final.get_absolute_url()}cross-table/").context[
        "rows"
    ]
    page = desk.get(f"{best.get_absolute_url()}?against={second.version_id}")
    together = Seat.objects.filter(game__in=page.context["games"])
    assert {seat.version for seat in together} == {best.version, second.version}
    assert float(with_best[1].figure) == fmean(seat.points for seat in together)
    assert len(desk.get(best.get_absolute_url()).context["games"]) == 2


@pytest.mark.parametrize("kind", list(Format))
def test_rivals_are_ranked_by_their_chips(teacher, desk, worker, kind):
    sure = "9 * (message['view']['odds'][0] > 5)"
    contest = contest_of(teacher, "wagers", 2, [CRASH, sure])
    assert "percent" not in desk.get(f"{HOME}grades/").context["form"].fields
    with pytest.raises(Refused, match="Give a mean score"):
        aim(contest)
    desk.post(f"{HOME}grades/", {"mean_score": "-2.5", "opponent": "house:random", "deals": 2})
    assert str(contest.milestones.get()) == "Has a mean score of -2.5 against house:random"

    final = final_of(contest, worker, format=kind)
    assert sheet(contest)["Final rank"] == [2, 1]
    for page in (final.get_absolute_url(), final.places.first().get_absolute_url()):
        assert "Won, drawn" not in desk.get(page).text
    assert "mean score against" in desk.get(f"{final.get_absolute_url()}cross-table/").text


def test_a_copy_leaves_out_a_share_of_wins_where_chips_now_count(teacher):
    contest = as_before(contest_of(teacher, "wagers", 2, []))
    aim(contest), aim(contest, mean_score=1)
    terms = cloning.terms_like(contest) | {"game": "wagers"}
    copy, [left_out] = cloning.copy(teacher, contest, "next", terms)
    assert (copy.milestones.get().mean_score, "ranked by score" in left_out) == (1, True)


def test_a_solo_milestone_does_not_become_one_between_rivals(teacher, tmp_path):
    code = (ROOT / "tests/games/harvest/game.py").read_text()
    (tmp_path / "game.py").write_text(
        code.replace("(1,)", "(1, 2)").replace("[0]\n", "[0] * self.players\n")
    )
    add_game(str(tmp_path))
    aim(contest := course.new_contest(teacher, game="harvest", players=1), percent=150)
    with pytest.raises(Refused, match="Remove them first"):
        setup.change(teacher, contest, {"players": 2})


def as_before(contest):
    """As a release that knew only wins, among single rivals, made it."""
    contest.ladder.shape = rivals(contest.ladder.players)
    contest.ladder.save()
    return contest


@pytest.fixture
def poker(teacher):
    """The second entry wins more games, and the first more chips. The table is frozen."""
    contest = as_before(contest_of(teacher, "wagers", 2, [0, 1]))
    bold, timid = (Bot.objects.get(name=f"bot{number}").current for number in (0, 1))
    for chips in (30, -1, -1, -1):
        match = making.finished_match(
            contest.ladder, [bold, timid], [1, 2] if chips > 0 else [2, 1]
        )
        for version, points in ((bold, chips), (timid, -chips)):
            Seat.objects.filter(game__match=match, version=version).update(points=points)
    making.publish(contest.ladder)
    setup.bring_forward(teacher, contest, "freezes")
    return contest


def order(reader, contest):
    ladder = access.ladders(reader).get(pk=contest.ladder_id)
    played = access.standings(reader, ladder).filter(games__gt=0)
    return [line.entry.version.bot.name for line in played]


def test_an_organiser_sees_what_ranking_by_score_changes_and_chooses(poker, teacher, desk):
    student = poker.members.first().user
    assert f"{HOME}ranking/" in desk.get(HOME).text
    lines = desk.get(f"{HOME}ranking/").context["lines"]
    assert [(before.rank, after.rank) for before, after in lines[:2]] == [(2, 1), (1, 2)]

    desk.post(f"{HOME}ranking/", {"act": "keep"})
    assert f"{HOME}ranking/" not in desk.get(HOME).text
    assert order(teacher, poker) == order(student, poker) == ["bot1", "bot0"]

    assert f"{HOME}ranking/" in desk.get(f"{HOME}settings/").text
    aim(poker)
    warning = desk.post(f"{HOME}ranking/", {"act": "change"})
    assert "still counts wins" in warning.text
    assert order(teacher, poker) == ["bot1", "bot0"]
    course.confirm(desk, warning)
    assert order(teacher, poker) == order(student, poker) == ["bot0", "bot1"]
    assert sheet(poker)["Practice rank"] == [1, 2]


def test_a_concluded_contest_keeps_its_ranking(poker, teacher, desk):
    rulings.conclude(teacher, poker)
    before = sheet(poker)
    assert f"{HOME}ranking/" not in desk.get(HOME).text + desk.get(f"{HOME}settings/").text
    assert desk.post(f"{HOME}ranking/", {"act": "change"}).status_code == 400
    assert (sheet(poker), before["Practice rank"]) == (before, [2, 1])


def test_with_partners_ratings_start_again_and_grades_are_measured_again(teacher, desk, worker):
    contest = as_before(contest_of(teacher, "tug", 4, [9]))
    entry, milestone = Bot.objects.get(name="bot0").current, aim(contest)
    making.finished_match(contest.ladder, [entry, *[milestone.opponent] * 3])
    making.publish(contest.ladder)
    work(worker, lambda: course.advance(contest))
    assert Measurement.objects.get().challenge.games == 8

    assert "starts again" in desk.get(f"{HOME}ranking/").text
    course.confirm(desk, desk.post(f"{HOME}ranking/", {"act": "change"}))
    assert order(teacher, contest) == []
    work(worker, lambda: course.advance(Contest.objects.get()))
    assert Measurement.objects.get().challenge.games == 4
