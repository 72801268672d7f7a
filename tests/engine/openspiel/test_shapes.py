"""OpenSpiel's solo, cooperative and partnership games, and those whose margin counts."""

from dataclasses import replace

import pytest

from hegemon_kit.sides import shape_of

from .games import NAMES, random_replay, rules_of


@pytest.mark.parametrize(
    ("name", "players", "options", "sides", "ranked_by", "worst"),
    [
        ("2048", 1, {}, ((0,),), "score", 0),
        ("hanabi", 3, {}, ((0, 1, 2),), "score", 0),
        ("leduc_poker", 2, {}, ((0,), (1,)), "score", -13),
        ("euchre", 4, {}, ((0, 2), (1, 3)), "score", -4),
        ("cribbage", 3, {}, ((0,), (1,), (2,)), "score", -1149),
        ("chinese_checkers", 3, {}, ((0,), (1,), (2,)), "wins", None),
        ("dots_and_boxes", 2, {}, ((0,), (1,)), "wins", None),
        ("dots_and_boxes", 2, {"utility_margin": True}, ((0,), (1,)), "score", -4),
    ],
)
def test_its_shape(name, players, options, sides, ranked_by, worst):
    assert shape_of(rules_of(name), players, options) == (sides, ranked_by, False, worst)


@pytest.mark.parametrize("name", [name for name in NAMES if rules_of(name).traits.teams])
def test_partners_have_one_score(name):
    players = max(rules_of(name).table_sizes)
    result = random_replay(name, players=players).result
    assert all(len({result["scores"][seat] for seat in side}) == 1 for side in result["sides"])


def test_a_replay_that_ranked_partners_as_rivals_still_verifies():
    replay = random_replay("euchre")
    record = {key: value for key, value in replay.record.items() if key != "sides"}
    ranks = [2 * rank - 1 for rank in replay.result["ranks"]]
    result = {"reason": "end", "ranks": ranks, "scores": replay.result["scores"]}
    assert sorted(replace(replay, record=record, result=result).verify().result.ranks) == [
        1,
        1,
        3,
        3,
    ]
