import json
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from runpy import run_path

import pytest

from engine.constellation.sky import Star
from hegemon_kit import play_game
from hegemon_kit.games import find_game
from hegemon_kit.rules import IllegalAction, score
from tests.games import BUILDERS, write_game

LADDERS = {
    "connect_four": ("blocker", "minimax"),
    "liars_dice": ("counter", "reader"),
    "hives": ("forager", "queen"),
}


def new(name, players=2, seed="", **options):
    return find_game(name)(players, {"seed": seed, "options": options})


def bot(game, name):
    if name == "random":
        return lambda decision: decision.random.choice(decision.legal or [decision.example])
    path = "starters/python/main.py" if name == "starter" else f"bots/{name}.py"
    return run_path(f"{find_game(game).folder}/{path}")["choose"]


@pytest.mark.parametrize(
    ("moves", "scores"),
    [
        ("0101010", [1, 0]),
        ("5566001", None),
        ("0011332", [1, 0]),
        ("01122323363", [1, 0]),
        ("065544343303", [0, 1]),
        ("010101101010232323323232454545545454666666", [0.5, 0.5]),
    ],
)
def test_connect_four_ends(moves, scores):
    game = new("connect_four")
    for column in moves:
        game.apply(int(column))
    assert (game.result and game.result.details["scores"]) == scores


def test_a_full_column_is_not_legal():
    game = new("connect_four")
    for _ in range(6):
        game.apply(3)
    assert game.legal() == (0, 1, 2, 4, 5, 6)


@pytest.mark.parametrize(("count", "loser"), [(3, 1), (4, 0)])
def test_ones_are_wild_and_the_loser_begins(count, loser):
    game = new("liars_dice", dice=2)
    game.dice = [[1, 5], [2, 5]]
    assert "call" not in game.legal()
    game.apply({"count": count, "face": 5})
    assert game.legal()[:2] == ("call", {"count": count, "face": 6})
    game.apply("call")
    assert (game.seat, game.view(0)["dice_counts"][loser]) == (loser, 1)
    assert [event["seat"] for event in game.events(0)] == [0, 1]


def test_liars_rank_by_when_they_went_out():
    game = new("liars_dice", 4, dice=1)
    while game.result is None:
        game.dice = [[2] * len(cup) for cup in game.dice]
        game.apply({"count": 1, "face": 6})
        game.apply("call")
    assert game.result.ranks == (4, 3, 2, 1)


def test_a_liar_is_shown_nothing_of_the_others_dice():
    game, other = new("liars_dice"), new("liars_dice")
    other.dice[1] = [6] * 5
    assert (game.view(0), str(game.picture(0))) == (other.view(0), str(other.picture(0)))
    assert str(game.picture(None)) != str(other.picture(None))


def meadow(*places):
    """A game with no hedges or flowers, whose bees are given as (seat, cell)."""
    game = new("hives")
    game.ground = frozenset((x, y) for x in range(15) for y in range(15))
    game.hives, game.bees, game.nectar = [(2, 2), (12, 12)], [], Counter()
    game.hatched = [0, 0]
    for seat, cell in places:
        game.hatch(seat)
        game.bees[-1].cell = cell
    return game


def fly(game, **moves):
    game.apply({"moves": moves})
    game.apply({})


def test_a_bee_carries_three_nectar_home():
    game = meadow((0, (2, 2)), (1, (9, 9)))
    game.nectar[3, 2] = 5
    fly(game, b1="E")
    fly(game, b1="W")
    assert (game.scores, game.view(0)["flowers"]) == ([3, 0], [{"x": 3, "y": 2, "nectar": 2}])


@pytest.mark.parametrize(("guard", "honey", "robber"), [((9, 9), 2, "b1"), ((12, 13), 5, "b2")])
def test_one_guard_stops_a_robber(guard, honey, robber):
    game = meadow((0, (11, 12)), (1, guard))
    game.scores[1] = 5
    fly(game, b1="E")
    assert (game.scores[1], [bee.id for bee in game.swarm(0)]) == (honey, [robber])


