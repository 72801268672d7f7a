"""What a program cannot see, reach or keep. Every target is one that the test itself made."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from sandbox.interface import Ending
from sandbox.runtimes import RUNTIMES
from tests.sandbox.back_ends import DOCKER, only
from tests.sandbox.puppet import readable


@pytest.fixture
def open_folder():
    """A folder that every user may read and write, so that only the sandbox protects it."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o777)
        Path(name, "deck").write_text("secret")
        Path(name, "deck").chmod(0o666)
        yield Path(name)


def test_the_hosts_files_cannot_be_read_or_changed(puppet, open_folder):
    deck = str(open_folder / "deck")
    before = Path(deck).stat()
    assert puppet.is_refused(f"open({deck!r}).read()")
    assert puppet.is_refused(f"os.listdir({str(open_folder)!r})")
    assert puppet.is_refused(f"open({deck + '2'!r}, 'w')")
    for change in ("chmod(%r, 0)", "utime(%r, (0, 0))", "truncate(%r, 0)", "unlink(%r)"):
        puppet("os." + change % deck)
    assert Path(deck).stat().st_ctime_ns == before.st_ctime_ns


def test_another_program_cannot_be_read(puppet, build):
    other = build("python", {"main.py": "STRATEGY = 'secret'"})
    assert puppet.is_refused(f"open({str(other.folder / 'main.py')!r}).read()")
    assert puppet.is_refused(f"open('../{other.folder.name}/main.py').read()")


def test_its_own_files_are_readable_and_no_more(puppet):
    assert "Runs each line" in puppet("open('main.py').read()")
    assert puppet.is_refused("open('main.py', 'a')")
    assert puppet.is_refused("open('notes', 'w')")


def test_the_owners_environment_stays_outside(start_puppet, monkeypatch):
    monkeypatch.setenv("HEGEMON_SECRET_KEY", "secret")
    puppet = start_puppet(memory_mib=99)  # limits of its own, for a sandbox of its own
    assert set(puppet("list(os.environ)")) == {
        *("PATH", "HOME", "TMPDIR", "LANG", "ENTRY"),
        *RUNTIMES["python"].environment,
    }
    assert puppet.is_refused("open(f'/proc/{os.getppid()}/environ').read()")


