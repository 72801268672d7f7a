"""Makes a bot of the function `agent(obs, config)` in agent.py."""

import json
import sys
from types import SimpleNamespace

from agent import agent  # type: ignore[import-not-found]

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "decide":
        obs, config = (SimpleNamespace(**message["view"][key]) for key in ("obs", "config"))
        print(json.dumps({"id": message["id"], "action": agent(obs, config)}), flush=True)
