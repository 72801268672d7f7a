"""Small Python bots, written on the spot."""

import textwrap

_PROGRAM = """\
import json, os, sys, time

def say(**reply):
    print(json.dumps(reply), flush=True)

{before}
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
{start}
    elif message["type"] == "decide":
        id, legal = message["id"], message["legal"]
{decide}
    else:
{end}
"""
ANSWER = "say(id=id, action=legal[0])"


def source(*, before="", start="say(ready=True)", decide=ANSWER, end="pass"):
    """A bot that takes the first legal action, but for the parts that are given."""
    parts = {"start": start, "decide": decide, "end": end}
    indented = {
        name: textwrap.indent(textwrap.dedent(code), " " * 8) for name, code in parts.items()
    }
    return _PROGRAM.format(before=textwrap.dedent(before), **indented)


def write_bot(folder, name="bot", **parts):
    path = folder / f"{name}.py"
    path.write_text(source(**parts), encoding="utf-8")
    return path
