"""A game as a PettingZoo AEC environment."""

from random import Random
from typing import Any

from .extras import how_to_install

try:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}. {how_to_install('pettingzoo')}", name=error.name
    ) from error

from .arrays import Encoder
from .games import DEFAULT_GAME
from .local_games import NamedGame, deal, rules_of
from .rules import IllegalAction
from .single_agent import gym_env as gym_env

Observation = dict[str, NDArray[Any]]


def env(
    players: int | None = None, render_mode: str | None = None, game: NamedGame = DEFAULT_GAME
) -> AECEnv[str, Observation, int | None]:
    return OrderEnforcingWrapper(GameEnv(players, render_mode, game))


class GameEnv(AECEnv[str, Observation, int | None]):
    """One step is one action, so an agent acts several times in a row to play a turn."""

    metadata = {"render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self,
        players: int | None = None,
        render_mode: str | None = None,
        game: NamedGame = DEFAULT_GAME,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode must be None, 'ansi' or 'human', not {render_mode!r}")
        self.render_mode = render_mode
        self._random = Random()
        self._rules = rules_of(game)
        self.metadata = {**self.metadata, "name": f"{self._rules.name}_v0"}
        players = players or self._rules.table_sizes[0]
        self.game = deal(self._rules, players, self._random, None)
        self._encoder = encoder = Encoder(self.game)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]

        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(encoder.choices) for agent in self.possible_agents
        }
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, encoder.largest, (encoder.features,), encoder.dtype),
                action_mask=spaces.Box(0, 1, (encoder.choices,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._random.seed(int(seed))
        self.game = deal(self._rules, self.game.players, self._random, None)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[self.game.seat]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        mask = self._encoder.mask(self.game, seat) & (seat == self.game.seat)
        observation = self._encoder.observation(self.game, seat)
        return {"observation": observation, "action_mask": mask.view(np.int8)}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        game = self.game
        names = self._encoder.actions[game.seat]
        if action is None or not 0 <= action < len(names):
            raise IllegalAction(f"an action is a number from 0 to {len(names) - 1}, not {action}")
        game.apply(names[action])

        self.agent_selection = self.possible_agents[game.seat]
        if game.result is not None:
            for seat, agent in enumerate(self.possible_agents):
                self.rewards[agent] = game.contest_shape.reward(game.result, seat)
                self.terminations[agent] = True
                self.infos[agent] = {"result": game.result.to_json()}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        lines = self.game.narrator(self.possible_agents).position(self.game.view(0), None)
        if self.render_mode != "human":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""
