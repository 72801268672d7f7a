import pytest
from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string
from django.utils import timezone

from hegemon.ladders.models import Ladder, Rating
from hegemon.queries import head_to_head
from hegemon.rankings import exports
from hegemon.web.ladders import views
from hegemon.web.ladders.interval_chart import Axis
from hegemon_kit.statistics import Z_95
from tests.platform import making
from tests.platform.pages.contests import practice_ladder
from tests.platform.pages.reading import Html


@pytest.fixture
def rival(outsider):
    return making.passed_version(outsider, "rival_100%").bot


@pytest.fixture
def table(ladder, bot, rival, greedy):
    """Scout beats rival in three matches of four, and rival ties with greedy."""
    for ranks in ([1, 2], [1, 2], [1, 2], [2, 1]):
        making.finished_match(ladder, [bot.current, rival.current], ranks)
    making.finished_match(ladder, [rival.current, greedy.current], [1, 1])
    return making.publish(ladder)


def names(reply):
    return [rating.entry.version.bot.name for rating in reply.context["page"]]


def records(grid):
    return {
        (row.rating.entry.version.bot.name, other.entry.version.bot.name): record[:2]
        for row in grid
        for other, record, _ in row.cells
        if record
    }


def test_a_line_shows_its_owner_language_rating_interval_and_record(table, client):
    first, text = table[0], Html(client.get("/ladders/2p/")).text
    assert f"1 scout v1 provisional owner · Python {first.elo:.0f}±" in text
    low, high = first.among_rivals
    assert first.low < low < high < first.high
    assert f"{low:.0f} to {high:.0f} 8 75% 0%" in text


def test_a_bot_with_no_games_is_shown_no_rating(table, client):
    assert "Python {0} 0 {0} {0}".format("\N{EN DASH}") in Html(client.get("/ladders/2p/")).text


def test_ties_and_movement_are_marked_but_no_tie_spans_a_gap(table, ladder, client):
    ladder.ratings.update(games=100, level_with_above=False, earlier_rank=None)
    ladder.ratings.filter(rank=1).update(earlier_rank=3)
    ladder.ratings.filter(rank=3).update(earlier_rank=2, level_with_above=True)
    tie = "too close to tell from rank 2"
    labels = Html(client.get("/ladders/2p/")).values_of("aria-label")
    marks = [label for label in labels if label.startswith(("up", "down", "too"))]
    assert marks == ["up 2 today", tie, "down 1 today"]

    ends = {"standings": ladder.ratings.filter(rank__in=[1, 3]).order_by("rank")}
    drawn = render_to_string(
        "ladders/_standings.html", ends | {"user": AnonymousUser(), "request": None}
    )
    assert tie not in Html(drawn).values_of("aria-label")


def test_searching_and_my_bots_narrow_the_table_and_keep_its_ranks(table, outsider, browser_of):
    client = browser_of(outsider)
    expected = {
        "SCOU": ["scout"],
        "outsider": ["rival_100%"],
        "%": ["rival_100%"],
        "owner python": ["scout"],
        "rust": [],
        "x" * 100_000: [],
    }
    for query, found in expected.items():
        assert names(client.get("/ladders/2p/", {"q": query})) == found
    [mine] = client.get("/ladders/2p/?mine").context["page"]
    assert mine == table[mine.rank - 1] != table[0]
    assert mine.entry.version.bot.name == "rival_100%"


def test_a_search_that_finds_nothing_keeps_the_words(table, client):
    page = Html(client.get("/ladders/2p/", {"q": '"><b>'}))
    assert '"><b>' in page.values_of("value")
    assert 'No bot matches “"><b>”' in page.text


def test_pages_hold_every_line_once_and_keep_the_search(table, client, monkeypatch):
    monkeypatch.setattr(views, "LINES_A_PAGE", 4)
    first, last = (client.get("/ladders/2p/", {"q": "python", "page": n}) for n in (1, 10**30))
    assert names(first) + names(last) == [line.entry.version.bot.name for line in table]
    assert "?q=python&page=2" in Html(first).links


def test_the_grid_gives_each_pairs_score_from_both_sides(table, client):
    assert records(client.get("/ladders/2p/").context["grid"]) == {
        ("scout", "rival_100%"): (0.75, 8),
        ("rival_100%", "scout"): (0.25, 8),
        ("rival_100%", "house:greedy"): (0.5, 2),
        ("house:greedy", "rival_100%"): (0.5, 2),
    }


