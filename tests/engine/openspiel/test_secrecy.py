"""Two games that a seat cannot tell apart send it the same messages.

The second game is the first with one secret step changed, swapped, added or left out. OpenSpiel
says whether the seat can tell: by its information state, or else by all that it has observed.
"""

from random import Random

import pytest

from arena.players.protocol import encode
from hegemon_kit.playthrough import Playthrough
from hegemon_kit.rules import IllegalAction, InvalidSetup

from .games import NAMES, rules_of, setup_of

# A solo game has no other seat, and OpenSpiel draws its chance only as it is shown.
SECRET = [
    name for name in NAMES if not rules_of(name).perfect_information and setup_of(name)[0] > 1
]
OPTIONS = {
    "battleship": {
        "board_width": 4,
        "board_height": 4,
        "ship_sizes": "[2;3]",
        "ship_values": "[1;1]",
    },
    "bridge": {"use_double_dummy_result": False},
    "goofspiel": {"imp_info": True, "num_cards": 5},
    "laser_tag": {"fully_obs": False, "obs_front": 1, "obs_side": 1, "obs_back": 1},
    "phantom_go": {"board_size": 3},
}
PAIRS, TRIES, TRIES_TO_TELL, LONGEST = 20, 1500, 300, 40


class Story:
    """A game up to some decision of one seat: what that seat knew, and what it was sent."""

    def __init__(self, rules, setup, seat, outcomes, moves, random=None, length=0):
        players, setup = setup
        # Another seed too, so that nothing in a message may come from the seed.
        setup = {**setup, "seed": repr((outcomes, moves))}
        self.game = game = rules.from_record(players, setup, {"chance": outcomes})
        messages = Playthrough(game)
        self.knew, self.sent = [], [encode(messages.greeting(seat))]
        self.moves, waiting = messages.moves, list(moves)
        while game.result is None:
            if game.seat == seat:
                self.knew.append(knowledge(game, seat))
                self.sent.append(encode(messages.question(seat)))
            if waiting:
                mover, action = waiting.pop(0)
            elif len(self.moves) < length:
                mover, action = game.seat, game.example(game.seat, random)
            else:
                break
            if mover != game.seat or action not in game.legal():
                break
            if mover == seat:
                self.knew[-1] = self.knew[-1], action
            self.moves.append((mover, action))
            game.apply(action)

    @property
    def outcomes(self):
        return [step.action for step in self.game.state.full_history() if step.player == -1]


def knowledge(game, seat):
    if game.kind.provides_information_state_string:
        return game.state.information_state_string(seat)
    return [game.state.observation_string(seat), game.state.legal_actions(seat)]


def changed(story, seat, random):
    outcomes, moves = story.outcomes, list(story.moves)
    others = [at for at, (mover, _) in enumerate(moves) if mover != seat]
    kind = story.game.state.get_game()
    if outcomes and (not others or random.random() < 0.6):
        one, other = (random.randrange(len(outcomes)) for _ in range(2))
        if random.random() < 0.5:
            outcomes[one], outcomes[other] = outcomes[other], outcomes[one]
        else:
            outcomes[one] = random.randrange(kind.max_chance_outcomes())
    elif others:
        at, way = random.choice(others), random.randrange(3)
        before = story.game.from_record(
            story.game.players, {"options": story.game.options}, {"chance": outcomes}
        )
        for _, action in moves[:at]:
            before.apply(action)
        another = (before.seat, random.choice(before.legal()))
        moves[at : at + 1] = ([another], [another, moves[at]], [])[way]
    return outcomes, moves


def same_knowledge(one, other):
    """The number of the seat's decisions, from the first, at which it knew the same."""
    count = 0
    for first, second in zip(one.knew, other.knew, strict=False):
        texts = [each[0] if isinstance(each, tuple) else each for each in (first, second)]
        if texts[0] != texts[1]:
            break
        count += 1
        if first != second:
            break
    return count


def compare_games(name):
    """Returns how many pairs of different games were compared."""
    rules, random, pairs = rules_of(name), Random(0), 0
    setup = setup_of(name, **OPTIONS.get(name, {}))
    for attempt in range(TRIES):
        if attempt % 10 == 0:
            seat = random.randrange(setup[0])
            dealt = rules(setup[0], {**setup[1], "seed": str(attempt)})
            outcomes = dealt.replay_record()["chance"]
            one = Story(rules, setup, seat, outcomes, [], random, random.randint(1, LONGEST))
        outcomes, moves = changed(one, seat, random)
        try:
            other = Story(rules, setup, seat, outcomes, moves)
        except (IllegalAction, InvalidSetup):
            continue
        count = same_knowledge(one, other)
        assert one.sent[: count + 1] == other.sent[: count + 1]
        differs = (one.outcomes, one.moves) != (other.outcomes, other.moves)
        pairs += differs and count == len(one.knew) > 0
        if pairs == PAIRS:
            break
    return pairs


@pytest.mark.parametrize("name", sorted({*SECRET, *OPTIONS}))
def test_games_that_a_seat_cannot_tell_apart_send_it_the_same_messages(name):
    assert compare_games(name) == PAIRS


def test_the_comparison_finds_an_id_that_counts_the_tries_of_the_other_seat(monkeypatch):
    monkeypatch.setattr(rules_of("phantom_ttt"), "secret_move_count", False)
    with pytest.raises(AssertionError):
        compare_games("phantom_ttt")


@pytest.mark.parametrize(
    "leak",
    [
        ("_may_see_event", lambda game, seat, event: True),
        ("text", lambda game, seat: game.state.observation_string(1 - (seat or 0))),
    ],
)
def test_the_comparison_finds_the_moves_or_the_view_of_the_other_seat(leak, monkeypatch):
    monkeypatch.setattr(rules_of("dark_hex"), *leak)
    with pytest.raises(AssertionError):
        compare_games("dark_hex")


def untold_differences(name):
    """How often two games sent a seat the same messages, though it knew them apart."""
    rules, random, found = rules_of(name), Random(0), 0
    setup = setup_of(name, **OPTIONS.get(name, {}))
    for attempt in range(TRIES_TO_TELL):
        if attempt % 10 == 0:
            seat = random.randrange(setup[0])
            outcomes = rules(setup[0], {**setup[1], "seed": str(attempt)}).replay_record()["chance"]
            one = Story(rules, setup, seat, outcomes, [], random, random.randint(1, LONGEST))
        try:
            other = Story(rules, setup, seat, *changed(one, seat, random))
        except (IllegalAction, InvalidSetup):
            continue
        if (count := same_knowledge(one, other)) < min(len(one.knew), len(other.knew)):
            is_own_move = count and one.knew[count - 1] != other.knew[count - 1]
            found += not is_own_move and one.sent[: count + 2] == other.sent[: count + 2]
    return found


# In dark hex, OpenSpiel counts the other seat's tries as known. We keep them secret.
@pytest.mark.parametrize("name", sorted({*SECRET, *OPTIONS} - {"dark_hex"}))
def test_a_seat_is_told_all_that_it_knows(name):
    assert untold_differences(name) == 0


def test_the_comparison_finds_bids_that_are_not_told(monkeypatch):
    rules = rules_of("tiny_bridge_4p")
    monkeypatch.setattr(rules, "traits", rules.traits._replace(tells_memory=False))
    assert untold_differences("tiny_bridge_4p")
