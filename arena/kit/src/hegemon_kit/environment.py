"""A game as a PettingZoo AEC environment. Needs the extra `hegemon[pettingzoo]`."""

from random import Random
from typing import Any

try:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}: install hegemon[pettingzoo], on Python 3.14 or older", name=error.name
    ) from error

from .rules import DEFAULT_GAME, Game, IllegalAction, find_game, score

Observation = dict[str, NDArray[np.int8]]


def env(
    players: int = 2, render_mode: str | None = None, game: str = DEFAULT_GAME
) -> AECEnv[str, Observation, int | None]:
    return OrderEnforcingWrapper(GameEnv(players, render_mode, game))


class GameEnv(AECEnv[str, Observation, int | None]):
    """One step is one action, so an agent acts several times in a row to play a turn."""

    metadata = {"render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self, players: int = 2, render_mode: str | None = None, game: str = DEFAULT_GAME
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode must be None, 'ansi' or 'human', not {render_mode!r}")
        self.render_mode = render_mode
        self._random = Random()
        self._rules = find_game(game)
        self._encoding = self._rules.encoding()
        self.metadata = {**self.metadata, "name": f"{self._rules.name}_v0"}
        self.game = self._new_game(players)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]

        features, choices = len(self._encode(0)), len(self._encoding.action_names(0, players))
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(choices) for agent in self.possible_agents
        }
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, self._encoding.LARGEST, (features,), np.int8),
                action_mask=spaces.Box(0, 1, (choices,), np.int8),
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
        self.game = self._new_game(self.game.players)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        legal = set(self.game.legal() if seat == self.game.seat else ())
        mask = [name in legal for name in self._encoding.action_names(seat, self.game.players)]
        return {
            "observation": np.array(self._encode(seat), np.int8),
            "action_mask": np.array(mask, np.int8),
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        game = self.game
        names = self._encoding.action_names(game.seat, game.players)
        if action is None or not 0 <= action < len(names):
            raise IllegalAction(f"an action is a number from 0 to {len(names) - 1}, not {action}")
        game.apply(names[action])

        self.agent_selection = self.possible_agents[game.seat]
        if game.result is not None:
            for seat, agent in enumerate(self.possible_agents):
                self.rewards[agent] = 2 * score(game.result.ranks, seat) - 1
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

    def _encode(self, seat: int) -> list[int]:
        return list(self._encoding.encode(self.game.view(seat), seat))

    def _new_game(self, players: int) -> Game:
        return self._rules(players, self._rules.new_setup(players, self._random.shuffle))
