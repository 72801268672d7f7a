"""Samples are held against real games, by replaying what the seat saw on the sampled deck."""

import random
from collections import Counter

import pytest

from hegemon_kit import Civ, Contradiction, Sampler, cards, play_game, sample_game

TABLES_AND_SEEDS = [(players, seed) for players in (2, 3, 4) for seed in range(6)]
LIKINGS = (
    {},
    {"inquisition": 8, "play religion": 5},
    {"end": 30, "embargo": 3, "ex": 60, "res": 60, "play science": 9, "play economy": 9, "oli": 30},
)


def positions(players, seed):
    """A random game that leans to the effects that hide or show cards."""
    chance, likings = random.Random(seed), LIKINGS[seed % len(LIKINGS)]
    game = Civ(players, Civ.new_setup(players, chance.shuffle))
    while game.result is None:
        yield game
        weights = [
            max([weight for start, weight in likings.items() if name.startswith(start)] or [1])
            for name in game.legal()
        ]
        game.apply(chance.choices(game.legal(), weights)[0])


def dealt(game):
    """A new game on this one's deck. The engine refuses a deck that no shuffle could make."""
    return Civ(game.players, {"deck": [cards.NAMES[card] for card in game.deck]})


def hands_after(start, seat, events):
    """Every set of hands that these events can lead to, whatever was given unseen."""
    games = [start]
    for index, event in enumerate(events):
        reached = {}
        for game in games:
            for action in game.legal():
                if action == event["action"] or event["action"] == "give":
                    after = game.copy()
                    after.apply(action)
                    if after.events(seat, index) == [event]:
                        reached[repr(after.hands)] = after
        games = list(reached.values())
    return [game.hands for game in games]


def assert_looks_the_same(sample, game):
    assert sample.seat == game.seat
    assert sample.view(game.seat) == game.view(game.seat)
    assert sample.legal() == game.legal()
    piles = [*sample.hands, *sample.areas, sample.discard]
    in_use = [sum(column) for column in zip(*piles, strict=True)]
    in_use[cards.ECONOMY] += sum(map(sum, sample.embargoes))
    in_use[cards.POLITICS] += sum(map(sum, sample.democracies))
    assert in_use == cards.count(dealt(sample).deck[: sample.drawn])


@pytest.mark.parametrize(("players", "seed"), TABLES_AND_SEEDS)
def test_a_sample_from_a_view_alone_has_that_view_and_a_possible_deck(players, seed):
    chance = random.Random(seed)
    for game in positions(players, seed):
        if chance.random() < 0.1:
            sample = sample_game(game.view(game.seat), game.seat, random=chance)
            assert_looks_the_same(sample, game)


@pytest.mark.parametrize(("players", "seed"), TABLES_AND_SEEDS)
def test_a_sample_from_events_is_a_game_that_yields_those_events(players, seed):
    chance, seat = random.Random(seed), seed % players
    sampler, told = None, 0
    for game in positions(players, seed):
        if game.seat != seat:
            continue
        view, events = game.view(seat), game.events(seat)
        if sampler is None or chance.random() < 0.03:
            sampler = Sampler(view, seat, events, chance)
        else:
            sampler.advance(view, events[told:])
        told = len(events)
        sample = sampler.sample()
        assert_looks_the_same(sample, game)
        for known, true in zip(sampler.known, game.hands, strict=True):
            assert all(least <= held for least, held in zip(known, true, strict=True))
        if chance.random() < 0.1:
            assert sample.hands in hands_after(dealt(sample), seat, events)


def arranged(players, top, *moves):
    """A game whose deck starts with the `top` cards, after these moves."""
    first_age = cards.spell(cards.AGES[0])
    for name in top.split():
        first_age.remove(name)
    deck = Civ.new_setup(players, random.Random(0).shuffle)["deck"]
    size = cards.TABLES[players].age_sizes[0]
    game = Civ(players, {"deck": (top.split() + first_age)[:size] + deck[size:]})
    for move in moves:
        game.apply(move)
    return game


def guessed_hands(game, seat, samples=60):
    sampler = Sampler(game.view(game.seat), game.seat, game.events(game.seat), random.Random(0))
    return [cards.spell(sampler.sample().hands[seat]) for _ in range(samples)]


def test_a_hand_seen_by_inquisition_is_remembered():
    game = arranged(
        2,
        "religion science science culture culture economy",
        *("play religion", "inquisition 1", "give science", "give science", "give economy"),
    )
    assert guessed_hands(game, 1) == [["economy", "science", "science"]] * 60


def test_a_pass_shows_that_the_hand_held_only_embargoed_cards():
    game = arranged(
        2,
        "economy science science culture culture culture",
        *("play economy", "embargo 1 culture", "end", "pass", "end"),
    )
    assert guessed_hands(game, 1) == [["culture"] * 3] * 60


def test_an_experiment_under_embargo_shows_that_a_card_was_playable():
    game = arranged(
        4,
        "military military economy science science culture " + "religion " * 6 + "military " * 2,
        *("play military", "end", "play science", "end", *("play religion", "end") * 2),
        *("play economy", "embargo 1 military", "end", "play science", "experiment"),
        *("recall science", "play science", "end", "play religion", "end", "play religion", "end"),
    )
    seat, events = game.seat, game.events(game.seat)
    sampler = Sampler(game.view(seat), seat, events, random.Random(0))
    for sample in (sampler.sample() for _ in range(150)):
        assert sample.hands in hands_after(dealt(sample), seat, events)


@pytest.mark.parametrize("with_events", [False, True])
def test_unseen_cards_turn_up_as_often_as_they_are_printed(with_events):
    game = arranged(2, "science science science")
    sampler = Sampler(game.view(0), 0, [] if with_events else None, random.Random(0))
    held, next_card = Counter(), Counter()
    for sample in (sampler.sample() for _ in range(1500)):
        held.update(cards.unpile(sample.hands[1]))
        next_card[sample.deck[sample.drawn]] += 1
    for domain, unseen in enumerate((8, 8, 4, 1, 4, 0)):
        assert held[domain] / 4500 == pytest.approx(unseen / 25, abs=0.04)
        assert next_card[domain] / 1500 == pytest.approx(unseen / 25, abs=0.04)


def test_a_sample_knows_who_has_forfeited():
    game = arranged(3, "")
    game.forfeit(2)
    assert sample_game(game.view(0), 0, game.events(0)).forfeited == {2}


@pytest.mark.parametrize("kept", [slice(0), slice(2, None), slice(-2)])
def test_missing_events_are_refused(kept):
    game = arranged(
        2, "science " * 3 + "culture " * 3, "play science", "end", "play culture", "end"
    )
    with pytest.raises(Contradiction, match="pass all of them"):
        sample_game(game.view(0), 0, game.events(0)[kept])


def test_a_view_that_no_deal_explains_is_refused(monkeypatch):
    monkeypatch.setattr("engine.civ.kit.unseen._REPAIR_STEPS", 500)
    view = arranged(2, "").view(0) | {"hand": ["politics"] * 3}
    with pytest.raises(Contradiction, match="no deal"):
        sample_game(view, 0)


def test_a_bot_goes_on_from_its_view_if_the_search_for_a_deal_gives_up(capsys):
    def forgetful(decision):
        if decision.view["round"] == 2 and decision.view["pending"]:
            decision.events[0] = {"seat": 1, "action": "take politics"}
        if decision.view["round"] >= 2:
            assert decision.sample().view(0) == decision.view
        return decision.legal[0]

    play_game([forgetful, lambda decision: decision.legal[0]], seed=1)
    assert capsys.readouterr().err.count("going on from the view alone") == 1
