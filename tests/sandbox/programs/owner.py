"""Opens a back end, starts a program that forks and is then paused, and waits to be killed.

It prints what the program found out. It needs only the standard library to run a local back end,
so that any user's Python can run it.
"""

import json
import os
import sys
from pathlib import Path

from sandbox.interface import Limits, Source
from sandbox.local.backend import LocalSandbox
from sandbox.options import Options

back_end, cache, puppet, code = sys.argv[1:]
options = Options.from_environment(cache=Path(cache))
if back_end in ("docker", "tunnel"):
    from sandbox.containers.backend import DockerSandbox

    sandbox = DockerSandbox(options, tunnelled=back_end == "tunnel")
else:
    sandbox = LocalSandbox(options, [back_end])

program = sandbox.build(Source(Path(puppet), "python", "main.py"))
process = sandbox.start(program, Limits())
sandbox.start(program, Limits()).finish()  # leaves a second sandbox idle
os.write(process.stdin, json.dumps(code.splitlines()).encode() + b"\n")
os.set_blocking(process.stdout, True)
with open(process.stdout, closefd=False) as output:
    answer = output.readline()
process.pause()
print(answer, end="", flush=True)
sys.stdin.read()
sandbox.close()
