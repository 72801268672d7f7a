"""Every playable game, once: the inspections of `hegemon game check`, and then the referee."""

import pytest

from arena import contestants
from arena.deals import Deal
from arena.game_tools.check import INSPECTIONS
from arena.game_tools.trial import Case, Trial
from arena.games.watchdog import GameCode, watching
from arena.players.player import Conditions
from arena.players.protocol import MAX_LINE_BYTES
from arena.referee import Fixture, play_game
from hegemon_kit.playthrough import Clock

from .games import NAMES, rules_of, start

pytestmark = pytest.mark.services
SHORTER = {
    "capture_the_flag": {"horizon": 50},
    "chinese_checkers": {"max_moves": 50},
    "go": {"board_size": 7},
    "laser_tag": {"horizon": 50},
    "phantom_go": {"board_size": 5},
    "yacht": {"num_dice": 3},
}


@pytest.fixture(scope="module")
def bot(local_sandbox):
    return contestants.load(local_sandbox, "house:random", game="openspiel:chess")


@pytest.mark.parametrize("name", NAMES)
def test_it_passes_the_check_and_plays_through_the_referee(name, local_sandbox, bot):
    rules, options = rules_of(name), SHORTER.get(name, {})
    players = rules.table_sizes[0]
    for size in rules.table_sizes:
        assert start(name, players=size).state.num_players() == size
    assert f"# {rules.title}" in rules.rules_page()
    with watching(GameCode(name)) as code:
        trial = Trial(rules, Case(rules.name, options, players, 1), code)
        trial.play()
        for inspect in INSPECTIONS:
            inspect(trial)
    assert max(trial.message_bytes) < MAX_LINE_BYTES

    conditions = Conditions(rules.name, Clock(10_000, 0), options=options)
    record = play_game(local_sandbox, Fixture([bot] * players, Deal.from_seed(1, 0), conditions))
    assert (record.faults, record.replay.result["reason"]) == ({}, "end")
    assert record.replay.caveat() is None
