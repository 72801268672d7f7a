"""A paused program gets no processor time, and only the host can make it look delayed."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from tests.sandbox.back_ends import DOCKER, LANDLOCK_LATER, TUNNEL, only
from tests.waiting import wait_until

on_each = only("bubblewrap", LANDLOCK_LATER, DOCKER, TUNNEL)

TOOLS = """
import ctypes, hashlib, threading
libc, until, block = ctypes.CDLL(None), time.monotonic() + 30, bytes(1 << 16)
def spin(also=lambda: None):
    while time.monotonic() < until:
        hashlib.sha256(block)
        also()
def in_child(work):
    if os.fork() == 0:
        work()
        os._exit(0)
def in_thread(work):
    threading.Thread(target=work, daemon=True).start()
"""
WAYS_TO_STAY_AWAKE = {
    "a thread": "in_thread(spin)",
    "a child in its own session": "in_child(lambda: (os.setsid(), spin()))",
    "a timer that sends SIGCONT": """
signal.signal(signal.SIGCONT, lambda *_: None)
timer, event = ctypes.c_void_p(), (ctypes.c_int * 16)(0, 0, signal.SIGCONT, 0)
if libc.timer_create(1, event, ctypes.byref(timer)) == 0:
    libc.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 10**8, 0, 10**8), None)
in_thread(spin)
""",
    "a first thread that waits in vfork": """
def wait_in_vfork():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    in_thread(spin)
    fifo, actions = os.environ['TMPDIR'] + '/fifo', ctypes.create_string_buffer(256)
    os.mkfifo(fifo)
    libc.posix_spawn_file_actions_addopen(actions, 9, fifo.encode(), os.O_RDONLY, 0)
    nothing = (ctypes.c_char_p * 2)(b'true', None)
    libc.posix_spawn(ctypes.byref(ctypes.c_int()), b'/bin/true', actions, None, nothing, nothing)
in_child(wait_in_vfork)
time.sleep(0.1)
""",
}


def seen_from_the_host(puppet):
    """The puppet's processes, which it is told to give a name of their own."""
    name = os.urandom(7).hex()
    assert puppet(f"{TOOLS}libc.prctl(15, b'{name}')") == 0
    return lambda: [found for found in psutil.process_iter(["name"]) if found.info["name"] == name]


def cpu_seconds(processes):
    return sum(time.clock_gettime(~process.pid << 3 | 2) for process in processes)


@pytest.mark.parametrize("way", WAYS_TO_STAY_AWAKE)
@on_each
def test_a_paused_program_gets_no_processor_time(puppet, way):
    find = seen_from_the_host(puppet)
    assert puppet(f"{WAYS_TO_STAY_AWAKE[way]}\nTrue") is True
    processes = find()
    assert processes

    def stands_still():
        before = cpu_seconds(processes)
        time.sleep(0.15)
        return cpu_seconds(processes) == before

    puppet.process.pause()
    wait_until(stands_still, seconds=10)
    assert stands_still()
    paused_at = cpu_seconds(processes)
    puppet.process.resume()
    wait_until(lambda: cpu_seconds(processes) > paused_at)


@on_each
def test_a_programs_processes_cannot_wake_each_other(puppet):
    assert puppet.is_refused("os.kill(0, signal.SIGCONT)")
    assert puppet.is_refused("signal.raise_signal(signal.SIGCONT)")
    assert not puppet.is_refused("signal.raise_signal(signal.SIGWINCH)")


@on_each
def test_sleeping_is_not_the_hosts_delay(puppet):
    puppet("None")
    puppet.process.host_delay()
    started = time.monotonic()
    puppet("time.sleep(0.3)")
    assert puppet.process.host_delay() <= time.monotonic() - started - 0.29


@pytest.mark.parametrize("start", ["in_thread", "in_child"])
@on_each
def test_queueing_behind_its_own_is_not_the_hosts_delay(puppet, start):
    """However busy the host is, time in which the program ran cannot be put down to it."""
    find = seen_from_the_host(puppet)
    puppet(f"[{start}(spin) for _ in range(8)]")
    processes = find()
    started = time.monotonic()
    puppet.process.pause()
    puppet.process.resume()
    before = cpu_seconds(processes)
    delay = 0
    while (used := cpu_seconds(processes) - before) < 0.3:
        time.sleep(0.005)
        delay += puppet.process.host_delay()
    assert delay <= max(0, time.monotonic() - started - used) + 0.1


@on_each
def test_queueing_behind_strangers_is_the_hosts_delay(puppet):
    (process,) = seen_from_the_host(puppet)()
    core = min(os.sched_getaffinity(0))
    rival = "import time\nwhile time.process_time() < 20: pass"
    with subprocess.Popen([sys.executable, "-S", "-c", rival], start_new_session=True) as stranger:
        try:
            os.sched_setaffinity(stranger.pid, {core})
            try:
                os.sched_setaffinity(process.pid, {core})
            except PermissionError:
                pytest.skip("only root can move a container's process to the busy core")
            puppet.process.host_delay()
            lost = puppet("""
                wall, cpu = time.monotonic(), time.process_time()
                while (lost := time.monotonic() - wall - (time.process_time() - cpu)) < 0.3: pass
                lost
            """)
        finally:
            stranger.kill()
    assert puppet.process.host_delay() > lost / 2


@only(DOCKER)
def test_a_container_gets_one_cores_worth_of_time(puppet):
    find = seen_from_the_host(puppet)
    puppet("[in_child(spin) for _ in range(4)]")
    processes = find()
    started, before = time.monotonic(), cpu_seconds(processes)
    time.sleep(2)
    assert cpu_seconds(processes) - before < time.monotonic() - started + 0.25


@only("bubblewrap", DOCKER)
def test_a_freeze_counts_only_from_the_start_of_the_decision(puppet):
    (process,) = seen_from_the_host(puppet)()
    launcher = process.parent()

    def delay_after_freeze(before, during):
        launcher.suspend()
        time.sleep(before)
        puppet.process.restart_delay()
        time.sleep(during)
        launcher.resume()
        time.sleep(0.05)
        return puppet.process.host_delay()

    assert delay_after_freeze(before=1, during=0) < 0.5
    assert delay_after_freeze(before=0.05, during=1) > 0.5
