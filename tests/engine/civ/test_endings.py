import pytest

from hegemon_kit.rules import IllegalAction, score

from .tables import new_game, play, position


def at_the_decks_end(*areas, forfeited=()):
    game = position(len(areas), area=areas[0], others=areas[1:], deck="")
    game.forfeit(*forfeited)
    play(game, "end", *["pass", "end"] * (len(areas) - 1))
    assert game.result.reason == "deck"
    return game.result


@pytest.mark.parametrize(("players", "cards"), [(2, 8), (3, 7), (4, 7)])
def test_hegemony_wins_at_once_over_any_majorities(players, cards):
    game = position(
        players,
        area=f"{cards - 1} science",
        hand="science",
        others=["military religion economy"],
        played=False,
    )
    game.apply("play science")
    assert (game.result.reason, game.result.ranks[:2]) == ("hegemony", (1, 2))
    assert game.legal() == ()


def test_hegemony_can_come_in_the_middle_of_an_effect():
    game = position(area="5 economy 7 science", hand="2 science")
    play(game, "monopoly", "scrap economy", "scrap economy", "play science")
    assert game.result.reason == "hegemony"


def test_an_empty_deck_ends_the_game_only_after_the_last_seats_turn():
    game = play(position(3, deck="science"), "end", "pass", "end", "pass")
    assert game.result is None
    assert play(game, "end").result.reason == "deck"


@pytest.mark.parametrize(("deck", "reason"), [("9 culture", "round_limit"), ("6 culture", "deck")])
def test_round_100_is_the_last(deck, reason):
    game = position(deck=deck)
    game.round = 100
    assert play(game, "end", "pass", "end").result.reason == reason


def test_a_majority_needs_a_card_and_nobody_with_more():
    result = at_the_decks_end("2 military science", "2 military 2 science culture")
    assert result.details == {"majorities": [1, 3]}
    assert result.ranks == (2, 1)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("politics", "culture"),
        ("culture", "science"),
        ("science", "economy"),
        ("economy", "religion"),
        ("religion", "military"),
    ],
)
def test_ties_are_broken_from_politics_down_to_military(earlier, later):
    assert at_the_decks_end(f"6 {later}", earlier).ranks == (2, 1)


def test_players_equal_on_everything_share_a_rank():
    assert at_the_decks_end("science", "science", "").ranks == (1, 1, 3)


def test_embargoed_cards_count_for_majorities():
    game = position(area="science", embargoed="science")
    game.forfeit(1)
    assert game.result.details == {"majorities": [1, 0]}


def test_forfeits_end_the_game_when_fewer_than_two_seats_are_left():
    game = new_game(4)
    game.forfeit(1, 2)
    assert game.result is None
    game.forfeit(3)
    assert (game.result.reason, game.result.ranks) == ("forfeit", (1, 2, 2, 2))


def test_when_all_forfeit_all_rank_first():
    game = new_game(3)
    game.forfeit(0, 1, 2)
    assert game.result.ranks == (1, 1, 1)


@pytest.mark.parametrize("seats", [(0,), (1, 1), (4,), (-1,)])
def test_only_a_seat_in_play_can_forfeit(seats):
    game = new_game(4)
    game.forfeit(0)
    with pytest.raises(IllegalAction):
        game.forfeit(*seats)
    assert game.forfeited == {0}


def test_a_stand_ins_majorities_count_but_it_ranks_last():
    result = at_the_decks_end("science", "2 science culture", "military", forfeited=[1])
    assert result.details == {"majorities": [0, 2, 1]}
    assert result.ranks == (2, 3, 1)


def test_a_stand_in_takes_the_first_action_and_its_hegemony_ends_the_game():
    game = position(3, area="6 science", hand="science culture", others=["culture"], played=False)
    game.forfeit(0)
    game.apply(game.stand_in_action())
    assert (game.result.reason, game.result.ranks) == ("hegemony", (3, 1, 2))


def test_a_stand_in_stays_an_opponent():
    game = position(3, area="religion culture", others=["3 religion"])
    game.forfeit(1)
    assert {"inquisition 1", "inspiration holy_book"} <= set(game.legal())


def test_a_score_is_the_share_of_opponents_beaten_with_ties_as_halves():
    assert [score((1, 1, 3), seat) for seat in range(3)] == [0.75, 0.75, 0]