@pytest.mark.parametrize("players", [3, 4])
def test_at_a_larger_table_two_bots_still_meet_once_a_game(bot, rival, greedy, client, players):
    ladder = Ladder.objects.get(players=players)
    making.finished_match(ladder, [bot.current, rival.current, *[greedy.current] * (players - 2)])
    making.publish(ladder)
    grid = client.get(ladder.get_absolute_url()).context["grid"]
    assert records(grid)["scout", "rival_100%"] == (1, players)


def test_a_bot_that_was_searched_for_joins_the_leaders_in_the_grid(table, client, monkeypatch):
    monkeypatch.setattr(head_to_head, "SIZE", 4)
    grid = client.get("/ladders/2p/?q=house:random").context["grid"]
    assert [row.rating for row in grid[:3]] == table[:3]
    assert grid[3].rating.entry.version.bot.name == "house:random"


@pytest.mark.parametrize(
    ("score", "games", "shade"),
    [(1, 9, "few"), (0.54, 10, "even"), (0.55, 20, "ahead-1"), (0.45, 20, "behind-1")],
)
def test_a_square_is_shaded_by_its_score_once_there_are_enough_games(score, games, shade):
    assert head_to_head.Record(score, games, None, score - 0.5).shade(0.5) == shade


def test_a_frozen_ladder_shows_entrants_the_same_page_whatever_happens_since(
    bot, rival, greedy, owner, staff, browser_of
):
    ladder = practice_ladder("frozen", member=owner, is_frozen=True)
    for each in (bot, rival, greedy):
        ladder.entries.create(version=each.current)
    ladder.revise()
    for rating in making.publish(ladder):
        rating.pk, rating.frozen = None, True
        rating.save()
    before = Html(browser_of(owner).get("/ladders/frozen/")).text

    making.finished_match(ladder, [rival.current, greedy.current], [2, 1], forfeiting=[0])
    making.publish(ladder)
    ladder.entries.filter(version=rival.current).update(rest_reason="It kept crashing.")
    assert Html(browser_of(owner).get("/ladders/frozen/")).text == before
    assert "This table has been frozen since" in before
    assert "rival_100%" in before
    assert "Head to head" in Html(browser_of(staff).get("/ladders/frozen/")).text


def test_a_newcomers_interval_runs_off_the_axis_and_does_not_stretch_it():
    established = Rating(ladder=Ladder(), value=1500, low=0, deviation=150 / Z_95, games=100)
    newcomer = Rating(ladder=Ladder(), value=1600, deviation=400, games=2)
    axis = Axis.spanning([established, newcomer])
    assert axis.bar(established) == (3.1, 50, 96.9)
    assert axis.bar(newcomer) == (0, 81.2, 100)
    assert [tick.label for tick in axis.ticks] == ["1400", "1500", "1600"]


def test_an_anchor_alone_is_drawn_in_the_middle():
    anchor = Rating(ladder=Ladder(), value=1500, deviation=0, games=0)
    assert Axis.spanning([anchor]).bar(anchor) == (50, 50, 50)


@pytest.mark.parametrize("form", exports.FORMATS)
def test_a_download_is_the_same_in_pieces_of_any_size(table, client, monkeypatch, form):
    [whole] = client.get(f"/ladders/2p/results.{form}").streaming_content
    monkeypatch.setattr(exports, "_LINES_AT_ONCE", 2)
    pieces = list(client.get(f"/ladders/2p/results.{form}").streaming_content)
    assert len(pieces) > 2
    assert b"".join(pieces) == whole


def test_search_ignores_case_and_accents_and_knows_versions(ladder, owner, client):
    for name in ("Émile", "my_bot", "my_bot", "C"):
        making.passed_version(owner, name)
    making.publish(ladder)
    expected = {"émile": ["Émile"], "EMILE": ["Émile"], "my_bot v2": ["my_bot"], "my_bot v1": []}
    for query, found in expected.items():
        assert names(client.get("/ladders/2p/", {"q": query})) == found


def test_a_bot_of_exactly_that_name_is_found_first(ladder, owner, client):
    for name in ("scout", "C"):
        making.passed_version(owner, name)
    making.publish(ladder)
    found = names(client.get("/ladders/2p/", {"q": "c"}))
    assert found[0] == "C"
    assert "scout" in found


def test_a_closed_ladder_does_not_say_live(table, ladder, owner, client):
    def badges(ladder):
        ladder.row().update(rated_at=timezone.now())
        page = client.get(ladder.get_absolute_url()).text
        return [word for word in ("Live", "Closed") if f">{word}<" in page]

    assert badges(ladder) == ["Live"]
    ladder.row().update(is_open=False)
    assert badges(ladder) == ["Closed"]
    practice = practice_ladder("cup", member=owner)
    assert badges(practice) == ["Live"]
    practice.contest.concluded = True
    practice.contest.save()
    assert badges(practice) == ["Closed"]
