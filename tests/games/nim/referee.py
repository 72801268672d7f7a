"""Whoever takes the last stone wins. `CHANGE` is where a test makes it misbehave."""

import json
import sys


def say(**message):
    print(json.dumps(message), flush=True)


start = json.loads(input())
players, seat, out = start["players"], 0, set()
stones = start["options"]["stones"] + int(start["seed"][:4], 16) % 2
for number in range(1, 1000):
    legal = list(range(1, min(3, stones) + 1))
    picture = f'<svg xmlns="http://www.w3.org/2000/svg"><text>{stones} stones</text></svg>'
    ask = {"view": {"stones": stones}, "legal": legal}
    # CHANGE
    say(ask={seat: ask}, picture=picture)
    answer = json.loads(input())["answers"][str(seat)]
    print(number, answer, file=sys.stderr)
    if "fault" in answer:
        say(scores=[-9 * (one == seat) for one in range(players)]) if players == 2 else None
    elif answer["action"] not in legal:
        say(faults={seat: f"{answer['action']} is too many"}, scores=[0] * players)
    elif not (stones := stones - answer["action"]):
        say(scores=[int(one == seat) for one in range(players)])
    seat = (seat + 1) % players
