import json
import tracemalloc

import pytest

from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay
from tests.engine.test_replay import HEGEMONY, changed


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        (["players", 0, "name"], "\ud800", "not JSON.*(surrogate|escape)"),
        (["setup", "\udfff"], 1, "not JSON.*(surrogate|escape)"),
        (["clock"], {"move_ms": float("nan")}, "not JSON.*invalid character"),
        (["result", "more"], [float("inf")], "not JSON.*invalid character"),
        (["clock"], {"move_ms": json.loads("[" * 100 + "]" * 100)}, "nest far deeper"),
        (["moves", 0, "ms"], 10**400, r"moves\[0\].ms"),
    ],
    ids=["name", "key", "nan", "infinity", "nesting", "huge time"],
)
def test_what_could_not_be_shown_or_saved_again_is_refused(path, value, complaint):
    with pytest.raises(InvalidReplay, match=complaint):
        load_replay(json.dumps(changed(HEGEMONY, path, value)).encode())


def test_an_escaped_emoji_is_a_whole_character():
    replay = load_replay(json.dumps(changed(HEGEMONY, ["players", 0, "name"], "🤖")).encode())
    assert load_replay(dump_replay(replay)).players[0].name == "🤖"


def test_a_mass_of_tiny_values_is_refused_before_it_is_parsed():
    content = b"[" + b"[]," * 1_000_000 + b"0]"
    tracemalloc.start()
    try:
        with pytest.raises(InvalidReplay, match="far more values"):
            load_replay(content)
        assert tracemalloc.get_traced_memory()[1] < 2 * len(content)
    finally:
        tracemalloc.stop()
