"""The model in C agrees with the engine, the protocol and the tactician."""

import json
from collections import Counter
from ctypes import byref, c_uint64, create_string_buffer
from random import Random

import msgspec
import pytest

from engine.civ import actions, cards, draft, native
from engine.civ.bots.tactician.main import choose
from engine.civ.game import Civ
from hegemon_kit import Decision, encoding, play_game

from .native import legal, model, play_side_by_side, tactician

each_table = pytest.mark.parametrize("players", [2, 3, 4])
SIZE = 253
HANDS, PACKETS, DECK = slice(0, 24), slice(102, 126), slice(149, 253)


def test_they_agree_at_every_decision_of_games_that_meet_every_action():
    games = [play_side_by_side(players, seed) for players in (2, 3, 4) for seed in range(30)]
    made = {action for game in games for _, action, _ in game.history}
    meanings = actions.ACTIONS | draft.ACTIONS
    kinds = {(meanings[name].verb, meanings[name].effect) for name in made - {"forfeit"}}
    assert kinds == {(action.verb, action.effect) for action in meanings.values()}
    assert {game.result.reason for game in games} == {"hegemony", "deck"}


def test_they_agree_at_the_round_limit():
    game = Civ(2, Civ.new_setup(2, Random(0).shuffle))
    game.round = cards.ROUND_LIMIT
    struct = create_string_buffer(native.as_struct(game))
    while not game.result:
        model().civ_apply(struct, legal(struct)[game.legal()[0]])
        game.apply(game.legal()[0])
    assert (game.result.reason, struct.raw[:-1]) == ("round_limit", native.as_struct(game))


@each_table
def test_both_encoders_give_the_same_numbers(players):
    def check(game):
        struct, names = native.as_struct(game), encoding.action_names(game.seat, players)
        for name, action in legal(struct).items():
            assert names[model().civ_index(struct, action)] == name
        for seat in (0, game.seat):
            expected, numbers = bytes(encoding.encode(game.view(seat), seat)), bytes(116)
            model().civ_observe(struct, seat, buffer := create_string_buffer(numbers))
            assert buffer.raw[: len(expected)] == expected

    for seed in range(3):
        play_side_by_side(players, seed, check)


def read_view(game, dump=msgspec.json.encode):
    view, seat = create_string_buffer(SIZE + 4), game.seat
    message = {"type": "decide", "events": game.events(seat), "view": game.view(seat)}
    assert model().civ_read_view(view, dump(message | {"legal": game.legal()}), seat)
    return view


def sample(view, seed):
    struct = create_string_buffer(SIZE)
    assert model().civ_sample(struct, view, byref(c_uint64(seed)))
    return struct.raw


def with_hidden_cards(game, struct):
    guess, names = game.copy(), [cards.NAMES[card] for card in struct[DECK][: len(game.deck)]]
    guess.deck = cards.read_deck(game.players, {"deck": names})  # some shuffle gives it
    piles = [
        [list(struct[part][6 * seat :][:6]) for seat in range(game.players)]
        for part in (HANDS, PACKETS)
    ]
    guess.hands = piles[0]
    guess.draft = game.draft and game.draft._replace(packets=tuple(map(tuple, piles[1])))
    return guess


@each_table
def test_a_sample_gives_the_same_view_and_holds_every_drawn_card_once(players):
    def check(game):
        struct = sample(read_view(game), len(game.history))
        guess = with_hidden_cards(game, struct)
        assert native.as_struct(guess) == struct
        assert guess.view(game.seat) == game.view(game.seat)
        piles = [*guess.hands, *guess.areas, guess.discard]
        piles += [*guess.draft.packets, guess.draft.centre] if guess.draft else []
        placed = [sum(column) for column in zip(*piles, strict=True)]
        placed[cards.ECONOMY] += sum(map(sum, guess.embargoes))
        placed[cards.POLITICS] += sum(map(sum, guess.democracies))
        assert placed == cards.count(guess.deck[: guess.drawn])

    for seed in (0, 3):
        play_side_by_side(players, seed, check)


def test_samples_follow_the_odds_of_a_fair_deal():
    game = Civ(2, Civ.new_setup(2, Random(0).shuffle))
    view, held = read_view(game), Counter()
    for seed in range(2000):
        held.update(dict(enumerate(sample(view, seed)[6:12])))
    unseen = [printed - own for printed, own in zip(cards.AGES[0], game.hands[0], strict=True)]
    expected = [3 * count / sum(unseen) for count in unseen]
    assert [held[domain] / 2000 for domain in cards.DOMAINS] == pytest.approx(expected, abs=0.06)


def test_only_a_decide_message_is_a_view_and_spaces_do_not_matter():
    game = Civ(3, Civ.new_setup(3, Random(0).shuffle))
    assert read_view(game, lambda message: json.dumps(message).encode()).raw == read_view(game).raw
    for message in (b"", b'{"type":"end","events":[]}', b'{"view":{}}', b'{"view":'):
        assert not model().civ_read_view(create_string_buffer(SIZE + 4), message, 0)


@each_table
def test_the_policy_chooses_as_the_tactician_does(players):
    def check(game):
        chosen = tactician(game, len(game.history))
        start = {"seat": game.seat, "players": players, "rules": game.rules(), "bot_seed": 0}
        decision = Decision(start | {"clock": {"move_ms": 100, "bank_ms": 0}})
        message = {"view": game.view(game.seat), "legal": game.legal(), "events": [], "bank_ms": 0}
        decision.update(message)
        assert any(choose(decision) == chosen for _ in range(200))  # chance breaks its ties

    for seed in range(4):
        play_side_by_side(players, seed, check)
        played = play_game(["house:tactician"] * players, seed)
        game = Civ(players, {"deck": [cards.NAMES[card] for card in played.deck]})
        for _, action, _ in played.history:
            check(game)
            game.apply(action)
