import pytest

pytest.importorskip("pettingzoo", reason="PettingZoo needs Python 3.14 or older")

from pettingzoo.test.api_test import api_test
from pettingzoo.test.seed_test import seed_test

from hegemon_kit import IllegalAction
from hegemon_kit.encoding import action_names
from hegemon_kit.environment import env

each_table = pytest.mark.parametrize("players", [2, 3, 4])


# PettingZoo warns of dictionary observations, though they are its own form for action masks.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy array|space for each agent)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@each_table
def test_it_passes_pettingzoos_own_tests(players):
    api_test(env(players), num_cycles=150)
    seed_test(lambda: env(players))


@each_table
def test_the_mask_is_the_legal_actions_and_the_reward_follows_the_ranks(players):
    table, rewards = env(players), {}
    table.reset(seed=players)
    game = table.unwrapped.game
    for agent in table.agent_iter():
        observation, rewards[agent], terminated, _, _ = table.last()
        assert observation["observation"].shape == (36 + 20 * players,)
        allowed = observation["action_mask"].nonzero()[0]
        assert {action_names(game.seat, players)[index] for index in allowed} == set(game.legal())
        table.step(None if terminated else allowed[len(game.history) % len(allowed)])
    ranks = game.result.ranks
    assert len(set(ranks)) > 1
    for seat, own in enumerate(ranks):
        beaten_less_lost_to = sum((own < other) - (own > other) for other in ranks)
        assert rewards[f"player_{seat}"] == pytest.approx(beaten_less_lost_to / (players - 1))


def test_an_index_aims_at_the_same_neighbour_from_every_seat():
    index = action_names(0, 3).index("embargo 1 science")
    assert action_names(2, 3)[index] == "embargo 0 science"


@pytest.mark.parametrize("action", [0, -1, 999, None])
def test_an_illegal_action_is_refused(action):
    table = env(render_mode="ansi")
    table.reset(seed=0)
    with pytest.raises(IllegalAction):
        table.step(action)
    assert "The deck has 89 cards" in table.render()
