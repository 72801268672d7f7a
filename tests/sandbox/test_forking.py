"""A Python program is a fork of a loaded interpreter, and cannot tell it from a fresh one."""

import json
import signal

import pytest

from sandbox.interface import Ending, ExitReport, Limits, run_to_end
from tests.sandbox.back_ends import DOCKER, LANDLOCK_LATER, only

pytestmark = only("bubblewrap", LANDLOCK_LATER, DOCKER)

SERVER = """
def is_server(pid):
    fields = open(f'/proc/{pid}/stat').read().rpartition(')')[2].split()
    return int(fields[1]) == os.getppid() and int(pid) != os.getpid()
def safely(pid):
    try: return is_server(pid)
    except OSError: return False
[server] = [int(pid) for pid in os.listdir('/proc') if pid.isdigit() and safely(pid)]
"""
DESCRIBE = """\
import atexit, os, signal, sys, threading, time
print("forked" if "socket" in sys.modules else "fresh")
print(__name__, __file__, sys.argv, sys.orig_argv, sys.flags, sys.path, sorted(globals()))
print(sorted(os.environ.items()), os.getcwd(), os.listdir("/proc/self/fd"))
print(os.getpgrp() == os.getpid())
print(sys._getframe().f_back, signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGPIPE))
print(sys.stdin, sys.stdout.seekable(), sys.stdout.write_through, sys.stderr.errors, os.nice(0))
print([name for name in sys.modules if "launcher" in name], open("/proc/self/limits").read())
print(*(line for line in open("/proc/self/status") if line.startswith(("Cap", "NoNew", "Seccomp"))))
atexit.register(print, "at exit")
threading.Thread(target=lambda: time.sleep(0.05) or print("thread")).start()
def fail(): 1 / 0
fail()
"""
LAST_WORDS = """\
import json, sys
class Words(str):
    def __del__(self, write=sys.stdout.write): write(self + " ")
"""


def play(sandbox, program):
    process, output, log = sandbox.start(program, Limits()), bytearray(), bytearray()
    report = run_to_end(process, 60, output.extend, log.extend)
    return report, output.decode(), log.decode(), process.cell


def test_a_fork_is_like_a_fresh_start_and_a_file_named_like_a_module_gets_one(sandbox, build):
    def outcome(files):
        program = build("python", {"main.py": DESCRIBE, **files})
        report, output, log, _ = play(sandbox, program)
        scratch = output.partition("'TMPDIR', '")[2].partition("'")[0]
        return report, *output.replace(program.digest, "").replace(scratch, "").split("\n", 1), log

    report, how, output, log = outcome({})
    assert (report, how) == (ExitReport(Ending.EXITED, 1), "forked")
    assert output.endswith("thread\nat exit\n")
    assert log.count("File ") == 2
    assert outcome({"socket.py": ""}) == (report, "fresh", output, log)


def test_a_fork_keeps_its_exit_code_and_what_its_objects_write_as_python_ends(sandbox, build):
    files = {
        "main.py": f"{LAST_WORDS}import other\nwords = Words('main')\nsys.exit(7)",
        "other.py": f"{LAST_WORDS}words = Words('other')\njson.kept = list(sys.modules.values())",
    }
    report, output, log, _ = play(sandbox, build("python", files))
    assert (report, log) == (ExitReport(Ending.EXITED, 7), "")
    assert sorted(output.split()) == ["main", "other"]


def test_each_run_has_its_own_chance_and_finds_nothing_of_the_last(sandbox, build):
    code = """\
import sys
loaded = "numpy.random" in sys.modules
import json, random, numpy as np
print(json.dumps([loaded, hasattr(np, "deal"), random.random(), np.random.random()]))
np.deal = "secret"
"""
    program = build("python", {"main.py": code})
    (_, first, _, cell), (_, second, _, same_cell) = (play(sandbox, program) for _ in range(2))
    first, second = json.loads(first), json.loads(second)
    assert cell is same_cell
    assert first[:2] == second[:2] == [True, False]
    assert set(first[2:]).isdisjoint(second[2:])


@pytest.mark.parametrize(
    "planted",
    ["random.py", "lib/random.py", ".build/sitecustomize/__init__.py", ".build/packages/random.py"],
)
def test_no_code_of_the_author_runs_before_the_fork(sandbox, build, planted):
    main = "import os, sys; sys.path.insert(0, 'lib')\nimport random\nprint(os.environ.get('RAN'))"
    files = {"main.py": main + "\nprint(os.getpid())"}
    files[planted] = "import os; os.environ['RAN'] = str(os.getpid())"
    ran_in, run = play(sandbox, build("python", files))[1].split()
    assert ran_in == run or (ran_in, planted) == ("None", ".build/packages/random.py")


def test_the_servers_memory_is_out_of_reach(puppet):
    assert isinstance(puppet(f"{SERVER}server"), int)
    for path in ("mem", "fd/0", "oom_score_adj"):
        assert puppet.is_refused(f"open(f'/proc/{{server}}/{path}', 'r+b')")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP, signal.SIGINT])
def test_a_run_that_signals_the_server_does_not_spoil_the_next(start_puppet, number):
    first = start_puppet()
    was_refused = first.is_refused(f"{SERVER}os.kill(server, {number})")
    assert first.process.finish() == ExitReport(Ending.STOPPED)
    second = start_puppet()
    assert second("6 * 7") == 42
    assert (second.process.cell is first.process.cell) == was_refused
