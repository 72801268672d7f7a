"""Openings on a site: ladders, contests, their matches and their tournaments."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.deals import Openings
from arena.replays.files import dump_replay
from hegemon.contests import setup
from hegemon.contests.models import Contest
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Series
from hegemon.operations.hosting import add_game
from tests.arena.test_openings import played
from tests.games import HEAP, write_game

from .test_setup import FORM

FORM = FORM | {"players": 2}
NEW = "/contests/new/?game=connect_four"


@pytest.fixture
def browser(staff, browser_of):
    add_game("connect_four")
    return browser_of(staff)


def test_new_ladders_have_them_and_a_choice_outlives_new_rules(furnished, tmp_path):
    add_game(HEAP)
    ladders = Ladder.objects.open().filter(game="heap")
    assert [ladder.conditions.openings for ladder in ladders] == [Openings(4), Openings(6)]
    assert not Ladder.objects.get(slug="2p").openings
    ladders.filter(players=2).update(opening_moves=0)
    add_game(write_game(tmp_path / "next", more="credit = 'Changed.'"), {"stones": 30})
    assert [ladder.openings.moves for ladder in ladders.all()] == [0, 6]


def test_an_organiser_chooses_random_moves_a_book_or_none(browser):
    def save(**fields):
        return browser.post("/contests/games/settings/", FORM | fields)

    def ladder():
        return Contest.objects.get().ladder

    browser.post(NEW, FORM)
    series = Series.begin(ladder())
    assert "Openings from 4 random moves" in browser.get("/contests/games/").text

    save(book_file=SimpleUploadedFile("one.json", dump_replay(played())))
    save(name="Renamed")
    assert ladder().openings.book[0].moves == [move.action for move in played().moves[:4]]
    assert "is not a replay" in save(book_file=SimpleUploadedFile("a.pgn", b"1. e4")).text
    browser.post("/contests/new/?copy=games", FORM | {"slug": "again"})
    assert Ladder.objects.get(slug="again").openings == Ladder.objects.get(slug="games").openings

    setup.delete(Contest.objects.get(slug="again"))
    save(random_moves=0)
    assert not ladder().openings
    assert "changed the openings from a book of 1 line to none" in str(
        list(Contest.objects.get().acts.values())
    )
    assert Series.objects.get(pk=series.pk).openings == Openings(4)


def test_staff_change_a_ladders_openings(browser, staff):
    staff.is_superuser = True
    staff.save()
    ladder = Ladder.objects.get(game="connect_four")
    fields = {
        name: getattr(ladder, name) for name in ("slug", "name", "move_ms", "bank_ms", "memory_mib")
    }
    browser.post(f"/admin/ladders/ladder/{ladder.pk}/change/", fields | {"random_moves": 6})
    assert Ladder.objects.get(pk=ladder.pk).openings == Openings(6)
