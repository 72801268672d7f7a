"""Runs in a referee's sandbox, around the referee, and imports nothing of ours.

A sandbox has one stream in and one out, so every seat's bytes share those, in frames: a channel,
a length and the bytes. An empty frame ends its channel. A seat's command is a script that copies
between its own streams and two named pipes, as a sandbox may allow no sockets.
"""

import contextlib
import glob
import json
import os
import queue
import shlex
import signal
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Callable

HEADER = struct.Struct(">BI")
STDOUT = 255
"""The channel of the referee's own output."""
WAKING = 254
"""Asks, and then tells, whether an idle referee now turns busy. Each other channel is a seat."""
_SCRIPT = """#!/bin/sh
set -C
true 2>/dev/null >{path}.used || {{ echo "A bot can be started only once a game." >&2; exit 1; }}
exec 3<&0
command -p cat <&3 >|{path}.in 2>/dev/null &
exec 3<&- </dev/null
PATH=$PATH:/usr/bin:/bin exec cat {path}.out
"""
_sending = threading.Lock()


def frame(channel: int, data: bytes) -> bytes:
    return HEADER.pack(channel, len(data)) + data


def main() -> None:
    """Its arguments are the referee's command. The first line on stdin has the rest."""
    order = json.loads(sys.stdin.buffer.readline())
    arguments, answers = order["arguments"], []
    for seat in range(order["players"]):
        answers.append(_connect(seat, command := f"{os.environ['TMPDIR']}/bot{seat}"))
        arguments = [word.replace(f"{{bot{seat}}}", command) for word in arguments]
    output, writer = os.pipe()
    referee = subprocess.Popen([*sys.argv[1:], *arguments], stdin=subprocess.DEVNULL, stdout=writer)
    os.close(writer)
    _in_thread(lambda: _sort_answers(answers))
    printing = _in_thread(lambda: _send_all(output, STDOUT))
    code = referee.wait()
    printing.join(1)  # A child that it left behind may keep the pipe open.
    with _sending:
        if code < 0:  # End as it did.
            with contextlib.suppress(OSError):
                signal.signal(-code, signal.SIG_DFL)
            os.kill(os.getpid(), -code)
        os._exit(code)


def _connect(seat: int, command: str) -> queue.SimpleQueue[bytes]:
    """Each pipe opens when the referee runs the command."""
    answers = queue.SimpleQueue[bytes]()

    def deliver() -> None:
        with contextlib.suppress(BrokenPipeError), open(f"{command}.out", "wb") as pipe:
            while data := answers.get():
                pipe.write(data)
                pipe.flush()

    with open(os.open(command, os.O_WRONLY | os.O_CREAT, 0o700), "w") as script:
        script.write(_SCRIPT.format(path=shlex.quote(command)))
    os.mkfifo(f"{command}.in")
    os.mkfifo(f"{command}.out")
    _in_thread(deliver)
    _in_thread(lambda: _send_all(os.open(f"{command}.in", os.O_RDONLY), seat))
    return answers


def _sort_answers(answers: list[queue.SimpleQueue[bytes]]) -> None:
    while header := sys.stdin.buffer.read(HEADER.size):
        seat, size = HEADER.unpack(header)
        if seat != WAKING:
            answers[seat].put(sys.stdin.buffer.read(size))
        elif not _is_busy():
            _in_thread(_tell_if_it_stays_busy)


def _tell_if_it_stays_busy() -> None:
    for _ in range(3):
        time.sleep(0.1)
        if not _is_busy():
            return
    _send(WAKING, b"")


def _is_busy() -> bool:
    """Whether a thread of the referee, or of a child of it, wants a processor."""
    for path in glob.glob("/proc/[0-9]*/task/*/stat"):
        with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
            state, _, group, *_ = file.read().rpartition(b")")[2].split()
            if (state, int(group)) == (b"R", os.getpgrp()) and int(
                path.split("/")[2]
            ) != os.getpid():
                return True
    return False


def _send_all(descriptor: int, channel: int) -> None:
    while data := os.read(descriptor, 65536):
        _send(channel, data)
    _send(channel, b"")


def _send(channel: int, data: bytes) -> None:
    with _sending:
        sys.stdout.buffer.write(frame(channel, data))
        sys.stdout.buffer.flush()


def _in_thread(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


if __name__ == "__main__":
    main()
