"""A game as a Gymnasium environment: one agent, with bots in the other seats."""

from collections.abc import Sequence
from random import Random
from typing import Any

from .extras import how_to_install

try:
    import gymnasium
    import numpy as np
    from numpy.typing import NDArray
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}. {how_to_install('gymnasium')}", name=error.name) from error

from .arrays import Encoder
from .episodes import start_episode
from .games import DEFAULT_GAME
from .local_games import Bot, NamedGame, deal, rules_of
from .rules import IllegalAction, Json
from .sides import shape_of

_DEALS_TO_TRY = 100


class SingleAgentEnv(gymnasium.Env[NDArray[Any], Any]):
    """The only reward comes at the end: see `Shape.reward`. An illegal action earns the worst."""

    def __init__(
        self,
        opponent: Bot | Sequence[Bot] = "house:random",
        players: int | None = None,
        seat: int | None = None,
        game: NamedGame = DEFAULT_GAME,
        options: Json | None = None,
    ) -> None:
        """Each game draws its opponents from those given, and the agent's seat unless it is set."""
        self._opponents = (
            [opponent] if isinstance(opponent, str) or callable(opponent) else opponent
        )
        self._rules, self._options, self._random = rules_of(game), options, Random()
        self._players = self._rules.table_sizes[0] if players is None else players
        self._seats = range(self._players) if seat is None else [seat]
        if seat not in (None, *range(self._players)):
            raise ValueError(f"seat must be from 0 to {self._players - 1}, not {seat!r}")
        self._encoder = encoder = Encoder(deal(self._rules, self._players, self._random, options))
        self._shape = shape_of(self._rules, self._players, options)
        self._start_game()
        self.action_space = gymnasium.spaces.Discrete(encoder.choices)
        self.observation_space = gymnasium.spaces.Box(
            0, encoder.largest, (encoder.features,), encoder.dtype
        )

    def reset(
        self, *, seed: int | None = None, options: Json | None = None
    ) -> tuple[NDArray[Any], Json]:
        super().reset(seed=seed)
        if seed is not None:
            self._random.seed(int(seed))
        self._start_game()
        return self._episode.observation(), {}

    def action_masks(self) -> NDArray[np.bool_]:
        return self._episode.mask()

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, Json]:
        episode, index, choices = self._episode, int(action), self._encoder.choices
        if not 0 <= index < choices:
            raise ValueError(f"an action is a number from 0 to {choices - 1}, not {action}")
        if not episode.step(index):
            name = self._encoder.actions[self.seat][index]
            return episode.observation(), self._worst_reward(), True, False, {"illegal": name}
        if (result := episode.result()) is None:
            return episode.observation(), 0.0, False, False, {}
        reward, info = self._shape.reward(result, self.seat), {"ranks": [*result.ranks]}
        return episode.observation(), reward, True, False, info

    def _worst_reward(self) -> float:
        if (worst := self._shape.worst_score) is None:
            if self._shape.ranked_by == "wins":
                return -1.0
            raise IllegalAction("choose among `action_masks()`, or give the game a `worst_score`")
        return -worst if self._shape.lower_is_better else worst

    def _start_game(self) -> None:
        random = self._random
        for _ in range(_DEALS_TO_TRY):
            game = deal(self._rules, self._players, random, self._options)
            self.seat = random.choice(self._seats)
            bots = random.choices(self._opponents, k=self._players)
            self._episode = start_episode(game, self.seat, bots, self._encoder, random)
            if self._episode.result() is None:
                return
        raise ValueError(f"{_DEALS_TO_TRY} games ended before the agent moved. Try another seat.")


gym_env = SingleAgentEnv
