from itertools import islice

import pytest

from arena.deals import Deal, derive
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.reports.scoreboard import Scoreboard
from arena.results import GameResult, MatchResult, Tally
from arena.seating import Dealing, Layout
from hegemon_kit import compare
from hegemon_kit.games import find_game
from hegemon_kit.sides import rivals
from tests.games import write_game


def test_every_slot_takes_every_seat():
    seatings = Layout(3).seatings("abc", Deal(b"d"), Dealing.PAIRED)
    assert [("".join(seats), deal) for seats, deal in seatings] == [
        (seats, Deal(b"d")) for seats in ("abc", "bca", "cab")
    ]


@pytest.mark.parametrize("players", range(2, 9))
def test_seats_lead_back_to_their_slots(players):
    layout, slots = Layout(players), list(range(players))
    for game in range(layout.games):
        assert layout.by_slot(layout.seated(slots, game), game) == slots


def test_fresh_deals_follow_from_the_matchs_as_documented():
    deals = [deal.secret for _, deal in Layout(2).seatings("ab", Deal(b"d"), Dealing.FRESH)]
    assert deals == [derive(b"d", "game 0"), derive(b"d", "game 1")]


@pytest.mark.parametrize(
    ("game", "deals"), [("civ", 3), ("connect_four", 3), ("liars_dice", 6), ("hives", 6)]
)
def test_only_a_game_whose_secret_cannot_cross_plays_a_deal_twice(game, deals):
    board = Scoreboard([Contestant("a", None), Contestant("b", None)], Conditions(game), rivals(2))
    assert len({fixture.deal for fixture in islice(board.fixtures(seed=1), 6)}) == deals


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize(("declared", "dealing"), [(True, "paired"), (False, "fresh")])
def test_a_game_can_say_for_itself(tmp_path, is_open, declared, dealing):
    traits = f"perfect_information, paired_deals = {is_open}, {declared}"
    assert Dealing.of(find_game(write_game(tmp_path / "game", traits=traits))) == dealing


def test_the_kits_comparison_deals_anew_too():
    hands = []

    def note(decision):
        if not decision.events and decision.seat == 0:
            hands.append(str(decision.view))
        return decision.legal[0]

    compare(note, note, game="liars_dice", max_games=2, seed=1)
    assert hands[0] != hands[-1]


def test_a_tally_can_leave_some_opponents_out():
    games = [GameResult(ranks, (False, False, True)) for ranks in [(1, 2, 3), (2, 1, 3), (2, 1, 3)]]
    match, against_one = MatchResult((7, 8, 9), games), Tally(7)
    against_one.add(match, rivals={8})
    assert (Tally(7, [match]).score.score, against_one.score.score) == (2 / 3, 1 / 3)
    assert (against_one.games, match.forfeits(7), match.forfeits(9)) == (3, 0, 3)
