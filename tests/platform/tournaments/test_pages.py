import csv
import io

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arena.tournaments.plan import Format
from hegemon.accounts.models import User
from hegemon.bots.models import Bot
from hegemon.contests.models import Contest
from hegemon.queries import tournament_games
from hegemon.tournaments import archives, controls

from . import cast
from .playing import finish, play_out, tick, waiting

PAGES = ("", "plan/", "cross-table/", "games/", "standings.csv", "archive.zip")


def read_all(client, tournament):
    paths = [tournament.get_absolute_url() + page for page in PAGES]
    paths += [place.get_absolute_url() for place in tournament.places.order_by("version")[:1]]
    replies = [client.get(path) for path in paths]
    text = "".join(reply.getvalue().decode(errors="replace") for reply in replies)
    return [reply.status_code for reply in replies], text


def packed(tournament):
    tournament.archive.claim("one")
    archives.pack(tournament.archive)
    return tournament


def test_the_commitment_comes_before_play_and_the_secret_only_after(
    contest, organiser, staff, browser_of
):
    tournament = cast.announced(contest)
    assert tournament.commitment in read_all(browser_of(None), tournament)[1]
    controls.start(organiser, tournament)
    tick(tournament, workers=3)
    done, *to_come = waiting(tournament)
    finish(done)
    tick(tournament)

    _, text = read_all(browser_of(staff), tournament)
    assert done.games.first().get_absolute_url() in text
    assert not [key for key in [tournament.secret_hex, *(m.secret for m in to_come)] if key in text]
    assert tournament.secret_hex in read_all(browser_of(None), play_out(tournament))[1]


def test_a_private_contests_tournament_is_for_its_members(organiser, outsider, browser_of):
    tournament = packed(play_out(cast.started(cast.closed_contest(organiser, 2, is_private=True))))
    member = browser_of(User.objects.get(username="student-1"))
    assert set(read_all(member, tournament)[0]) == {200}
    assert set(read_all(browser_of(outsider), tournament)[0]) == {404}
    assert "Final" in member.get("/tournaments/").text
    assert "Final" not in browser_of(outsider).get("/tournaments/").text


def test_a_freeze_hides_the_results_from_all_but_the_organisers(contest, organiser, browser_of):
    Contest.objects.update(freezes=timezone.now())
    tournament = cast.started(contest, format=Format.KNOCKOUT)
    tournament.plan_json["seeding"] = [cast.version(2).pk]
    tournament.save()
    play_out(tournament)
    telling = ("First place", "100.0%", ">Seed<", "Bracket", tournament.secret_hex)

    statuses, text = read_all(browser_of(User.objects.get(username="student-1")), tournament)
    assert statuses == [200, 200, 403, 403, 403, 403, 200]
    assert [word for word in telling if word in text] == []
    _, text = read_all(browser_of(organiser), tournament)
    assert [word for word in telling if word not in text] == []


def test_a_cell_of_the_cross_table_leads_to_the_games_of_that_pair(
    contest, browser_of, monkeypatch
):
    monkeypatch.setattr(tournament_games, "GAMES_A_PAGE", 2)
    tournament, client = play_out(cast.started(contest, deals=2)), browser_of(None)
    rows = client.get(f"/tournaments/{tournament.pk}/cross-table/").context["rows"]
    place, cells = rows[1]
    assert [cell.figure for cell in cells] == ["0", "", "100", "100"]

    path = f"{place.get_absolute_url()}?against={cells[2].other}"
    first = client.get(path).context
    second = client.get(f"{path}&before={first['older']}").context
    games = {*first["games"], *second["games"]}
    assert (len(games), second["older"]) == (4, None)
    assert {str(seat.bot) for game in games for seat in game.seats.all()} == {"bot-2", "bot-3"}


def test_names_stay_text_on_pages_and_in_the_spreadsheet(contest, browser_of):
    Bot.objects.filter(name="bot-1").update(name="=<b>1")
    tournament = play_out(cast.started(contest, format=Format.KNOCKOUT, name="<b>1"))
    path, client = tournament.get_absolute_url(), browser_of(None)
    assert not [
        page for page in PAGES[:4] if "<b>1" in client.get(path + page).text.replace("<b>1</b>", "")
    ]
    sheet = client.get(f"{path}standings.csv").content.decode("utf-8-sig")
    best = next(csv.DictReader(io.StringIO(sheet)))
    assert (best["rank"], best["name"], best["owner"]) == ("1", "'=<b>1 v1", "team of student-1")


def test_a_larger_tournament_takes_no_more_queries(contest, browser_of):
    def queries(tournament):
        with CaptureQueriesContext(connection) as captured:
            read_all(browser_of(None), tournament)
        return len(captured)

    small = queries(play_out(cast.started(contest, format=Format.KNOCKOUT)))
    for number in range(5, 9):
        cast.enter(contest, User.objects.create(username=f"student-{number}"), f"bot-{number}")
    assert queries(play_out(cast.started(contest, format=Format.KNOCKOUT))) == small
