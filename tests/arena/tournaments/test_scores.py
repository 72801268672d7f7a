from collections import Counter
from random import Random

import pytest

from arena.results import GameResult
from arena.seating import Dealing
from arena.tournaments.plan import Disqualification, Format, InvalidPlan, Plan
from arena.tournaments.state import TournamentState, estimate_games

from .fields import SECRET, plan_of


def game(*points):
    ranks = [1 + sum((other or 0) > (own or 0) for other in points) for own in points]
    return GameResult(ranks, [own is None for own in points], points)


def play_out(plan, points, rulings=()):
    """One result at a time, in no order. A new state must then agree."""
    state, results, rng = TournamentState(plan, SECRET, {}, rulings), {}, Random(1)
    while state.awaited:
        match = rng.choice(list(state.awaited.values()))
        results[match.number] = [game(*points(match)) for _ in range(plan.layout.games)]
        state.add({match.number: results[match.number]})
    assert TournamentState(plan, SECRET, results, rulings).standings == state.standings
    return state


def ids(state):
    return [row.entry.id for row in state.standings]


@pytest.mark.parametrize("kind", Format)
@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("ranked_by", ["score", "relative"])
def test_the_best_scorer_wins_and_forfeits_come_last(kind, players, lower, ranked_by):
    def points(match):
        luck = Random(match.number).random() / 10
        return [None if entry == 4 else 10 + entry + luck for entry in match.table]

    plan = plan_of(kind, 7, players, 3, ranked_by=ranked_by, lower_is_better=lower)
    order = ids(play_out(plan, points))
    assert order[0] == (1 if lower else 7)
    assert order[-1] == 4 or kind == Format.KNOCKOUT


def test_swiss_corrects_a_margin_for_the_opponents():
    def points(match):
        one, other = match.table
        return one**2 - other**2, other**2 - one**2

    state = play_out(plan_of(Format.SWISS, 16, ranked_by="score"), points)
    assert ids(state) == list(range(16, 0, -1))


@pytest.mark.parametrize("kind", Format)
@pytest.mark.parametrize(("entries", "players"), [(3, 2), (7, 2), (8, 2), (10, 3)])
def test_no_bot_meets_a_fresh_deal_twice(kind, entries, players):
    plan = plan_of(kind, entries, players, 2, ranked_by="score", dealing=Dealing.FRESH)
    rulings = [Disqualification(2, "copied", 1)]
    state = play_out(
        plan, lambda match: [Random(match.number).random() * e for e in match.table], rulings
    )
    had = Counter((bot, match.deal) for match in state.matches.values() for bot in set(match.table))
    assert set(had.values()) == {1}
    assert (len({deal for _, deal in had}) < len(state.matches)) == plan.is_duplicate


@pytest.mark.parametrize("kind", [Format.ROUND_ROBIN, Format.SWISS])
def test_the_luck_of_a_shared_deal_is_taken_off_ranks_but_not_off_means(kind):
    def points(match):
        lead = match.table[0] - match.table[1] + Random(match.deal.secret).gauss(0, 100)
        return lead, -lead

    state = play_out(plan_of(kind, 8, 2, 20, ranked_by="score", dealing=Dealing.FRESH), points)
    assert ids(state) == list(range(8, 0, -1))
    means = [row.mean for row in state.standings]
    assert means != sorted(means, reverse=True)
    assert all(row.interval[1] - row.interval[0] < 5 for row in state.standings)


def test_all_play_the_same_cases_so_a_small_lead_is_clear():
    plan = plan_of(Format.ROUND_ROBIN, 3, 1, 20, ranked_by="score")
    state = play_out(plan, lambda match: [match.deal.bot_seed(0) + min(match.table[0], 2)])
    assert len({match.deal for match in state.matches.values()}) == 20
    assert len(state.matches) == estimate_games(plan) == 60
    assert [(row.rank, row.close) for row in state.standings] == [(1, (1, 1))] * 2 + [(3, (3, 3))]


def test_a_disqualified_entry_is_nobodys_best():
    plan = plan_of(Format.ROUND_ROBIN, 3, 1, 2, ranked_by="relative")
    state = play_out(plan, lambda match: match.table, [Disqualification(3, "copied", 2)])
    assert [(row.score, row.mean) for row in state.standings] == [(1, 2), (0.5, 1), (None, None)]


def test_a_plan_says_only_what_older_ones_do_not_imply():
    plain = plan_of(Format.SWISS, 3, sides=((0,), (1,)))
    assert (plain.archive_version, "sides" in plain.to_json()) == (1, False)
    teams = Plan(Format.SWISS, plain.entries, 4, sides=((0, 2), (1, 3)))
    assert (teams.archive_version, Plan.from_json(teams.to_json())) == (3, teams)


@pytest.mark.parametrize(
    "change", [{"sides": [[0], [0]]}, {"sides": [[0, 1]]}, {"pairs": True}, {"ranked_by": "luck"}]
)
def test_a_plan_that_makes_no_sense_is_refused(change):
    with pytest.raises(InvalidPlan):
        Plan.from_json(plan_of(Format.ROUND_ROBIN, 3).to_json() | change)
