"""Gymnasium's environments as solo games, held to Gymnasium's own scores."""

import sys
from random import Random
from xml.etree import ElementTree

import pytest

from arena.deals import Deal
from arena.players.player import Conditions
from arena.replays.files import dump_replay, load_replay
from arena.replays.recording import Recording
from arena.rules.program import conversation
from hegemon_kit.games import find_game, named_games
from hegemon_kit.rules import GameError

gymnasium = pytest.importorskip("gymnasium")
np = pytest.importorskip("numpy")

LISTED = [name for name in named_games() if name.startswith("gymnasium:")]
TAXI = next(name for name in LISTED if "Taxi" in name)


def episode(game, choose=None, steps=60):
    conditions, random = Conditions(game, options={"max_episode_steps": steps}), Random(0)
    with conversation(None, game) as referee:
        recording = Recording.new(["agent"], conditions, Deal.from_seed(0, 0), referee=referee)
        while recording.waiting():
            question = recording.question(0)
            action = choose(question) if choose else recording.game.example(0, random)
            assert recording.answer(0, action) is None
            ElementTree.fromstring(recording.game.picture(None))
        return recording.replay


@pytest.mark.parametrize("game", [*LISTED, "gymnasium:Blackjack-v1"])
def test_the_score_is_gymnasiums_own(game):
    replay = load_replay(dump_replay(episode(game)))
    own = gymnasium.make(game.removeprefix("gymnasium:"), max_episode_steps=60)
    own.reset(seed=int(replay.setup["seed"], 16))
    is_box = isinstance(own.action_space, gymnasium.spaces.Box)
    steps = [own.step(np.float32(move.action) if is_box else move.action) for move in replay.moves]

    assert replay.result["scores"] == [pytest.approx(sum(float(step[1]) for step in steps))]
    assert [any(step[2:4]) for step in steps] == [False] * (len(steps) - 1) + [True]
    replay.confirm(None)


def test_a_policy_sees_the_observation():
    def balance(question):
        *_, angle, turning = question["view"]["observation"]
        return int(angle + turning > 0)

    assert episode("gymnasium:CartPole-v1", balance, steps=150).result["scores"] == [150]


@pytest.mark.parametrize("action", [1, [], ["1"], [None], [[1]], [1, 2], [1e300], {"a": 1}, [True]])
def test_an_action_of_the_wrong_form_is_the_bots_forfeit(action):
    replay = episode("gymnasium:Pendulum-v1", lambda question: action)
    assert replay.forfeits == [(0, 1, "illegal")]


def test_an_action_beyond_the_bounds_is_passed_on():
    assert episode("gymnasium:Pendulum-v1", lambda question: [7]).forfeits == []


def test_a_replay_opens_without_gymnasium(monkeypatch):
    content = dump_replay(episode(TAXI))
    monkeypatch.setitem(sys.modules, "engine.gymnasium.environments", None)
    assert "<text" in load_replay(content).verify().picture(None)
    with pytest.raises(GameError, match="pip install"):
        find_game(TAXI)


def test_a_name_never_imports_a_module():
    with pytest.raises(GameError, match="has no environment"):
        find_game("gymnasium:antigravity:CartPole-v1")
    with pytest.raises(GameError, match="Did you mean gymnasium:CartPole-v1"):
        find_game("gymnasium:CartPole")
    assert find_game("gymnasium:cartpole-v1").name == "gymnasium:CartPole-v1"
