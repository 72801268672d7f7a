"""The environments' speed, a dataset's memory, and training under MaskablePPO.

python -m benchmarks.learning [speed | dataset | ppo]

Rates are for two players, in processor time. The opponent is house:random unless one is named, and
its steps are not counted. `ppo` needs sb3-contrib.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

from arena.replays.files import ReplayFolder
from arena.replays.format import Participant
from arena.replays.replay import Replay
from engine.civ.game import Civ
from hegemon_kit import gym_env, play_game
from hegemon_kit.environment import env
from hegemon_kit.playthrough import Move

from .engine_speed import ROUNDS, SECONDS_A_TURN
from .ratios import Ratio, per_second, print_ratios, take_turns

chance = Random(0)


def any_legal(mask: Any) -> Any:
    allowed = mask.nonzero()[0]
    return allowed[int(chance.random() * len(allowed))]


def pettingzoo_steps(table: Any) -> int:
    table.reset()
    for _ in table.agent_iter():
        observation, _, over, _, _ = table.last()
        table.step(None if over else any_legal(observation["action_mask"]))
    return len(table.unwrapped.game.history)


def gym_steps(table: Any) -> int:
    """Only the agent's steps count."""
    table.reset()
    steps, over = 0, False
    while not over:
        steps, over = steps + 1, table.step(any_legal(table.action_masks()))[2]
    return steps


def ratios() -> Iterator[Ratio]:
    works = {
        "pettingzoo": partial(pettingzoo_steps, env()),
        "gym": partial(gym_steps, gym_env()),
        "tactician": partial(gym_steps, gym_env("house:tactician")),
        "function": partial(gym_steps, gym_env(lambda decision: chance.choice(decision.legal))),
    }
    timed = {
        name: partial(per_second, work, time.process_time, SECONDS_A_TURN)
        for name, work in works.items()
    }
    rate = take_turns(timed, ROUNDS)
    baseline = "our PettingZoo environment", rate["pettingzoo"]
    yield Ratio("An agent's steps in `gym_env`", rate["gym"], *baseline, 5)
    yield Ratio("The same, against the tactician", rate["tactician"], *baseline)
    yield Ratio("The same, against a Python function", rate["function"], *baseline)


def measure_dataset(rows: int = 1_000_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        replays, seed = ReplayFolder(Path(folder)), 0
        while rows > 0:
            game, seed = play_game(["house:random"] * 4, seed + 1), seed + 1
            moves = [Move(seat, action) for seat, action, _ in game.history]
            setup, result = Civ.new_setup(4, Random(seed).shuffle), game.result.to_json()
            replays.save(
                seed, Replay("civ", [Participant("bot")] * 4, setup, moves, [], result), []
            )
            rows -= len(moves)
        command = ["-m", "hegemon", "dataset", folder, "--out", f"{folder}/rows.npz"]
        subprocess.run([sys.executable, *command], check=True)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"At most {used.ru_maxrss / 1024:.0f} MiB, and {used.ru_utime:.0f} s of processor time")


def train_with_ppo(steps: int = 100_000) -> None:
    from sb3_contrib import MaskablePPO  # it needs PyTorch, so `make bench` does not install it
    from sb3_contrib.common.maskable.evaluation import evaluate_policy

    model = MaskablePPO("MlpPolicy", gym_env(), seed=0)
    for done in (0, steps):
        rewards, _ = evaluate_policy(model.learn(done), gym_env(), 300, return_episode_rewards=True)
        print(f"After {done:,} steps it scores {(fmean(rewards) + 1) / 2:.0%} against house:random")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parts = {
        "speed": lambda: print_ratios(ratios()),
        "dataset": measure_dataset,
        "ppo": train_with_ppo,
    }
    parser.add_argument("what", nargs="?", choices=parts, default="speed")
    parts[parser.parse_args().what]()
