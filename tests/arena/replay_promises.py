"""What holds for any file that is given as a replay. Both fuzzers check it."""

import gzip
import json
from pathlib import Path

from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay

CONFORMANCE = Path(__file__).parents[1] / "engine/civ/conformance.jsonl.gz"
EDIT = b"\0"
VALUES = [
    *(None, True, -1, 0, 1, 2, 3, 10**400, 1.0, float("nan"), float("inf"), "", "\ud800", "\0"),
    *("end", "science", "timeout", [], [[]], [1, 1], {}, {"seat": 0, "move": 0, "reason": "crash"}),
    json.loads("[" * 900 + "]" * 900),
]


def references():
    """The shortest game for each table size and ending."""
    with gzip.open(CONFORMANCE) as lines:
        replays = [json.loads(line)["replay"] for line in lines]
    replays.sort(key=lambda replay: -len(replay["moves"]))
    kinds = {(len(replay["players"]), replay["result"]["reason"]): replay for replay in replays}
    return [json.dumps(replay | {"clock": {"move_ms": 100}}) for replay in kinds.values()]


REFERENCES = references()


def _seeds():
    for number, text in enumerate(REFERENCES):
        yield from (text.encode(), text.encode("utf-16"), gzip.compress(text.encode()))
        yield EDIT + bytes([number, 3, 0, 0, 0, 1])


SEEDS = list(_seeds())


def edited(choices):
    """A real replay with some values changed: changed bytes seldom get past the JSON parser."""
    replay = json.loads(REFERENCES[next(choices, 0) % len(REFERENCES)])
    node = replay
    for choice in choices:
        keys = list(node) if isinstance(node, dict) else range(len(node))
        key = keys[choice % len(keys)]
        then = next(choices, 0)
        if then < 128 and isinstance(node[key], dict | list) and node[key]:
            node = node[key]
            continue
        # A copy, so that later edits leave the list of values alone.
        node[key] = json.loads(json.dumps(VALUES[then % len(VALUES)]))
        node = replay
    return json.dumps(replay).encode()


def check(data):
    replay = None
    try:
        replay = load_replay(edited(iter(data[1:40])) if data.startswith(EDIT) else data)
        replay.verify()
    except InvalidReplay as error:
        message = str(error)
        assert b"\0" not in message.encode()
    if replay:
        # What was read gets shown and stored, whether or not it verifies.
        assert load_replay(dump_replay(replay)) == replay
        assert all(float(move.ms or 0) >= 0 for move in replay.moves)
