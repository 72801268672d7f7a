import json
from collections import Counter
from random import Random

import pytest

from arena.game_tools.check import INSPECTIONS
from arena.game_tools.trial import Case, Trial
from arena.games.watchdog import GameCode, watching
from arena.kit import packages_on_demand
from arena.players.protocol import encode
from hegemon_kit.copies import model_for
from hegemon_kit.games import find_game
from hegemon_kit.playthrough import Playthrough
from hegemon_kit.rules import GameError, IllegalAction, InvalidSetup
from hegemon_kit.values import as_json

from .games import NAMES, play, pyspiel, rules_of, start


def lines(game, depth):
    if depth == 1:
        return len(game.legal())
    return sum(lines(after(game, action), depth - 1) for action in game.legal())


def after(game, action):
    twin = game.copy()
    twin.apply(action)
    return twin


def test_at_least_85_games_are_playable_and_every_other_is_refused_with_a_reason():
    assert len(NAMES) >= 85
    for name in set(pyspiel.registered_names()) - set(NAMES):
        with pytest.raises(GameError, match=f"openspiel:{name} cannot be played here: (it|all)"):
            rules_of(name)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Chess", "Did you mean openspiel:chess?"),
        ("go(board_size=9)", "--option KEY=VALUE"),
        ("", "`hegemon game list`"),
        ("repeated_leduc_poker", "folded"),
    ],
)
def test_a_wrong_name_gets_advice(name, advice):
    with pytest.raises(GameError) as error:
        rules_of(name)
    assert advice in str(error.value)


# Turns, a first mover that is not seat 0, chance, secrets, rounds, and seats that drop out.
@pytest.mark.parametrize(
    ("name", "players"),
    [("tic_tac_toe", 2), ("einstein_wurfelt_nicht", 2), ("leduc_poker", 3), ("snake", 4)],
)
def test_a_share_of_the_games_pass_every_inspection(name, players):
    with watching(GameCode(name)) as code:
        trial = Trial(
            find_game(f"openspiel:{name}"), Case(f"openspiel:{name}", {}, players, 1), code
        )
        trial.play()
        for inspect in INSPECTIONS:
            inspect(trial)
    assert len(trial.result.ranks) == players


def test_chess_has_the_known_numbers_of_lines():
    assert [lines(start("chess"), depth) for depth in (1, 2, 3)] == [20, 400, 8902]


def test_tic_tac_toe_has_the_known_numbers_of_games_and_draws():
    known = {}

    def endings(game):
        if game.result is not None:
            return Counter([game.result.ranks])
        if (text := game.view(0)["text"]) not in known:
            known[text] = sum((endings(after(game, one)) for one in game.legal()), Counter())
        return known[text]

    counts = endings(start("tic_tac_toe"))
    assert (counts.total(), counts[1, 1]) == (255_168, 46_080)


def test_kuhn_poker_is_worth_minus_one_eighteenth_to_the_first_seat():
    # Kuhn's equilibrium: the chance of a bet, by the seat's view of its card and of the pot.
    bets = {(0, "212"): 1, (0, "112"): 1 / 3, (1, "211"): 1, (1, "011"): 1 / 3}
    bets |= {(1, "221"): 1, (1, "121"): 1 / 3}

    def worth(game):
        if game.result is not None:
            return game.result.details["scores"][0]
        bet = bets.get((game.seat, game.view(game.seat)["text"]), 0)
        return (1 - bet) * worth(after(game, 0)) + bet * worth(after(game, 1))

    games = [start("kuhn_poker", seed) for seed in range(300)]
    deals = {str(game.state): game for game in games}
    assert sum(map(worth, deals.values())) / 6 == pytest.approx(-1 / 18)
    assert all(30 <= count <= 70 for count in Counter(str(game.state) for game in games).values())


def test_a_view_has_the_observation_and_a_name_for_each_action():
    game = play(start("tic_tac_toe"), "x(1,1)")
    assert game.view(1)["text"] == "...\n.x.\n..."
    assert dict(zip(game.legal(), game.view(1)["names"], strict=True))[5] == "o(1,2)"
    assert game.view(0)["names"] == []
    assert game.events(1) == [{"seat": 0, "action": 4, "name": "x(1,1)"}]
    dice = start("liars_dice")
    assert dice.view(0)["text"] == dice.state.information_state_string(0)


