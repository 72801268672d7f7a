from collections import Counter

import pytest

from engine.civ.cards import NAMES, spell
from engine.civ.game import Civ
from hegemon_kit.rules import IllegalAction, InvalidSetup

from .tables import holds, new_game, play, position


def unshuffled(players):
    return Civ.new_setup(players, lambda cards: None)


def test_four_players_use_all_104_cards_with_age_one_on_top():
    deck = unshuffled(4)["deck"]
    ages = [Counter(deck[:28]), Counter(deck[28:60]), Counter(deck[60:])]
    assert [[age[name] for name in NAMES] for age in ages] == [
        [8, 8, 4, 4, 4, 0],
        [8, 8, 4, 8, 4, 0],
        [4, 0, 8, 8, 8, 16],
    ]


@pytest.mark.parametrize(("players", "left"), [(2, [19, 29, 41]), (3, [16, 29, 41])])
def test_smaller_tables_remove_three_cards_from_each_age(players, left):
    assert new_game(players).view(0)["deck"] == left


@pytest.mark.parametrize(("players", "figures"), [(2, (3, 5, 8)), (3, (3, 5, 7)), (4, (2, 4, 7))])
def test_levels_and_hegemony_depend_on_the_table_size(players, figures):
    rules = new_game(players).rules()
    assert (rules["level1"], rules["level2"], rules["hegemony"]) == figures


def test_each_seat_takes_the_next_three_cards_and_seat_zero_starts():
    game = Civ(2, unshuffled(2))
    assert [spell(hand) for hand in game.hands] == [
        ["military", "military", "military"],
        ["military", "military", "religion"],
    ]
    assert game.seat == 0


@pytest.mark.parametrize(
    ("players", "deck", "complaint"),
    [
        (5, [], "2, 3 or 4 players"),
        (2, None, "list of domains"),
        (2, [["military"]], "list of domains"),
        (2, ["military"], "has 1 cards; 2 players use 95"),
        (2, unshuffled(2)["deck"][::-1], "Age I of the deck has"),
    ],
)
def test_a_deck_that_no_shuffle_could_make_is_refused(players, deck, complaint):
    with pytest.raises(InvalidSetup, match=complaint):
        Civ(players, {"deck": deck})


def test_a_turn_starts_by_playing_a_card():
    game = position(hand="2 science military", area="religion", played=False)
    assert game.legal() == ("play military", "play science")
    game.apply("play science")
    assert holds(game.areas[0], "religion science")
    assert holds(game.hands[0], "military science")


@pytest.mark.parametrize("hand", ["", "2 science"])
def test_with_no_playable_card_the_player_passes_and_the_turn_goes_on(hand):
    game = position(hand=hand, area="religion", embargoed="science", played=False)
    assert game.legal() == ("pass",)
    assert game.view(0)["pending"] == ["play"]
    assert play(game, "pass").legal() == ("end", "inquisition 1")


def test_ending_draws_up_to_three_cards_and_passes_the_turn():
    game = play(position(hand="military", deck="science economy culture"), "end")
    assert holds(game.hands[0], "military science economy")
    assert game.seat == 1


def test_drawing_goes_only_as_far_as_the_deck_lasts():
    assert holds(play(position(deck="science"), "end").hands[0], "science")


def test_a_larger_hand_is_kept():
    assert holds(play(position(hand="5 military"), "end").hands[0], "5 military")


def test_each_domain_gives_one_permanent_and_one_discard_effect_a_turn():
    game = play(position(area="7 religion"), "holy_book", "inquisition 1")
    assert game.legal() == ("end",)
    assert game.view(0)["used"] == {"permanent": ["religion"], "discard": ["religion"]}


def test_effects_come_back_in_the_next_turn():
    game = position(area="3 religion", their_hand="science")
    play(game, "holy_book", "end", "play science", "end", "play culture")
    assert "holy_book" in game.legal()


def test_an_effect_runs_to_its_end_even_when_a_step_loses_its_level():
    game = play(position(area="5 economy", hand="2 science"), "monopoly", "scrap economy")
    assert game.legal() == ("scrap economy",)


def test_an_illegal_action_names_the_legal_ones():
    with pytest.raises(IllegalAction, match=r"'end' is not legal.*: play science"):
        position(hand="science", played=False).apply("end")
