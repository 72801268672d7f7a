"""Drives a sandboxed program that does whatever a test tells it to."""

import contextlib
import json
import os
import select
import textwrap
from pathlib import Path

from sandbox.interface import SandboxError, Source

PUPPET = Source(Path(__file__).parent / "programs/puppet", "python", "main.py")


class Puppet:
    def __init__(self, process):
        self.process = process

    def __call__(self, code):
        """The value of the code's last line."""
        self.tell(code)
        return self.answer()

    def tell(self, code):
        lines = textwrap.dedent(code).strip().splitlines()
        os.write(self.process.stdin, json.dumps(lines).encode() + b"\n")

    def answer(self):
        line = b""
        while not line.endswith(b"\n"):
            assert readable(self.process.stdout), "the puppet did not answer"
            chunk = os.read(self.process.stdout, 65536)
            assert chunk, f"the puppet ended: {os.read(self.process.stderr, 65536)}"
            line += chunk
        return json.loads(line)

    def is_refused(self, code):
        return str(self(code)).startswith("refused: ")

    def await_end(self):
        assert readable(self.process.ended), "the puppet did not end"
        return self.process.finish()

    def dismiss(self):
        with contextlib.suppress(SandboxError):
            self.process.finish()


def readable(descriptor, seconds=60):
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(seconds * 1000))
