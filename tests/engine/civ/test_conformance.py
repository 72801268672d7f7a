"""Games from a second implementation, which cover every action and every ending."""

import gzip
import json
from pathlib import Path

import pytest

from arena.replays.replay import Replay

LINES = gzip.decompress(Path(__file__).with_name("conformance.jsonl.gz").read_bytes()).splitlines()


@pytest.mark.parametrize("number", range(len(LINES)))
def test_the_engine_agrees_at_every_decision(number):
    reference = json.loads(LINES[number])
    replay = Replay.from_json(reference["replay"])
    told = [0] * len(replay.players)

    for expected, game in zip([*reference["decisions"], None], replay.positions(), strict=True):
        if expected is None:
            assert game.result.to_json() == reference["replay"]["result"]
            continue
        seat = game.seat
        assert {
            "seat": seat,
            "view": game.view(seat),
            "events": game.events(seat, told[seat]),
            "legal": list(game.legal()),
        } == expected
        told[seat] = len(game.history)

    assert replay.to_json() == reference["replay"]
