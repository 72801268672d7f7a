import pytest
from playwright.sync_api import expect

from arena.tournaments.plan import Format
from hegemon.accounts.models import Team
from hegemon.bots.models import Bot
from hegemon.jobs.models import Status
from hegemon.tournaments import archives, rulings
from hegemon.tournaments.models import Tournament
from tests.browser import PHONE, assert_accessible, assert_fits_a_phone, log_in

from . import cast
from .playing import play_out, tick

pytestmark = [pytest.mark.services, pytest.mark.django_db(transaction=True)]
HOSTILE = "<img src=x onerror=alert(1)>" + "W" * 30


def test_an_organiser_runs_a_knockout_of_chosen_bots(live_server, page, contest, organiser):
    log_in(page, live_server.url, organiser)
    page.goto(f"{live_server.url}/tournaments/new/?contest=cup")
    games = page.locator("#estimate dt:text-is('Games') + dd")
    expect(games).to_have_text("120")
    expect(page.get_by_label("Rounds", exact=True)).to_be_hidden()

    page.get_by_label("Bots that I choose").check()
    page.get_by_role("searchbox").fill("student")
    page.get_by_role("button", name="Tick those shown").click()
    page.get_by_label("bot-4 v1").uncheck()
    page.get_by_label("Knockout").check()
    page.get_by_label("Deals for each table").fill("2")
    expect(games).to_have_text("8")
    expect(page.get_by_text("Extra deals to break ties can add up to 40 games")).to_be_visible()
    page.get_by_role("button", name="Announce").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Knockout announced")
    tournament = Tournament.objects.get()
    expect(page.get_by_text(tournament.commitment)).to_be_visible()
    for button, stage in (("Start", "running"), ("Pause", "paused"), ("Resume", "running")):
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(stage)

    page.goto("about:blank")  # the test's database serves one thread at a time
    play_out(tournament)
    page.goto(live_server.url + tournament.get_absolute_url())
    expect(page.get_by_text("Packing the archive")).to_be_visible()
    expect(page.locator(".bracket > :last-child .won")).to_contain_text("bot-1 v1")
    page.set_viewport_size(PHONE)
    page.evaluate("document.getElementById('bracket').scrollLeft = 60")
    Tournament.objects.update(name="Refreshed")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Refreshed")
    expect(page.locator("#bracket")).to_have_js_property("scrollLeft", 60)
    tournament.archive.claim("one")
    tournament.archive.finish(file="archives/never-read.zip", size=2048)
    expect(page.get_by_role("link", name="Download the archive (2.0 KB)")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_is_accessible_and_fits_a_phone(live_server, open_page, organiser, scheme):
    contest = cast.closed_contest(organiser, entries=5)
    best, worst = cast.version(1), cast.version(5)
    Bot.objects.filter(pk=best.bot_id).update(name=HOSTILE)
    Team.objects.filter(pk=best.bot.owner_id).update(name=HOSTILE)
    league = play_out(cast.started(contest, name=HOSTILE, is_final=False))
    rulings.disqualify(organiser, league.places.get(version=worst), HOSTILE)
    league = Tournament.objects.get()
    league.archive.claim("one")
    archives.pack(league.archive)
    knockout = play_out(cast.started(contest, format=Format.KNOCKOUT), until_round=2)
    knockout.matches.unfinished().update(status=Status.FAILED, error=HOSTILE)
    tick(knockout)

    page = open_page(color_scheme=scheme)
    log_in(page, live_server.url, organiser)
    paths = ["", "new/?contest=cup", f"{knockout.pk}/"]
    tabs = ("", "plan/", "cross-table/", "games/", f"entries/{best.pk}/")
    for path in paths + [f"{league.pk}/{tab}" for tab in tabs]:
        page.goto(f"{live_server.url}/tournaments/{path}")
        if path.startswith("new"):
            page.get_by_label("Bots that I choose").check()
            expect(page.get_by_text("needs 2 bots")).to_be_visible()
        assert_accessible(page)
        assert_fits_a_phone(page)
        assert page.locator("img").count() == 0
