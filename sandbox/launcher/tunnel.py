"""Carries the owner's connection, and the pipes passed over it, through one byte stream.

It serves engines that share no kernel or files with the owner. Each end runs a Tunnel in a thread,
so that neither the owner nor the launcher can tell the difference. A pipe has one chunk on its way
at a time: a full pipe holds up its writer, as a real one does, and never the other pipes.
"""

import contextlib
import os
import select
import socket
import struct
import threading
from typing import Protocol

from . import orders

_HEADER = struct.Struct("!BII")  # kind, channel, length
_CONTROL, _START, _DATA, _TAKEN, _CLOSED = range(5)
_CHUNK = 16384
_STDIN, _STDOUT, _STDERR, _ENDED = range(4)  # A channel is 4 * run + one of these.


class Stream(Protocol):
    def fileno(self) -> int: ...

    def receive(self) -> bytes:
        """Called when the descriptor is readable. Raises EOFError at the end."""

    def send(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class StandardStreams:
    def fileno(self) -> int:
        return 0

    def receive(self) -> bytes:
        if data := os.read(0, 65536):
            return data
        raise EOFError

    def send(self, data: bytes) -> None:
        while data:
            data = data[os.write(1, data) :]

    def close(self) -> None:
        """They close when the launcher exits."""


def open_end(stream: Stream, inner: bool) -> socket.socket:
    """The stream closes when the returned socket does, and the other way round."""
    near, far = socket.socketpair()
    threading.Thread(target=Tunnel(far, stream, inner).run, name="tunnel", daemon=True).start()
    return near


class Tunnel:
    def __init__(self, control: socket.socket, stream: Stream, inner: bool) -> None:
        self._control = control
        self._stream = stream
        self._inner = inner
        self._received = bytearray()
        self._first_channel = 0
        self._sources: dict[int, int] = {}  # channel: descriptor
        self._sinks: dict[int, int] = {}
        self._on_its_way: set[int] = set()
        self._unwritten: dict[int, bytes] = {}

    def run(self) -> None:
        with self._control, contextlib.suppress(OSError, EOFError, ValueError):
            while True:
                self._step()
        self._close_pipes()
        self._stream.close()

    def _step(self) -> None:
        # The end is told last, so that all which the program wrote arrives before it.
        waiting = {
            channel: descriptor
            for channel, descriptor in self._sources.items()
            if channel not in self._on_its_way and not (channel % 4 == _ENDED and self._on_its_way)
        }
        poll = select.poll()
        for descriptor in (self._stream.fileno(), self._control.fileno(), *waiting.values()):
            poll.register(descriptor, select.POLLIN)
        for channel in self._unwritten:
            poll.register(self._sinks[channel], select.POLLOUT)
        ready = dict(poll.poll())

        for channel in list(self._unwritten):
            self._write_pipe(channel)
        for channel, descriptor in waiting.items():
            if descriptor in ready and not (channel % 4 == _ENDED and self._on_its_way):
                self._read_pipe(channel)
        if self._control.fileno() in ready:
            self._read_control()
        if self._stream.fileno() in ready:
            self._read_stream()

    def _read_control(self) -> None:
        data, pipes, _, _ = socket.recv_fds(self._control, _CHUNK if self._inner else 1, 4)
        if not data:
            raise EOFError
        if pipes:
            self._adopt(pipes)
            self._send(_START)
        else:
            self._send(_CONTROL, data=data)

    def _read_stream(self) -> None:
        self._received += self._stream.receive()
        while len(self._received) >= _HEADER.size:
            kind, channel, length = _HEADER.unpack_from(self._received)
            if length > _CHUNK:
                raise ValueError("not a frame")
            end = _HEADER.size + length
            if len(self._received) < end:
                return
            body = bytes(self._received[_HEADER.size : end])
            del self._received[:end]
            self._handle(kind, channel, body)

    def _handle(self, kind: int, channel: int, body: bytes) -> None:
        if kind == _CONTROL:
            self._control.sendall(body)
        elif kind == _START and self._inner:
            stdin, *outputs = [os.pipe() for _ in range(4)]
            theirs = [stdin[0], *(writer for _, writer in outputs)]
            self._adopt([stdin[1], *(reader for reader, _ in outputs)])
            socket.send_fds(self._control, [orders.START], theirs)
            for descriptor in theirs:
                os.close(descriptor)
        elif kind == _DATA and channel in self._sinks:
            self._unwritten[channel] = body
            self._write_pipe(channel)
        elif kind == _TAKEN:
            self._on_its_way.discard(channel)
        elif kind == _CLOSED:
            self._close(channel)

    def _adopt(self, pipes: list[int]) -> None:
        self._close_pipes()
        self._first_channel += 4
        for role, descriptor in enumerate(pipes):
            os.set_blocking(descriptor, False)
            os.set_inheritable(descriptor, False)
            side = self._sinks if (role == _STDIN) == self._inner else self._sources
            side[self._first_channel + role] = descriptor

    def _read_pipe(self, channel: int) -> None:
        with contextlib.suppress(BlockingIOError):
            if chunk := os.read(self._sources[channel], _CHUNK):
                self._on_its_way.add(channel)
                self._send(_DATA, channel, chunk)
            else:
                self._close(channel)
                self._send(_CLOSED, channel)

    def _write_pipe(self, channel: int) -> None:
        try:
            written = os.write(self._sinks[channel], self._unwritten[channel])
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._close(channel)
            self._send(_CLOSED, channel)
            return
        self._unwritten[channel] = self._unwritten[channel][written:]
        if not self._unwritten[channel]:
            del self._unwritten[channel]
            self._send(_TAKEN, channel)

    def _send(self, kind: int, channel: int = 0, data: bytes = b"") -> None:
        self._stream.send(_HEADER.pack(kind, channel, len(data)) + data)

    def _close(self, channel: int) -> None:
        self._on_its_way.discard(channel)
        self._unwritten.pop(channel, None)
        for side in (self._sources, self._sinks):
            if channel in side:
                os.close(side.pop(channel))

    def _close_pipes(self) -> None:
        for channel in (*self._sources, *self._sinks):
            self._close(channel)
