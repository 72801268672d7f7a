"""In Go, no move may bring a position back."""

from dataclasses import replace
from random import Random

import pytest

from arena.replays.format import InvalidReplay, Participant
from arena.replays.replay import Replay
from hegemon_kit.playthrough import Move
from hegemon_kit.rules import IllegalAction

from .games import rules_of, setup_of, start


def ends_by_repeating(state):
    return (
        state.is_terminal() and state.history()[-1] != state.get_game().num_distinct_actions() - 1
    )


def before_a_repeat(seed):
    """On a small board, random play soon offers one."""
    game, random = start("go", board_size=3, max_game_length=200), Random(seed)
    while game.result is None and len(game.history) < 150:
        offered = game.state.legal_actions()
        repeats = [move for move in offered if ends_by_repeating(game.state.child(move))]
        assert set(game.legal()) == set(offered) - set(repeats)
        if repeats:
            return game, repeats[0]
        game.apply(random.choice(game.legal()[:-1] or game.legal()))
    return before_a_repeat(seed + 100)


@pytest.mark.parametrize("seed", range(10))
def test_exactly_the_moves_that_repeat_are_illegal(seed):
    game, repeat = before_a_repeat(seed)
    with pytest.raises(IllegalAction):
        game.apply(repeat)


def test_a_replay_that_ended_in_such_a_draw_still_verifies():
    game, repeat = before_a_repeat(0)
    players, setup = setup_of("go", **game.options)
    old = rules_of("go").from_record(players, setup, {})
    moves = [Move(event["seat"], event["action"]) for event in game.history]
    for move in (moves := [*moves, Move(game.seat, repeat)]):
        old.apply(move.action)
    seats, result = [Participant("a"), Participant("b")], old.result.to_json()
    replay = Replay(old.name, seats, setup, moves, [], result, record=old.replay_record())

    assert (replay.verify().result.ranks, replay.caveat()) == ((1, 1), None)
    with pytest.raises(InvalidReplay, match="would repeat an earlier position"):
        replace(replay, record=replay.record | {"no_repeats": True}).verify()
