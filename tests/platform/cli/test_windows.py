"""With what Windows lacks taken away, a command works or says to use WSL."""

import subprocess
import sys

import pytest

from tests.site import ROOT

AS_ON_WINDOWS = """
import os, sys
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))
del os.O_NOFOLLOW, os.O_NONBLOCK, os.fchmod, os.fork, os.getuid, os.killpg
from hegemon.cli import main
main()
"""


def run(arguments, folder):
    command = [sys.executable, "-c", AS_ON_WINDOWS, *arguments.split()]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("arguments", ["doctor", f"check {ROOT}/arena/starters/python"])
def test_a_command_that_needs_linux_says_to_use_wsl(arguments, tmp_path):
    done = run(arguments, tmp_path)
    assert (done.returncode, "inside WSL" in done.stderr) == (1, True)
    assert "Traceback" not in done.stderr


def test_a_command_that_does_not_need_it_works(tmp_path):
    assert run("new my_bot", tmp_path).returncode == 0
