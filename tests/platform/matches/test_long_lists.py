"""Lists give the same games with the index as without, at a cost that history does not raise."""

from datetime import timedelta
from itertools import product
from random import Random

import pytest
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone

from hegemon import access
from hegemon.contests.models import Contest
from hegemon.matches.indexing import index_games, last_indexed_game
from hegemon.matches.models import Game, Match, Seat
from hegemon.queries import game_lists
from hegemon.queries.game_lists import GameFilter
from tests.platform import making
from tests.platform.contests import course
from tests.platform.costs import steps

NOW = timezone.now()
EARLIER, FREEZE, LATER = (NOW - timedelta(hours=hours) for hours in (3, 2, 1))
ANYONE = AnonymousUser()


@pytest.fixture(autouse=True)
def short_walks(monkeypatch):
    monkeypatch.setattr(game_lists, "_MAX_WALKED", 5)
    monkeypatch.setattr(game_lists, "_BATCH", 4)


def store(ladder, versions, games=1, finished=EARLIER, ending="deck", is_rated=True, forfeit=""):
    """The first version wins. The last has the forfeit."""
    match = Match.between(ladder, versions, batch=0)
    match.is_rated = is_rated
    match.save()
    same = {"match": match, "ladder": ladder, "finished": finished, "ending": ending, "moves": 1}
    rows = Game.objects.bulk_create(Game(rotation=number, **same) for number in range(games))
    Seat.objects.bulk_create(
        Seat(
            game=game,
            number=number,
            version=version,
            bot=version.bot,
            repeat=version in versions[:number],
            rank=number + 1,
            forfeit=forfeit if number == len(versions) - 1 else "",
            score=0,
            moves=1,
            ms=0,
        )
        for game in rows
        for number, version in enumerate(versions)
    )


def index():
    while index_games(50) or index_games(1):
        pass


def listed(visitor, wanted, before=None, most=6):
    return [game.pk for game in game_lists.list_games(visitor, wanted, before, most)]


@pytest.fixture
def versions(owner):
    return [making.passed_version(owner, name=name) for name in ("ada", "ben", "cy")]


def test_every_filter_finds_the_same_games_through_the_index(ladder, versions):
    random, (ada, ben, _) = Random(0), versions
    for number in range(40):
        store(
            ladder,
            random.choices(versions, k=random.choice([2, 3])),
            finished=NOW if number > 36 else EARLIER,
            ending=random.choice(["deck", "hegemony"]),
            is_rated=random.random() < 0.7,
            forfeit=random.choice(["", "", "crash"]),
        )
    choices = {
        "opponent": (None, ben.bot, ada.bot),
        "lost": (None, True),
        "forfeited": (None, False),
        "rated": (None, False),
        "ending": (None, "hegemony"),
    }
    filters = [
        GameFilter(bot=ada.bot, **dict(zip(choices, values, strict=True)))
        for values in product(*choices.values())
    ]
    filters += [GameFilter(bot=ada.bot, version=ada, ladder=ladder, lost=False, forfeited=False)]
    filters += [GameFilter(bot=ada.bot, opponent=ben.bot, opponent_version=1, forfeited=True)]

    def lists():
        return [game_lists._find(ANYONE, wanted, None, 12) for wanted in filters]

    walked = lists()
    index()
    assert last_indexed_game() == Game.objects.filter(finished=EARLIER).latest("pk").pk
    assert lists() == walked
    assert listed(ANYONE, filters[0], before=walked[0][3]) == walked[0][4:10]


def test_a_filter_that_matches_little_costs_the_same_at_ten_times_the_games(ladder, versions):
    ada, ben, cy = versions
    store(ladder, [cy, ada], ending="hegemony", is_rated=False)
    rare = ({"opponent": cy.bot}, {"lost": True}, {"rated": False}, {"ending": "hegemony"})
    costs = []
    for games in (100, 900):
        store(ladder, [ada, ben], games)
        index()
        for conditions in rare:
            wanted = GameFilter(bot=ada.bot, **conditions)
            assert listed(ANYONE, wanted) == [Game.objects.earliest("pk").pk]
            costs.append(steps(lambda wanted=wanted: listed(ANYONE, wanted)))
    assert all(large < 1.2 * small for small, large in zip(costs[:4], costs[4:], strict=True))


def test_a_frozen_list_is_whole_and_costs_the_same_at_ten_times_the_games(staff):
    contest = course.new_contest(staff, is_private=False)
    users = [course.entrant(contest, name) for name in ("ada", "ben", "cy")]
    ada, ben, cy = (course.pass_check(course.upload(user, contest)) for user in users)
    ladder = contest.ladder
    store(ladder, [ben, cy], 3)
    store(ladder, [ada, cy], finished=LATER)
    store(ladder, [ada, ben])  # its worker was slow to store it
    store(ladder, [ben, ada], 2, finished=LATER)
    Contest.objects.update(freezes=FREEZE)
    filters = GameFilter(), GameFilter(ladder=ladder), GameFilter(bot=ben.bot)
    costs = []
    for games in (100, 900):
        store(ladder, [ben, cy], games, finished=LATER)
        index()
        for visitor, wanted in product((ANYONE, users[0]), filters):
            visible = access.games(visitor).filter(**{"seats__bot": ben.bot} if wanted.bot else {})
            expected = list(visible.order_by("-pk").values_list("pk", flat=True))
            assert listed(visitor, wanted, most=10) == expected != []
            assert listed(visitor, wanted, before=expected[1], most=2) == expected[2:4]
            costs.append(steps(lambda v=visitor, w=wanted: listed(v, w)))
    assert all(large < 1.2 * small for small, large in zip(costs[:6], costs[6:], strict=True))
