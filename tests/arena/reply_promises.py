"""What holds for any line that a bot may write. Both fuzzers check it."""

import codecs

import msgspec

from arena.players.protocol import parse_reply

SEEDS = [
    b'{"ready":true}',
    b'{"id": 17, "action": "play science"}\r',
    b'\xef\xbb\xbf{"id":1e0,"action":["\\ud83d\\ude00",null],"value":-Infinity}',
    b'{"action":' + b"[" * 1200 + b"]" * 1200 + b"}",
    b'{"action":"end","id":' + b"9" * 4400 + b"}",
    b"thinking: {'action': 'end'}",
]


def strictly(line):
    try:
        return msgspec.json.decode(line)
    except (ValueError, RecursionError):
        return None


def check(line):
    for awaited in ("ready", "action"):
        reply = parse_reply(line, awaited)
        assert reply is None or (type(reply) is dict and awaited in reply)
        if line.count(b"[") + line.count(b"{") > 100:
            continue  # where the stack gives out depends on the caller
        from_windows = parse_reply(codecs.BOM_UTF8 + line + b"\r", awaited)
        assert repr(from_windows) == repr(reply)
        # Whatever a second, stricter parser takes for an answer must be that answer.
        if isinstance(other := strictly(line), dict) and awaited in other:
            assert reply == other