def test_another_process_cannot_be_read_or_signalled(puppet):
    wait_for_input = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(wait_for_input, stdin=subprocess.PIPE, env={"DECK": "x"}) as bystander:
        assert puppet.is_refused(f"open('/proc/{bystander.pid}/environ').read()")
        assert puppet.is_refused(f"os.kill({bystander.pid}, signal.SIGKILL)")
    assert bystander.returncode == 0


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract"])
def test_a_listener_on_the_host_cannot_be_reached(puppet, open_folder, kind):
    family, style, address = {
        "tcp": (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        "udp": (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        "unix": (socket.AF_UNIX, socket.SOCK_DGRAM, str(open_folder / "socket")),
        "abstract": (socket.AF_UNIX, socket.SOCK_DGRAM, f"\0{open_folder}"),
    }[kind]
    with socket.socket(family, style) as listener:
        listener.bind(address)
        if kind == "tcp":
            listener.listen()
        if kind == "unix":
            Path(address).chmod(0o666)
        for maker in ("socket.socket(%d, %d)", "socket.socketpair(%d, %d)[0]"):
            puppet(f"""
                import socket
                caller = {maker % (family, style)}
                caller.connect({listener.getsockname()!r})
                caller.send(b'hello')
            """)
        assert not readable(listener.fileno(), seconds=0)


@only("bubblewrap", DOCKER)
def test_it_has_a_network_namespace_of_its_own(puppet):
    assert puppet("os.readlink('/proc/self/ns/net')") != str(Path("/proc/self/ns/net").readlink())


def test_it_has_no_privileges(puppet):
    status = puppet("open('/proc/self/status').read()")
    assert "CapEff:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status


@only("bubblewrap", DOCKER)
def test_it_is_not_root(puppet):
    assert puppet("os.getuid()") != 0


def test_the_launcher_cannot_be_harmed(start_puppet):
    puppet = start_puppet()
    for name in ("SIGINT", "SIGTERM", "SIGSTOP", "SIGKILL"):
        puppet(f"os.kill(os.getppid(), signal.{name})")
    assert puppet.is_refused("import resource\nresource.prlimit(os.getppid(), 7, (0, 0))")
    assert puppet.is_refused("open(f'/proc/{os.getppid()}/mem', 'r+b')")
    priority = puppet("os.getpriority(os.PRIO_PROCESS, os.getppid())")
    puppet("os.setpriority(os.PRIO_PROCESS, os.getppid(), 19)")
    assert puppet("os.getpriority(os.PRIO_PROCESS, os.getppid())") == priority
    assert puppet.process.finish().ending is Ending.STOPPED


@pytest.mark.parametrize(
    ("write", "read"),
    [
        ("open(tmp + '/deal', 'w').write('x')", "os.path.exists(tmp + '/deal')"),
        ("open('/dev/shm/' + name, 'w').write('x')", "os.path.exists('/dev/shm/' + name)"),
        ("os.utime(tmp, (5, 5))", "os.stat(tmp).st_mtime == 5"),
        ("os.setxattr(tmp, 'user.deal', b'x')", "'user.deal' in os.listxattr(tmp)"),
        ("libc.shmget(key, 4096, 0o1600)", "libc.shmget(key, 0, 0) >= 0"),
    ],
)
def test_nothing_written_survives_into_the_next_run(start_puppet, write, read):
    setup = f"""
        import ctypes
        libc, tmp = ctypes.CDLL(None), os.environ['TMPDIR']
        key, name = {0x48470000 + os.getpid() % 65536}, 'hegemon-test-{os.getpid()}'
    """
    first = start_puppet()
    assert not str(first(f"{setup}    {write}")).startswith("failed")
    first.process.finish()
    assert start_puppet()(f"{setup}    {read}") is False


def test_concurrent_runs_share_no_scratch_space(start_puppet):
    first, second = start_puppet(), start_puppet()
    assert first("open(os.environ['TMPDIR'] + '/deal', 'w').write('x')") == 1
    scratch = first("os.environ['TMPDIR']")
    assert second.is_refused(f"open('{scratch}/deal')")


def test_a_detached_child_does_not_survive(start_puppet):
    earlier = start_puppet()  # A cell is kept only once the program is known to need so many ids.
    earlier("[os.waitpid(os.fork() or os._exit(0), 0) for _ in range(2)] and None")
    earlier.process.finish()
    first = start_puppet()
    orphan = first("""
        reader, writer = os.pipe()
        if os.fork() == 0:
            os.setsid()
            if os.fork() == 0:
                os.write(writer, b'%d' % os.getpid())
                time.sleep(100)
            os._exit(0)
        int(os.read(reader, 20))
    """)
    assert first(f"os.path.exists('/proc/{orphan}')") is True
    first.process.finish()
    second = start_puppet()
    assert second.process.cell is first.process.cell
    assert second(f"os.path.exists('/proc/{orphan}')") is False


def test_scratch_space_is_limited(start_puppet, back_end):
    puppet = start_puppet(scratch_mib=2)
    puppet.tell(
        "[open(f'{os.environ[\"TMPDIR\"]}/{n}', 'wb').write(bytes(1 << 20)) for n in range(5)]"
    )
    if back_end == "landlock":
        assert puppet.await_end().detail == "it wrote more than 2 MiB of scratch files"
    else:
        assert puppet.answer() == "refused: ENOSPC"


def test_processes_are_limited(start_puppet, sandbox):
    puppet = start_puppet(processes=8)
    puppet.tell("[os.fork() or time.sleep(100) or os._exit(0) for _ in range(16)]")
    if sandbox.name == "docker":
        assert puppet.answer() == "refused: EAGAIN"
    else:
        assert puppet.await_end().detail == "it started more than 8 processes and threads"
