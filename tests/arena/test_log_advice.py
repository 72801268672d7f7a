import socket

import pytest

from arena.reports.log_advice import advice_from_log, entry_advice
from sandbox.interface import Limits, Program, Source, run_to_end


@pytest.mark.parametrize(
    ("runtime", "log", "expected"),
    [
        ("python", r"FileNotFoundError: No such file or directory: 'data\\book'", "backslash"),
        ("java", r"java.nio.file.NoSuchFileException: data\book", "backslash"),
        ("go", r"panic: open ..\book: no such file or directory", "backslash"),
        ("javascript", "Cannot find package 'left' imported from /bot/main.js", "node_modules"),
        ("javascript", "Error: connect ENETUNREACH 127.0.0.1:80", "no network"),
        ("java", "java.net.UnknownHostException: example.org", "no network"),
        ("javascript", "Error: Cannot find module 'left'", "node_modules"),
        ("javascript", "Error: Cannot find module './left'", "If it is your own"),
        ("python", "No such file or directory: '../Net.bin'", "the name is ../net.bin"),
        ("python", "UnpicklingError: invalid load key", "pointer, not the real file, for net.bin"),
    ],
)
def test_the_advice_names_the_cause(tmp_path, runtime, log, expected):
    (tmp_path / "net.bin").write_text("version https://git-lfs.github.com/spec/v1\n")
    (tmp_path / "model.py").write_text("load('net.bin')")
    assert expected in advice_from_log(log, Program("", tmp_path, runtime, "src/main"), Limits())


@pytest.mark.parametrize(
    "call", ["socket.create_connection(address)", "urlopen('http://%s:%d' % address)"]
)
def test_a_blocked_network_call_is_named_as_one(local_sandbox, tmp_path, call):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = "import socket\nfrom urllib.request import urlopen"
        (tmp_path / "main.py").write_text(f"{code}\naddress = {listener.getsockname()}\n{call}")
        program, log = local_sandbox.build(Source(tmp_path, "python", "main.py")), bytearray()
        run_to_end(local_sandbox.start(program, Limits()), 20, log.extend, log.extend)
    assert "has no network" in advice_from_log(log.decode(), program, Limits())


def test_a_crash_with_no_known_cause_gets_none(tmp_path):
    (tmp_path / "net.bin").write_text("1 2 3")
    (tmp_path / "unused.mp4").write_text("version https://git-lfs.github.com/spec/v1\n")
    (tmp_path / "README.md").write_text("Watch unused.mp4.")
    program = Program("", tmp_path, "python", "main.py")
    assert advice_from_log(r"ValueError: bad line 'a\nb'", program, Limits()) is None


def test_the_entry_is_named_only_if_another_file_could_be_the_bot(tmp_path):
    program = Program("", tmp_path, "python", "main.py")
    (tmp_path / "main.py").write_text("print('Hello from bot!')")
    (tmp_path / "hegemon_kit").mkdir()
    (tmp_path / "hegemon_kit/wire.py").touch()
    assert entry_advice(program) == ""
    (tmp_path / "bot.py").touch()
    assert "The file that was run is main.py." in entry_advice(program)
