"""An environment as a referee, in this process.

Its replays hold every observation and reward, as its physics may differ between machines.
"""

import json
import os
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from hashlib import sha256
from importlib import import_module
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from hegemon_kit.declarations import refereed_game
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rules import GameError, Json

from .pictures import picture_of

_MAX_LISTED = 1000
_STEPS_WITH_NO_LIMIT, _MAX_STEPS = 1000, 20_000


@cache
def _registered() -> dict[str, Any]:
    """By ID in small letters, with a dot for a slash, which could not be in a page's address."""
    for module in os.environ.get("HEGEMON_GYMNASIUM_MODULES", "").split():
        import_module(module)
    return {name.lower().replace("/", "."): spec for name, spec in gymnasium.registry.items()}


def newest_ids() -> list[str]:
    specs = sorted(_registered().values(), key=lambda spec: spec.version or 0)
    return sorted({(spec.namespace, spec.name): spec.id for spec in specs}.values())


def game_named(name: str) -> type[RefereedGame]:
    if (spec := _registered().get(name.lower().replace("/", "."))) is None:
        close = get_close_matches(name[:80], newest_ids(), n=1)
        raise GameError(
            f"Gymnasium has no environment {name!r:.80}. "
            + (f"Did you mean gymnasium:{close[0]}? " if close else "")
            + "For one from another package, name its module in HEGEMON_GYMNASIUM_MODULES."
        )
    return _game(spec.id)


@cache
def _game(name: str) -> type[RefereedGame]:
    try:
        environment = gymnasium.make(name)
    except Exception as error:  # most often, it needs a further library
        raise GameError(f"Gymnasium cannot make {name}: {error}") from None
    environment.close()
    steps = gymnasium.spec(name).max_episode_steps or _STEPS_WITH_NO_LIMIT
    game = refereed_game(
        {
            "name": f"gymnasium:{name.replace('/', '.')}",
            "title": name,
            "credit": "The environment runs on Gymnasium, under the MIT License.",
            "table_sizes": [1],
            "defaults": {"max_episode_steps": min(steps, _MAX_STEPS)},
            "max_moves": _MAX_STEPS,
            "perfect_information": True,
            "default_clock": [50, 5000],
        }
    )
    game.table_sizes, game.page = (1,), _page(name, environment)
    game.own_referee = lambda: _Episode(name).ask
    return game


class _Episode:
    def __init__(self, name: str) -> None:
        self._name, self._total = name, 0.0

    def ask(self, message: Json) -> bytes:
        step: Callable[[Json], Json] = self._start if message["type"] == "start" else self._answer
        return json.dumps(step(message), allow_nan=False).encode()

    def _start(self, message: Json) -> Json:
        steps = max(1, message["options"]["max_episode_steps"])
        self._environment = environment = gymnasium.make(self._name, max_episode_steps=steps)
        seed = int(message["seed"] or "0", 16)  # all of it, or a bot could search for it
        environment.action_space.seed(int.from_bytes(sha256(b"%x" % seed).digest()))
        return self._told(environment.reset(seed=seed)[0], 0.0, is_over=False)

    def _answer(self, message: Json) -> Json:
        answer, space = message["answers"]["0"], self._environment.action_space
        if "fault" in answer:
            return {"scores": [self._total]}
        try:
            action = _action_in(space, answer["action"])
        except (ValueError, TypeError, LookupError, OverflowError):
            return {"faults": {"0": f"the action must be in {space}"}, "scores": [self._total]}
        observation, reward, terminated, truncated, _ = self._environment.step(action)
        self._total += float(reward)
        return self._told(observation, float(reward), is_over=terminated or truncated)

    def _told(self, observation: Any, reward: float, is_over: bool) -> Json:
        space, seen = self._environment.action_space, _plain(observation)
        told: Json = {"picture": picture_of(self._environment, seen), "standing": [self._total]}
        if is_over:
            self._environment.close()
            return told | {"scores": [self._total]}
        ask: Json = {"view": {"observation": seen, "reward": reward}}
        if isinstance(space, spaces.Discrete) and space.n <= _MAX_LISTED:
            ask["legal"] = list(range(space.start, space.start + space.n))
        else:
            ask["example"] = _plain(space.sample())
        return told | {"ask": {"0": ask}}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value if isinstance(value, str) else np.nan_to_num(value).tolist()


def _action_in(space: Any, sent: Any) -> Any:
    """As the environment wants it. One beyond a box's bounds is passed on, as Gymnasium would."""
    if isinstance(space, spaces.Dict):
        return {key: _action_in(inner, sent[key]) for key, inner in space.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(_action_in(*pair) for pair in zip(space, sent, strict=True))
    numbers = np.asarray(sent)
    if numbers.dtype.kind not in "iuf" or numbers.shape != space.shape:
        raise ValueError
    with np.errstate(all="ignore"):
        action = numbers.astype(space.dtype)
    is_box = isinstance(space, spaces.Box) and action.dtype.kind == "f"
    if not (np.isfinite(action).all() if is_box else (action == numbers).all() and action in space):
        raise ValueError
    return action if action.shape else action.item()


def _page(name: str, environment: Any) -> str:
    return f"""# {name}

This is Gymnasium's `{name}`, for one player. A game is one episode, and its score is the sum of its
rewards. Higher is better.

| In `decide` | Is |
|---|---|
| `view.observation` | `{environment.observation_space!s:.300}`, with arrays as nested lists |
| `view.reward` | The reward for your last action |
| `legal` | The actions, if they are few whole numbers. Otherwise `example` shows the form of one. |

Answer with an action of `{environment.action_space!s:.300}`. [The manual](gymnasium.md) shows
how to enter a trained model.
"""
