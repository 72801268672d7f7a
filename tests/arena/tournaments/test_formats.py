import json
import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from arena.tournaments.knockout import EXTRA_DEALS
from arena.tournaments.plan import Competitor, Disqualification, Format, InvalidPlan, Plan
from arena.tournaments.schedule import schedule
from arena.tournaments.state import TournamentState, estimate_games

from .fields import (
    FILLER,
    KINDS,
    SECRET,
    by_chance,
    first_seat_wins,
    games_of,
    lowest_id_wins,
    plan_of,
    play_out,
    ranks_of,
)

SIZES = range(2, 66)
SECRETS = st.binary(min_size=32, max_size=32)
every_kind = pytest.mark.parametrize(("kind", "players"), KINDS)
a_few = settings(max_examples=6)


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table), 2))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_round_robin_is_balanced_for_any_number_of_entries(players):
    for size in SIZES:
        tables = list(schedule(size, players))
        met = meetings(tables)
        assert met.keys() == set(combinations(range(size), 2))
        assert max(met.values()) - min(met.values()) <= {2: 0, 3: 1, 4: 2}[players]
        assert len(set(Counter(place for table in tables for place in table).values())) == 1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_swiss_round_seats_everybody_once_and_byes_go_round(players):
    for size in SIZES:
        plan = plan_of(Format.SWISS, size, players, rounds=min(3, size // 2))
        state, _ = play_out(plan)
        for number in range(1, state.rounds + 1):
            tables = [match.table for match in state.matches.values() if match.round == number]
            seated = [entry for table in tables for entry in table if entry != FILLER.id]
            assert sorted(seated + state.byes.get(number, [])) == list(range(1, size + 1))
            assert all(len(table) == players >= table.count(FILLER.id) + 2 for table in tables)
        byes = [entry for resting in state.byes.values() for entry in resting]
        assert len(set(byes)) == len(byes) == (size % 2 * state.rounds if players == 2 else 0)
        assert len(state.matches) * players == estimate_games(plan)


@a_few
@given(st.integers(2, 24), SECRETS)
def test_swiss_has_no_rematch_in_as_many_rounds_as_half_the_field(size, secret):
    state, _ = play_out(plan_of(Format.SWISS, size, rounds=size // 2), secret=secret)
    assert set(meetings(match.table for match in state.matches.values()).values()) == {1}


def test_swiss_seats_winners_with_winners():
    state, _ = play_out(plan_of(Format.SWISS, 16), lowest_id_wins, until_round=2)
    winners = {min(match.table) for match in state.matches.values() if match.round == 1}
    assert Counter(len(winners & set(match.table)) for match in state.awaited.values()) == {
        0: 4,
        2: 4,
    }


def test_a_knockout_gives_byes_to_the_best_seeds_and_keeps_them_apart():
    for size in SIZES:
        plan = plan_of(Format.KNOCKOUT, size, seeding=tuple(range(1, size + 1)))
        state, _ = play_out(plan, lowest_id_wins)
        assert sorted(state.byes.get(1, [])) == list(range(1, 2**state.rounds - size + 1))
        for ties in state.bracket:
            assert sorted(tie.winner for tie in ties) == list(range(1, len(ties) + 1))
        assert (
            list(ranks_of(state).values())
            == [1, 2, 3, 3, *[5] * 4, *[9] * 8, *[17] * 16, *[33] * 32, 65][:size]
        )
        assert len(state.matches) * 2 == estimate_games(plan)


@pytest.mark.parametrize("kind", Format)
@pytest.mark.parametrize("players", range(3, 9))
def test_every_format_finds_the_best_entry_at_every_table_size(kind, players):
    for size in (2, players, players + 1, 2 * players + 3):
        plan = plan_of(kind, size, players, game="other")
        state, _ = play_out(plan, lowest_id_wins)
        assert (state.standings[0].entry.id, state.standings[0].score) == (1, 1)
        assert all(len(match.table) == players for match in state.matches.values())
        assert len(state.matches) * players == estimate_games(plan)
        if kind == Format.ROUND_ROBIN:
            assert list(ranks_of(state)) == list(range(1, size + 1))
            assert len({row.games for row in state.standings}) == 1


def test_a_bracket_is_whole_before_play():
    state = TournamentState(plan_of(Format.KNOCKOUT, 3, seeding=(3, 1, 2)), SECRET, {})
    assert [[tie.entries for tie in ties] for ties in state.bracket] == [
        [(3, None), (1, 2)],
        [(3, None)],
    ]
    assert [tie.decided_by for ties in state.bracket for tie in ties] == ["bye", None, None]


def test_a_level_tie_goes_to_extra_deals_and_at_last_to_the_better_seed():
    plan = plan_of(Format.KNOCKOUT, 2, deals=2, seeding=(2, 1))
    [[tie]] = play_out(plan, first_seat_wins)[0].bracket
    assert (tie.winner, tie.decided_by, len(tie.matches)) == (2, "seed", 2 + EXTRA_DEALS)

    state, _ = play_out(plan, lambda m: (lowest_id_wins if m.number == 4 else first_seat_wins)(m))
    [[tie]] = state.bracket
    assert (tie.winner, tie.decided_by, tie.points) == (1, "extra deals", (3, 5))


@every_kind
@a_few
@given(size=st.integers(2, 14), secret=SECRETS, order=st.randoms(use_true_random=True))
def test_names_ids_and_upload_order_change_nothing(kind, players, size, secret, order):
    plan = plan_of(kind, size, players)
    ids = order.sample(range(1, 1000), size)
    entries = [
        Competitor(n, f"name {n}", old.digest) for n, old in zip(ids, plan.entries, strict=True)
    ]
    other = replace(plan, entries=tuple(order.sample(entries, size)))

    def table(plan):
        rows = play_out(plan, secret=secret)[0].standings
        return [(row.entry.digest, row.rank, row.score, row.close) for row in rows]

    assert table(other) == table(plan)


@pytest.mark.parametrize(("kind", "players"), KINDS[:-1])
def test_the_luck_of_the_seat_decides_nothing(kind, players):
    state, _ = play_out(plan_of(kind, 2, players), lambda match: [[1] * players] * players)
    assert set(ranks_of(state).values()) == {1}
    state, _ = play_out(plan_of(kind, 6, players), lambda m: [[1] + [2] * (players - 1)] * players)
    assert set(ranks_of(state).values()) == {1}


@every_kind
@a_few
@given(size=st.integers(2, 9), secret=SECRETS, luck=st.randoms(use_true_random=True))
def test_a_drawn_match_never_changes_whatever_happens(kind, players, size, secret, luck):
    plan = plan_of(kind, size, players, deals=2)
    results, rulings, drawn = {}, [], {}
    while True:
        state = TournamentState(
            Plan.from_json(json.loads(json.dumps(plan.to_json()))), secret, results, rulings
        )
        assert drawn.items() <= state.matches.items()
        drawn = state.matches
        if not state.awaited:
            break
        for match in luck.sample(list(state.awaited.values()), luck.randint(1, len(state.awaited))):
            results[match.number] = games_of(by_chance(match))  # some were under way at a ruling
        if luck.random() < 0.2:
            rulings.append(Disqualification(luck.randint(1, size), "copied", state.round))
    assert len({match.deal for match in drawn.values()}) == len(drawn)
    unranked = {entry for entry, rank in ranks_of(state).items() if rank is None}
    assert unranked == {ruling.entry for ruling in rulings}
    assert len(state.standings) == size


@every_kind
def test_a_disqualification_afterwards_asks_for_no_more_games(kind, players):
    plan = plan_of(kind, 7, players)
    before, results = play_out(plan, lowest_id_wins)
    winner = before.standings[0].entry.id
    after = TournamentState(
        plan, SECRET, results, [Disqualification(winner, "copied", before.round)]
    )
    assert (after.awaited, after.matches) == ({}, before.matches)
    assert after.standings[0].rank == 1
    assert (after.standings[-1].entry.id, after.standings[-1].disqualified) == (winner, "copied")


@pytest.mark.parametrize("kind", Format)
def test_a_disqualified_entry_plays_no_more(kind):
    plan = plan_of(kind, 8)
    at = 1 if kind == Format.ROUND_ROBIN else 2
    _, results = play_out(plan, lowest_id_wins, until_round=at)
    rulings = [Disqualification(1, "copied", at)]
    state, final = play_out(plan, lowest_id_wins, results=results, rulings=rulings)
    assert all(1 not in state.matches[number].table for number in final.keys() - results.keys())
    assert len(final) > len(results)


def test_the_secret_draws_the_lots_and_the_order_round_a_table():
    plan = plan_of(Format.ROUND_ROBIN, 4, players=4, deals=200)
    assert len({match.table for match in TournamentState(plan, SECRET, {}).awaited.values()}) == 24
    plan = plan_of(Format.SWISS, 5)
    byes = {TournamentState(plan, random.Random(n).randbytes(32), {}).byes[1][0] for n in range(50)}
    assert byes == {1, 2, 3, 4, 5}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"entries": []}, "entries must be 2 to 1,000, not 0"),
        ({"deals": 0}, "deals must be 1 to"),
        ({"players": 5}, "must be one of 2, 3, 4"),
        ({"players": 9, "game": "other"}, "must be 1 to 8"),
        ({"options": {"colour": 1}}, "civ has no option"),
        ({"players": 3}, "house bot"),
        ({"rounds": 3}, "Only a Swiss"),
        ({"seeding": [99]}, "not entered"),
        ({"filler": {"id": 0, "name": "bot 1", "digest": ""}}, "'bot 1' is repeated"),
        ({"deals": 10_000}, "900,000 games"),
        ({"format": "ladder"}, "ladder"),
    ],
)
def test_a_plan_that_cannot_run_is_refused(change, complaint):
    with pytest.raises(InvalidPlan, match=complaint):
        estimate_games(Plan.from_json(plan_of(Format.ROUND_ROBIN, 10).to_json() | change))
