"""TurnGame and SimultaneousGame, as a game's author and a Python bot meet them."""

import json
from random import Random

import pytest

from hegemon_kit import play_game
from hegemon_kit.chance import Chance
from hegemon_kit.games import find_game
from hegemon_kit.rules import GameError, IllegalAction, InvalidSetup
from tests.games import BUILDERS, HEAP, PIG, SEALED_BIDS, write_game


def new(game, players=2, seed=0, **options):
    rules = find_game(game)
    return rules(players, rules.new_setup(players, Random(seed).shuffle, options))


def at_random(decision):
    return decision.random.choice(decision.legal or [decision.example])


def test_play_goes_clockwise_and_equal_scores_tie():
    game = new(HEAP, 3, stones=4)
    game.apply(1)
    assert (game.seat, game.rules(), game.legal()) == (1, {"stones": 4}, (1, 2, 3))
    game.apply(3)
    assert json.dumps(game.result.to_json()) == (
        '{"reason": "end", "ranks": [2, 1, 2], "scores": [0, 1, 0]}'
    )


@pytest.mark.parametrize("action", [True, "1", [1], None, 4, 1.5])
def test_an_action_must_be_the_same_json_value(action):
    game = new(HEAP)
    with pytest.raises(IllegalAction):
        game.apply(action)
    assert (game.stones, game.events(0)) == (21, [])


def test_a_game_gets_an_action_in_the_form_in_which_it_listed_it():
    assert new(PIG).accept(0, ["roll", 1.0]) == ("roll", 1)
    assert type(new(HEAP).accept(0, 2.0)) is int


@pytest.mark.parametrize(
    ("options", "message"),
    [({"stone": 3}, "no option 'stone'. Its options are: stones"), ({"stones": True}, "whole")],
)
def test_a_wrong_option_is_refused(options, message):
    with pytest.raises(InvalidSetup, match=message):
        new(HEAP, **options)


def test_a_seat_learns_only_its_own_actions_unless_information_is_perfect():
    game = play_game([at_random] * 3, 1, SEALED_BIDS)
    assert [event["action"]["by"] for event in game.events(1)] == [1] * 4
    assert game.account(1)[0] == {"seat": 0}


def test_nobody_learns_an_action_before_its_round_ends():
    game = new(BUILDERS, 3)
    game.apply({"bricks": [1, 2, 3]})
    game.forfeit(0)
    game.apply({"bricks": [3, 2, 1]})
    assert (game.events(2), game.to_move(), game.view(2)["round"]) == ([], (2,), 0)
    game.apply({"bricks": [0, 9, 0]})
    assert [event["seat"] for event in game.events(2)] == [0, 0, 1, 2]


@pytest.mark.parametrize("game", [HEAP, PIG, BUILDERS])
def test_a_bots_copy_is_the_position_with_the_bot_to_move(game):
    def choose(decision):
        copy = decision.sample()
        assert (copy.seat, copy.view(copy.seat)) == (decision.seat, decision.view)
        while copy.result is None:
            copy.apply(copy.example(copy.seat, decision.random))
        return at_random(decision)

    assert play_game([choose] * 3, 5, game).result


def test_a_bots_copy_cannot_foretell_chance():
    foretold, rolled = [], []

    def choose(decision):
        if len(rolled) < len(foretold):
            rolled.append(decision.events[-1]["chance"])
        copy = decision.sample()
        copy.apply(("roll", 1))
        foretold.append(copy.events(0)[-1]["chance"])
        return ["roll", 1]

    for seed in range(3):
        play_game([choose] * 2, seed, PIG)
        foretold.pop()
    assert len(rolled) > 200
    assert sum(map(str.__eq__, foretold, rolled)) < len(rolled) / 3


def test_a_game_with_secrets_gives_no_copy():
    with pytest.raises(NotImplementedError, match="with secrets"):
        play_game([lambda decision: decision.sample()] * 2, 0, SEALED_BIDS)


def test_a_copy_shares_nothing_and_has_the_same_future():
    game = new(PIG)
    twin = game.copy()
    for _ in range(9):
        twin.apply(("roll", 1))
    assert (game.view(0), game.events(0)) == (new(PIG).view(0), [])
    for _ in range(9):
        game.apply(("roll", 1))
    assert game.events(0) == twin.events(0)


def test_chance_is_the_same_in_every_python_release():
    chance, cards = Chance(b"seed"), list(range(6))
    chance.shuffle(cards)
    drawn = [
        *(cards, chance.randint(1, 6), chance.randrange(0, 100, 5), chance.choice("abcdef")),
        *(chance.sample(range(10**9), 2), chance.choices("abc", [1, 2, 3], k=3)),
        *(chance.choices("abc", k=2), chance.getrandbits(9), chance.randbytes(2).hex()),
        *(round(number, 9) for number in (chance.uniform(1, 2), chance.gauss(), chance.random())),
    ]
    assert drawn == [
        [5, 4, 0, 3, 1, 2],
        5,
        40,
        "e",
        [215871477, 683140521],
        ["b", "b", "b"],
        ["a", "c"],
        333,
        "18de",
        1.24142254,
        0.04177945,
        0.392451556,
    ]


def test_a_sample_is_uniform():
    chance = Chance(b"")
    samples = [tuple(chance.sample("abc", 2)) for _ in range(1200)]
    assert len(set(samples)) == 6
    assert all(150 < samples.count(pair) < 250 for pair in set(samples))


def test_a_game_that_never_ends_is_ended_with_the_scores_as_they_stand(tmp_path):
    game = play_game([at_random] * 2, 0, write_game(tmp_path, PIG, limit="max_moves = 3"))
    assert (game.result.reason, game.result.details) == ("move_limit", {"scores": game.scores})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("def __init__(self): pass", "Set the game up in `start`"),
        ("def legal(self, move): pass", "needs `legal` for itself"),
        ("def start(self): self.seat = 1", "sets self.seat itself"),
        ("def start(self): self.events = []", "needs `events` for itself"),
        ("def view(self, seat): return {'n': self.random.random()}", "only in start, play"),
        ("def actions(self, seat): return []", "has no legal action"),
        ("def actions(self, seat): return ['forfeit']", 'Name that action "resign"'),
        ("def play(self, seat, action): return True", "must return the next seat"),
        ("def play(self, seat, action): self.finish([1])", "a number for each seat"),
        ("table_sizes = (2)", r"table_sizes = \[2\]"),
        ("table_sizes = (2, 9)", "from 1 to 8"),
        ("name = 'My game'", 'name = "my_game"'),
        ("def start(self) pass", r"SyntaxError(?s:.*)game.py\", line \d+"),
    ],
)
def test_a_slip_in_a_game_is_named(tmp_path, change, message):
    with pytest.raises(GameError, match=message):
        play_game([at_random] * 2, 0, write_game(tmp_path, change=change))


def test_two_games_each_import_their_own_helper(tmp_path):
    for stones in (5, 6):
        folder = tmp_path / str(stones)
        write_game(folder, helper="from helper import defaults")
        (folder / "helper.py").write_text(f"defaults = {{'stones': {stones}}}")
        assert new(str(folder)).stones == stones
