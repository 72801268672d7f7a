"""The two ways to reach a launcher in a container. Either gives a Unix socket that passes pipes."""

import contextlib
import os
import socket
import struct
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

import docker

from ..pool import PROGRAM_FOLDER

_STREAM_HEADER = struct.Struct(">BxxxI")  # stdout or stderr, length
_STDOUT = 1


@contextlib.contextmanager
def listening_socket(cache: Path) -> Iterator[tuple[socket.socket, Path]]:
    """A socket to mount into one container. It is gone before any program runs there."""
    with (
        tempfile.TemporaryDirectory(dir=cache, prefix="socket-") as folder,
        socket.socket(socket.AF_UNIX) as listener,
    ):
        # By way of a descriptor, because a socket's path may have only 107 bytes.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            listener.bind(f"/proc/self/fd/{descriptor}/owner")
        finally:
            os.close(descriptor)
        path = Path(folder, "owner")
        path.chmod(0o666)
        listener.listen(1)
        yield listener, path


def copy_program(api: docker.APIClient, container: str, folder: Path) -> None:
    def owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = "root"
        return member

    with tempfile.TemporaryFile() as file:
        with tarfile.open(fileobj=file, mode="w") as archive:
            archive.add(folder, ".", filter=owned_by_root)
        file.seek(0)
        api.put_archive(container, PROGRAM_FOLDER, file)


class AttachStream:
    """A container's stdin and stdout, through the engine. Open it before the container starts."""

    def __init__(self, api: docker.APIClient, container: str) -> None:
        self._attached = api.attach_socket(container, {"stdin": 1, "stdout": 1, "stream": 1})
        self._socket: socket.socket = getattr(self._attached, "_sock", self._attached)
        self._socket.settimeout(None)
        self._received = bytearray()

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._attached.close()
        self._socket.close()

    def receive(self) -> bytes:
        chunk = self._socket.recv(65536)
        if not chunk:
            raise EOFError
        self._received += chunk
        payload = bytearray()
        while len(self._received) >= _STREAM_HEADER.size:
            stream, length = _STREAM_HEADER.unpack_from(self._received)
            end = _STREAM_HEADER.size + length
            if len(self._received) < end:
                break
            if stream == _STDOUT:
                payload += self._received[_STREAM_HEADER.size : end]
            del self._received[:end]
        return bytes(payload)
