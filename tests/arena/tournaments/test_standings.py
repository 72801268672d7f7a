import random
from fractions import Fraction
from statistics import fmean

import pytest

from arena.tournaments.plan import Disqualification, Format
from arena.tournaments.state import TournamentState
from arena.tournaments.swiss import TIE_BREAKS

from .fields import (
    FILLER,
    KINDS,
    SECRET,
    by_chance,
    games_of,
    lowest_id_wins,
    plan_of,
    play_out,
    ranks_of,
    seatings,
)


def wins(*pairs):
    """The first of each pair wins both games. All other games are drawn."""

    def play(match):
        return [[1 + ((b, a) in pairs), 1 + ((a, b) in pairs)] for a, b in seatings(match)]

    return play


def test_equal_scores_are_parted_by_their_own_games():
    play = wins((2, 1), (1, 3), (1, 4), (2, 3), (4, 2), (3, 4))
    state, _ = play_out(plan_of(Format.ROUND_ROBIN, 4), play)
    assert ranks_of(state) == {2: 1, 1: 2, 3: 3, 4: 4}
    assert [row.score * 3 for row in state.standings] == [2, 2, 1, 1]
    assert {row.tie_break for row in state.standings} == {"head to head"}


def test_and_then_by_the_strength_of_those_they_beat():
    # 1 and 2 draw and score alike, but 1 beat a strong opponent where 2 beat a weak one.
    state, _ = play_out(plan_of(Format.ROUND_ROBIN, 4), wins((1, 3), (2, 4), (3, 4)))
    assert ranks_of(state) == {1: 1, 2: 2, 3: 3, 4: 4}
    assert state.standings[0].score == state.standings[1].score
    assert [row.tie_break for row in state.standings] == [*["Sonneborn-Berger"] * 2, "", ""]


def test_a_true_tie_shares_its_rank():
    play = wins((1, 2), (2, 3), (3, 1), (1, 4), (2, 4), (3, 4))
    assert ranks_of(play_out(plan_of(Format.ROUND_ROBIN, 4), play)[0]) == {1: 1, 2: 1, 3: 1, 4: 4}


def test_in_swiss_equal_scores_are_parted_by_the_opponents_scores():
    state, results = play_out(plan_of(Format.ROUND_ROBIN, 5), lowest_id_wins)
    met = [{1, 3}, {2, 5}, {3, 4}]
    some = {number: results[number] for number in results if {*state.matches[number].table} in met}
    table = TournamentState(state.plan, SECRET, some).score_table(range(1, 6))
    assert table.places(TIE_BREAKS) == [[1], [2], [3], [5], [4]]


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("size", [2, 3, 8, 20])
def test_every_opponent_weighs_the_same_and_a_filler_nothing(size, players):
    state, _ = play_out(plan_of(Format.ROUND_ROBIN, size, players), lowest_id_wins)
    assert [row.score for row in state.standings] == [
        Fraction(beaten, size - 1) for beaten in reversed(range(size))
    ]


@pytest.mark.parametrize(("kind", "players"), KINDS)
def test_the_cross_table_adds_up_to_the_scores_and_leads_to_the_matches(kind, players):
    state, _ = play_out(plan_of(kind, 7, players, deals=2))
    met = state.meetings
    for row in state.standings:
        own = {other: each for other, each in met[row.entry.id].items() if other != FILLER.id}
        assert fmean(each.share for each in own.values()) == pytest.approx(row.score)
        for other, meeting in own.items():
            shared = [m for m in state.matches.values() if {row.entry.id, other} <= {*m.table}]
            assert meeting.numbers == [match.number for match in shared]
            assert meeting.rounds == sorted({match.round for match in shared})


def test_games_against_a_disqualified_entry_count_for_nobody():
    plan = plan_of(Format.ROUND_ROBIN, 3)
    _, results = play_out(plan, wins((1, 2), (2, 3), (3, 1)))
    state = TournamentState(plan, SECRET, results, [Disqualification(3, "copied", 1)])
    assert [(row.entry.id, row.score, row.games) for row in state.standings] == [
        (1, 1, 2),
        (2, 0, 2),
        (3, None, 0),
    ]


@pytest.mark.parametrize("kind", Format)
def test_places_are_close_after_one_deal_and_clear_after_many(kind):
    for deals, close in ((1, ["1 to 2", "1 to 2"]), (20, ["", ""])):
        state, _ = play_out(plan_of(kind, 2, deals=deals), lowest_id_wins)
        assert [row.close_in_words for row in state.standings] == close


@pytest.mark.parametrize("size", [2, 3])
def test_equal_bots_are_seldom_told_apart(size):
    luck = random.Random(0)

    def coin(match):
        return [luck.choice([(1, 2), (2, 1)]) for _ in range(2)]

    plan = plan_of(Format.ROUND_ROBIN, size, deals=15)
    tables = [play_out(plan, coin)[0].standings for _ in range(100)]
    assert sum(table[0].close[1] < table[1].rank for table in tables) <= 8


@pytest.mark.parametrize(("kind", "players"), [*KINDS, (Format.KNOCKOUT, 3)])
def test_results_added_in_any_order_give_what_a_fresh_assessment_does(kind, players):
    def summary(state):
        met = {entry: dict(row) for entry, row in state.meetings.items() if row}
        drawn = state.round, state.rounds, state.byes, state.bracket, state.matches, state.awaited
        return *drawn, state.standings, met

    luck, results = random.Random(players), {}
    plan, rulings = plan_of(kind, 6, players, deals=3), [Disqualification(2, "Copied.", 2)]
    state = TournamentState(plan, SECRET, {}, rulings)
    while awaited := list(state.awaited.values()):
        latest = {
            match.number: [
                game._replace(fingerprint=luck.choice(["", "a", "b"]))
                for game in games_of(by_chance(match))
            ]
            for match in luck.sample(awaited, min(len(awaited), luck.randint(1, 4)))
        }
        state.add(latest)
        results |= latest
        assert summary(state) == summary(TournamentState(plan, SECRET, results, rulings))
