"""A sandbox's owner as a process of its own, which a test can kill."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

from tests.sandbox.puppet import PUPPET

OWNER = Path(__file__).parent / "programs/owner.py"


@contextlib.contextmanager
def owner(back_end, cache, code="None", python=sys.executable, script=OWNER, **how):
    """Yields the process, and the answer of its puppet to `code`."""
    puppet = script.parent / PUPPET.folder.name
    command = [python, script, back_end, cache, puppet, code]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **how) as process:
        yield process, json.loads(process.stdout.readline())