def test_hatching_costs_honey():
    game = meadow((0, (5, 5)), (1, (9, 9)))
    with pytest.raises(IllegalAction, match="needs 4 honey"):
        game.apply({"hatch": True})
    game.scores[0] = 5
    game.apply({"hatch": True})
    game.apply({})
    assert (game.scores[0], len(game.swarm(0))) == (1, 2)


def test_the_fog_hides_bees_and_flowers():
    game, other = meadow((0, (5, 5)), (1, (9, 5))), meadow((0, (5, 5)), (1, (9, 9)))
    other.nectar[5, 9] = 3
    assert (game.view(0), str(game.picture(0))) == (other.view(0), str(other.picture(0)))
    fly(game, b1="E")
    assert game.view(0)["enemies"] == [{"seat": 1, "x": 9, "y": 5, "load": 0}]


def test_a_bot_that_sends_forfeit_cannot_void_a_game(tmp_path):
    lenient = write_game(tmp_path, BUILDERS, check="def check(self, seat, action): pass")
    with pytest.raises(IllegalAction):
        play_game([lambda decision: "forfeit"] * 2, game=lenient)


def sky(*stars, ink=30):
    """Each star is (x, y), or (x, y, color, size)."""
    game = new("constellation", 1)
    game.stars, game.ink = [Star(*(*star, "gold", 1)[:4]) for star in stars], ink
    game.links = [game.links_from(star) for star in game.stars]
    return game


def join(game, *stars):
    for star in stars:
        game.apply(star)
    return game


def test_a_run_of_one_colour_multiplies_up_to_five_times():
    game = sky(*[(x, 0) for x in range(6)], (6, 0, "gold", 3), (7, 0, "red", 2), (8, 0, "red", 3))
    assert join(game, *range(9)).result.details["scores"] == [1 + 2 + 3 + 4 + 5 + 5 + 15 + 2 + 6]


def test_a_move_costs_its_length_rounded_up_and_passes_through_no_star():
    stars = (0, 0), (1, 1), (2, 2), (4, 0), (4, 1), (0, 3)
    assert join(sky(*stars), 0).legal() == (1, 3, 5)
    assert join(sky(*stars, ink=3), 0).legal() == (1, 5)
    assert join(sky(*stars), 0, 1).ink == 28
    assert join(sky(*stars, ink=2), 0, 1).result.reason == "no_star_in_reach"


def test_the_line_never_crosses_itself():
    game = join(sky((0, 1), (3, 1), (2, 2), (2, 0), (0, 2)), 0, 1, 2)
    assert game.legal() == (4,)
    assert [mark.action for mark in game.picture(0).marks] == [4]


def test_each_stargazer_outscores_the_one_below_and_the_anchor_never_changes():
    bots = [f"house:{name}" for name in ("random", "greedy", "scout", "astronomer")]
    totals = [
        sum(play_game([b], seed, "constellation").scores[0] for seed in range(6)) for b in bots
    ]
    assert all(stronger > 1.1 * weaker for weaker, stronger in pairwise(totals)), totals
    assert totals[1] == 266
    assert play_game([bot("constellation", "starter")], 0, "constellation").result


@pytest.mark.parametrize("game", [*LADDERS, "constellation"])
def test_the_rules_page_shows_a_view_with_the_real_keys(game):
    page = Path(find_game(game).folder, "rules.md").read_text(encoding="utf-8")
    example = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    assert list(example) == list(new(game, find_game(game).table_sizes[0]).view(0))


@pytest.mark.services
@pytest.mark.parametrize("game", LADDERS)
def test_each_bot_beats_the_one_below(game):
    weak, strong = LADDERS[game]
    for pair in (("starter", "random"), (weak, "random"), (strong, weak)):
        better, worse = (bot(game, name) for name in pair)
        total = 0
        for seed in range(10):
            total += score(play_game([better, worse], seed, game).result.ranks, 0)
            total += score(play_game([worse, better], seed, game).result.ranks, 1)
        assert total >= 13, pair
