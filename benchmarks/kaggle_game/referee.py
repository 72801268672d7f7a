"""Any of three games of kaggle-environments as a referee program. The option `game` names it.

It calls the game's own `interpreter`, and leaves out the runner, which copies every state.
"""

import importlib
import json
import random
from typing import Any


class Struct(dict[str, Any]):
    def __getattr__(self, name: str) -> Any:
        return self[name] if name in self else object.__getattribute__(self, name)

    __setattr__ = dict.__setitem__


def default(field: Any, seat: int = 0) -> Any:
    if not isinstance(field, dict):
        return field
    return field["defaults"][seat] if "defaults" in field else field.get("default")


start = json.loads(input())
name, seed = start["options"]["game"], int(start["seed"][:7], 16)
game = importlib.import_module(f"kaggle_environments.envs.{name}.{name}")
spec, state = game.specification, []
fields = {"step": {"shared": True, "default": 0}, **spec["observation"]}
shared = [key for key, field in fields.items() if isinstance(field, dict) and field.get("shared")]
config = Struct({key: default(field) for key, field in spec["configuration"].items()})
config = Struct({"episodeSteps": 1000, **config, **start["options"], "randomSeed": seed})
env = Struct(configuration=config, done=True, steps=[], debug_print=lambda text: None)
for seat in range(start["players"]):
    seen = Struct({key: default(field, seat) for key, field in fields.items()})
    status = default(spec.get("status", "ACTIVE"), seat)
    state.append(Struct(observation=seen, status=status, reward=default(spec["reward"])))
random.seed(seed)
state, env["done"] = game.interpreter(state, env), False
env.steps.append([Struct(agent, action=default(spec["action"])) for agent in state])

while len(env.steps) < config.episodeSteps and any(agent.status == "ACTIVE" for agent in state):
    public = {key: state[0].observation[key] for key in shared}
    told = {key: value for key, value in config.items() if key != "randomSeed"}
    ask = {
        seat: {"view": {"obs": {**agent.observation, **public}, "config": told}}
        for seat, agent in enumerate(state)
        if agent.status == "ACTIVE"
    }
    print(json.dumps({"ask": ask}), flush=True)
    answers = json.loads(input())["answers"]
    for seat, agent in enumerate(state):
        answer = answers.get(str(seat), {})
        agent.action = answer.get("action")
        agent.status = "ERROR" if "fault" in answer else agent.status
    state = game.interpreter(state, env)
    state[0].observation["step"] = len(env.steps)
    env.steps.append([{"action": agent.action} for agent in state])
print(json.dumps({"scores": [agent.reward for agent in state]}), flush=True)
