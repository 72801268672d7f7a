import pytest

from .tables import holds, offers, play, position


def test_a_card_just_played_can_pay():
    game = play(position(hand="science", played=False), "play science", "discovery")
    assert holds(game.areas[0], "")
    assert holds(game.discard, "science")


def test_an_attack_takes_one_card_from_everyone_who_has_one():
    game = position(3, area="military 2 science", others=["3 science", "culture"])
    game.apply("attack science")
    assert [game.view(0)["players"][seat]["area"]["science"] for seat in range(3)] == [1, 2, 0]
    assert holds(game.discard, "military 2 science")


def test_the_attacker_must_still_have_the_domain_after_paying():
    assert offers(position(area="military", others=["science"]), "attack") == []
    assert offers(position(area="2 military"), "attack") == ["attack military"]


def test_an_embargo_gives_no_protection_from_an_attack():
    game = position(area="military economy science", others=["science"], embargoed="science")
    play(game, "embargo 1 science", "attack science")
    assert game.areas == [[0] * 6, [0] * 6]


def test_an_inquisition_takes_the_whole_hand_and_gives_back_as_many():
    game = position(area="religion", hand="military", their_hand="2 science")
    assert play(game, "inquisition 1").view(0)["give_to"] == 1
    play(game, "give military", "give science")
    assert holds(game.hands[0], "science")
    assert holds(game.hands[1], "military science")
    assert game.view(0)["give_to"] is None


def test_an_inquisition_may_take_an_empty_hand():
    game = play(position(area="religion"), "inquisition 1")
    assert game.legal() == ("end",)
    assert game.events(0) == [{"seat": 0, "action": "inquisition 1", "cards": []}]


def test_only_the_two_seats_see_the_cards_of_an_inquisition():
    game = position(3, area="religion", their_hand="science")
    play(game, "inquisition 2", "give science")
    assert game.events(1) == [{"seat": 0, "action": "inquisition 2"}, {"seat": 0, "action": "give"}]
    assert game.events(0) == game.events(2)
    assert game.events(2) == [
        {"seat": 0, "action": "inquisition 2", "cards": ["science"]},
        {"seat": 0, "action": "give science"},
    ]


def test_an_embargo_lasts_until_its_victims_turn_ends_then_is_discarded():
    game = position(area="economy", their_hand="science military")
    play(game, "embargo 1 science", "end")
    assert game.legal() == ("play military",)
    assert holds(game.discard, "")
    play(game, "play military", "end")
    assert game.view(1)["players"][1]["embargoes"] == []
    assert holds(game.discard, "economy")


def test_embargoes_stack():
    game = position(3, area="economy", others=["economy"])
    play(game, "embargo 2 science", "end", "pass", "embargo 2 science", "end")
    assert game.view(2)["players"][2]["embargoes"] == ["science", "science"]
    assert holds(play(game, "pass", "end").discard, "2 economy")


@pytest.mark.parametrize("domain", ["military", "religion", "economy", "science", "politics"])
def test_an_embargo_stops_both_effects_of_its_domain(domain):
    game = position(area=f"5 {domain}", hand="2 culture", discard="2 culture", embargoed=domain)
    assert game.legal() == ("end",)


@pytest.mark.parametrize(("effect", "step"), [("development", "scrap"), ("experiment", "recall")])
def test_embargoed_cards_can_leave_the_area_but_no_effect_can_play_them(effect, step):
    game = position(
        area="3 economy 3 science culture", hand="culture military", embargoed="culture"
    )
    assert play(game, effect, f"{step} culture").legal() == ("play military",)


@pytest.mark.parametrize(("deck", "drew"), [("9 culture", 5), ("2 culture", 2), ("", 0)])
def test_a_discovery_draws_five_or_what_is_left_and_discards_as_many(deck, drew):
    game = play(position(area="science", deck=deck), "discovery")
    assert game.view(0)["pending"] == ["discard"] * drew
    assert game.events(0)[0]["cards"] == ["culture"] * drew
    assert game.events(1) == [{"seat": 0, "action": "discovery", "drew": drew}]


def test_a_democracy_raises_the_hegemony_number_and_counts_for_nothing_else():
    game = position(area="politics", others=["7 science"], their_hand="science")
    play(game, "democracy 1 science", "end", "play science")
    assert game.result is None
    assert holds(game.areas[1], "8 science")
    assert holds(game.discard, "")


def test_democracies_stack_and_stay():
    game = position(area="2 politics", hand="3 culture")
    play(game, "democracy 1 science", "end", "pass", "end", "play culture", "democracy 1 science")
    assert game.view(0)["players"][1]["democracies"] == ["science", "science"]


def test_targets_are_always_opponents():
    game = position(3, area="religion economy politics")
    assert {action.split()[1] for action in game.legal()[1:]} == {"1", "2"}
