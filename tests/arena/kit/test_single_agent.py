import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from engine.civ.bots.greedy.main import choose as greedy
from hegemon_kit import gym_env
from hegemon_kit.rules import GameError
from tests.engine.civ.native import model


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"opponent": ["house:greedy", "house:tactician"], "players": 4},
        {"opponent": lambda decision: decision.legal[0], "game": "connect_four"},
    ],
)
def test_it_passes_gymnasiums_checker(settings):
    check_env(gym_env(**settings), skip_render_check=True)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_in_c_and_in_python_the_agent_sees_the_same_and_is_rewarded_by_its_rank(players):
    model()
    tables = [gym_env(bot, players, seat=1) for bot in ("house:greedy", greedy)]
    random, over = np.random.default_rng(0), False
    first, second = (table.reset(seed=players)[0] for table in tables)
    while not over:
        masks = [table.action_masks().tolist() for table in tables]
        assert (first.tolist(), masks[0]) == (second.tolist(), masks[1])
        action = random.choice(np.flatnonzero(masks[0]))
        (first, *outcome), (second, *same) = (table.step(action) for table in tables)
        reward, over, _, info = outcome
        assert outcome == same
        assert over or reward == 0
    ranks = info["ranks"]
    beaten_less_lost_to = sum((ranks[1] < other) - (ranks[1] > other) for other in ranks)
    assert reward == pytest.approx(beaten_less_lost_to / (players - 1))


@pytest.mark.parametrize("opponent", ["house:random", greedy])
def test_an_illegal_action_loses_the_game(opponent):
    table = gym_env(opponent)
    table.reset(seed=0)
    assert table.step(0)[1:] == (-1, True, False, {"illegal": "end"})


def test_a_game_with_no_encoding_is_told_what_to_add():
    with pytest.raises(GameError, match=r"Add encoding\.py"):
        gym_env(game="liars_dice")
