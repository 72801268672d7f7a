import pytest

from .tables import holds, offers, play, position

EFFECTS = [
    ("military", "assassination", "purge"),
    ("religion", "holy_book", "divine_right"),
    ("economy", "development", "monopoly"),
    ("science", "experiment", "research"),
    ("politics", "oligarchy", "republic"),
]


@pytest.mark.parametrize(("domain", "first", "second"), EFFECTS)
@pytest.mark.parametrize(("players", "level1", "level2"), [(2, 3, 5), (3, 3, 5), (4, 2, 4)])
def test_an_effect_needs_its_level_and_level_two_may_use_level_one(
    players, level1, level2, domain, first, second
):
    def available(cards):
        game = position(players, area=f"{cards} {domain}", hand="2 culture", discard="2 culture")
        return [effect for effect in (first, second) if effect in game.legal()]

    assert available(level1 - 1) == []
    assert available(level1) == available(level2 - 1) == [first]
    assert available(level2) == [first, second]


def test_military_discards_from_the_hand():
    game = position(area="5 military", hand="science 2 culture")
    play(game, "purge", "discard science", "discard culture")
    assert holds(game.hands[0], "culture")
    assert holds(game.discard, "science culture")


@pytest.mark.parametrize(("effect", "limit"), [("holy_book", 5), ("divine_right", 7)])
def test_religion_raises_the_hand_limit_for_this_turn_only(effect, limit):
    game = play(position(area="5 religion"), effect, "end")
    assert sum(game.hands[0]) == limit
    assert game.hand_limit == 3


def test_religion_never_lowers_the_limit_and_is_legal_when_nothing_changes():
    game = position(area="5 religion culture", others=["3 religion"])
    assert play(game, "divine_right", "inspiration holy_book").hand_limit == 7


def test_economy_scraps_from_the_area_then_plays():
    game = play(position(area="5 economy military", hand="2 science"), "monopoly")
    assert game.view(0)["pending"] == ["scrap", "scrap", "play", "play"]
    play(game, "scrap military", "scrap economy", "play science", "play science")
    assert holds(game.areas[0], "4 economy 2 science")
    assert holds(game.discard, "military economy")


def test_science_recalls_to_the_hand_then_plays():
    game = position(area="3 science military", hand="culture")
    play(game, "experiment", "recall military", "play culture")
    assert holds(game.areas[0], "3 science culture")
    assert holds(game.hands[0], "military")


def test_politics_takes_from_the_discard_pile():
    game = position(area="5 politics", discard="2 science military")
    play(game, "republic", "take science", "take military")
    assert holds(game.hands[0], "military science")
    assert holds(game.discard, "science")


@pytest.mark.parametrize(("domain", "first", "second"), EFFECTS[:1] + EFFECTS[2:])
def test_an_effect_is_legal_only_if_all_its_steps_can_be_done(domain, first, second):
    legal = position(area=f"5 {domain}", hand="culture", discard="culture").legal()
    assert first in legal
    assert second not in legal


@pytest.mark.parametrize("effect", ["development", "experiment"])
def test_embargoed_cards_in_hand_do_not_count_as_playable_even_before_a_recall(effect):
    game = position(area="3 economy 3 science", hand="culture", embargoed="culture")
    assert effect not in game.legal()


def test_inspiration_needs_strictly_more_culture_than_everyone():
    def inspirations(rival):
        return offers(position(3, area="2 culture", others=["3 religion", rival]), "inspiration")

    assert inspirations("culture") == ["inspiration holy_book"]
    assert inspirations("2 culture") == []


def test_inspiration_copies_any_level_that_an_opponent_has_but_not_ones_own():
    game = position(area="culture 5 military", hand="2 culture", others=["5 religion"])
    assert offers(game, "inspiration") == ["inspiration holy_book", "inspiration divine_right"]


def test_inspiration_needs_the_copier_to_be_able_to_do_the_steps():
    game = position(area="culture", hand="2 science", others=["5 economy"])
    assert offers(game, "inspiration") == ["inspiration development"]


def test_inspiration_comes_once_a_turn_on_top_of_ones_own_effect():
    game = position(area="culture 3 military", hand="3 science", others=["3 military"])
    play(game, "assassination", "discard science", "inspiration assassination", "discard science")
    assert game.view(0)["used"]["permanent"] == ["military", "culture"]
    assert offers(game, "inspiration") == []


def test_an_opponents_embargoed_domain_cannot_be_copied():
    game = play(position(area="culture economy", others=["3 religion"]), "embargo 1 religion")
    assert offers(game, "inspiration") == []


def test_an_embargo_on_ones_own_domain_does_not_stop_copying_it():
    game = position(area="culture", others=["3 religion"], embargoed="religion")
    assert offers(game, "inspiration") == ["inspiration holy_book"]


def test_an_embargo_on_culture_stops_inspiration():
    assert position(area="culture", others=["3 religion"], embargoed="culture").legal() == ("end",)


def test_culture_has_no_levels_and_no_discard_effect():
    assert position(area="6 culture", hand="2 culture").legal() == ("end",)
