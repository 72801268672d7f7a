"""Plays properly for the animals, so that each needs to show only its own vice."""

import json
import sys


def say(**reply):
    print(json.dumps(reply))


def decisions():
    """Says ready, and then yields each decision."""
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            say(ready=True)
        elif message["type"] == "decide":
            yield message


def answer(message):
    say(id=message["id"], action=message["legal"][0])


def play(moves=None):
    """Answers that many decisions and returns the next one, or else plays to the end."""
    for count, message in enumerate(decisions()):
        if count == moves:
            return message
        answer(message)
    return None