@pytest.mark.parametrize("action", [True, "4", 9, -1, 4.5, None, [4], "resign"])
def test_only_a_listed_number_is_an_action(action):
    with pytest.raises(IllegalAction, match="the legal actions are: 0 to 8"):
        start("tic_tac_toe").apply(action)


def test_nobody_sees_an_action_before_its_round_is_over():
    game = start("oshi_zumo")
    before = game.view(1)
    game.apply(7)
    assert (game.to_move(), game.view(1), game.events(1)) == ((1,), before, [])
    game.apply(3)
    assert [event["action"] for event in game.events(1)] == [7, 3]


def test_a_bots_copy_repeats_past_chance_and_cannot_foresee_the_next():
    game, random = start("backgammon"), Random(0)
    model = model_for(type(game), as_json(Playthrough(game).greeting(0)), random)
    for _ in range(6):
        game.apply(game.example(game.seat, random))
    copies = [model.sample({}, as_json(game.events(0))) for _ in range(10)]
    assert {str(copy.state) for copy in copies} == {str(game.state)}
    assert len({str(after(copy, game.legal()[0]).state) for copy in copies}) > 3


def test_an_option_that_adds_secrets_hides_the_moves_and_the_state():
    game = start("goofspiel", imp_info=True, num_cards=5)
    message = Playthrough(game).greeting(0)
    game.apply(0)
    game.apply(1)
    assert "outcomes" not in message
    assert [list(event) for event in game.events(1)] == [["seat", "action", "name"]]
    with pytest.raises(NotImplementedError, match="with secrets"):
        model_for(type(game), message, Random()).sample({}, [])


def test_twenty_thousand_bets_go_as_ranges_in_a_small_message():
    game = start("universal_poker", bettingAbstraction="fullgame", stack="20000 20000")
    line = encode(Playthrough(game).question(game.seat))
    message = json.loads(line)
    assert len(line) < 500
    assert message["legal"] is None
    ranges = message["view"]["ranges"]
    assert [one for a, b in ranges for one in range(a, b + 1)] == game.state.legal_actions()
    assert game.accept(game.seat, message["example"]) == message["example"]
    with pytest.raises(IllegalAction, match="200 to 20000"):
        game.apply(150)


def test_a_game_ends_at_the_move_limit(monkeypatch):
    monkeypatch.setattr(rules_of("chess"), "max_moves", 2)
    assert play(start("chess"), "e4", "e5").result.reason == "move_limit"


def test_options_are_parameters_and_a_bot_is_told_those_in_force():
    game = start("hex", board_size=4)
    assert (len(game.legal()), game.rules()["num_cols"]) == (16, 4)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("go", {"board_size": 40}, "cannot play go with these options: .*19"),
        ("go", {"board_size": "9"}, "must be a whole number"),
        ("bargaining", {"instances_file": "notes.txt"}, "no option 'instances_file'"),
        ("kuhn_poker", {"players": 3}, "no option 'players'"),
    ],
)
def test_options_that_do_not_work_are_refused(name, options, cause):
    with pytest.raises(InvalidSetup, match=cause):
        rules_of(name).all_options(options)


def test_the_longer_the_game_the_less_free_time_for_a_move():
    names = ("tic_tac_toe", "hex", "amazons", "kriegspiel", "laser_tag")
    assert [rules_of(name).default_clock()[0] for name in names] == [500, 200, 100, 50, 20]
    assert rules_of("go").default_clock() == (200, 60_000)
    assert find_game("civ").default_clock() == (100, 5000)


@pytest.mark.parametrize(
    ("source", "gets_it"),
    [
        (b"import json, random; random.sample(state, 1)", False),
        (b"from hegemon_kit import run", True),
        (b"from hegemon_kit import run; decision.state", True),
        (b"import pyspiel", True),
    ],
)
def test_only_a_bot_that_may_use_openspiel_waits_for_its_download(source, gets_it, tmp_path):
    (tmp_path / "main.py").write_bytes(source)
    wanted = [f"open_spiel=={pyspiel.__version__}"]
    assert packages_on_demand(tmp_path, "openspiel:chess") == wanted * gets_it
    assert packages_on_demand(tmp_path, "openspiel:kuhn_poker") == wanted * (b"spiel" in source)
