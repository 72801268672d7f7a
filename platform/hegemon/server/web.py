"""The web server. One loop talks to every client, so a slow one never holds a thread."""

import logging
import re
import signal
import socket
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import unquote
from wsgiref.types import WSGIApplication

from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ThreadedTaskDispatcher

from arena.cores import allow_many_files
from hegemon.remote.models import WAIT_SECONDS
from hegemon.remote.watching import OpenMessages, watcher

_MIB = 2**20
_MAX_CONNECTIONS = 2048
_FILES_PER_CONNECTION = 4  # its socket, its spooled request and answer, and one to spare
_IDLE_SECONDS = 120
_MAX_HELD = 1000
_MESSAGES = re.compile("/api/v1/connections/([0-9a-f]{32})/messages")
_SECONDS_TO_DISCARD = 5
_OF_A_REPLAY = re.compile(r"/games/\d+/($|frames/)|/play/\w+/frames/|/static/viewer/player/")


def serve_web(listener: socket.socket, application: WSGIApplication) -> None:
    """Answer requests until SIGTERM. Several processes may share the listener."""

    def stop(*_: object) -> None:
        listener.close()  # now, not after the open requests: the next start needs it
        sys.exit()

    signal.signal(signal.SIGTERM, stop)
    if sys.platform == "linux":  # waitress never drops a client that has stopped reading
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _IDLE_SECONDS * 1000)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short wait

    server = create_server(
        application,
        sockets=[listener],
        threads=8,
        connection_limit=min(allow_many_files() // _FILES_PER_CONNECTION, _MAX_CONNECTIONS),
        asyncore_use_poll=True,
        channel_timeout=_IDLE_SECONDS,
        channel_request_lookahead=1,  # or a client that leaves while it is held would go unnoticed
        recv_bytes=_MIB // 4,
        # One more mebibyte is for the form's other fields.
        max_request_body_size=(settings.BUNDLE_LIMITS.upload_mib + 1) * _MIB + 1,
        # A download waits in a temporary file. Only a larger one holds its thread.
        outbuf_high_watermark=256 * _MIB,
        # Django reads the proxies' headers, as its settings say. A local one may name the scheme.
        clear_untrusted_proxy_headers=False,
        trusted_proxy="127.0.0.1",
        trusted_proxy_headers={"x-forwarded-proto"},
        log_socket_errors=False,
    )
    server.channel_class = _Channel  # type: ignore[union-attr]

    # A hall that opens one replay stands in a queue of its own, and not in front of other pages.
    replays, others = ThreadedTaskDispatcher(), server.task_dispatcher
    replays.set_thread_count(2)  # one may be waiting for a worker

    def add_task(channel: HTTPChannel) -> None:
        is_of_a_replay = _OF_A_REPLAY.match(getattr(channel.requests[0], "path", ""))
        (replays if is_of_a_replay else others).add_task(channel)  # type: ignore[arg-type]

    server.add_task = partial(_hold_or_serve, add_task)  # type: ignore[union-attr, method-assign]
    server.run()
    replays.shutdown()


def _hold_or_serve(serve: Callable[[Any], None], channel: HTTPChannel) -> None:
    """A remote bot's request for messages waits here, with no thread, until there are some."""
    request: Any = channel.requests[0]
    is_get = not request.error and request.command == "GET"
    if not (is_get and (found := _MESSAGES.fullmatch(request.path))) or watcher.waiting > _MAX_HELD:
        return serve(channel)
    key, known = found[1], set(map(int, re.findall("[0-9]{1,18}", unquote(request.query))))

    def has_news(messages: OpenMessages) -> bool:
        return not channel.connected or any(pk not in known for pk in messages.get(key, ()))

    return watcher.watch(has_news, WAIT_SECONDS, partial(serve, channel))


class _Request(HTTPRequestParser):
    """An oversize request reaches the site without its body, so that the site explains the limit.

    The body is read and discarded for a while first. A client that is still sending would see a
    broken connection in place of the reason.
    """

    _bytes_to_discard = 0

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.content_length >= self.adj.max_request_body_size:
            if self.expect_continue:
                self.body_rcv, self.expect_continue = None, False
            self._bytes_to_discard, self.content_length = self.content_length, 0
            self._discard_until = time.monotonic() + _SECONDS_TO_DISCARD
            self.headers = {**self.headers, "CONNECTION": "close"}

    def received(self, data: bytes) -> int:
        if not self._bytes_to_discard:
            return super().received(data)
        self._bytes_to_discard -= len(data)
        self.completed = self._bytes_to_discard <= 0 or time.monotonic() > self._discard_until
        return len(data)


class _Channel(HTTPChannel):
    parser_class = _Request
