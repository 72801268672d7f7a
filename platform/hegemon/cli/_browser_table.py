"""`hegemon play human BOT --browser`: the site's own page, from a small server on this machine."""

import json
import secrets
import threading
import time
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from functools import cached_property
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from arena.players import human
from arena.players.protocol import FAREWELL_SECONDS
from arena.referee import Fixture, GameRecord
from arena.series import Played
from arena.tables.opponents import Opponents
from arena.tables.progress import Progress
from hegemon.web import viewer
from hegemon_kit.game import GameError, IllegalAction, Json
from sandbox import Sandbox

from ._browser import open_in_browser
from ._games import note


class _Table:
    """The page's requests change it in the server's threads, and the bots in the main one."""

    def __init__(self, fixture: Fixture, is_last: bool) -> None:
        names = [contestant.name for contestant in fixture.seats]
        self.seat = [isinstance(one, human.Human) for one in fixture.seats].index(True)
        self.progress = Progress.new(names, fixture.conditions, fixture.deal)
        self.game, self.is_last = fixture.conditions.game, is_last
        self.error: GameError | None = None
        self.changed = threading.Condition()

    @cached_property
    def replay_page(self) -> str:
        data = viewer.viewer_data(replay := self.progress.replay)
        return viewer.offline_page(data | {"review": viewer.review_now(replay)}, self.game)

    def answer(self, name: str, query: dict[str, str], body: bytes) -> Json:
        with self.changed:
            self.changed.notify()
            try:
                if name == "move":
                    viewer.play_answer(self.progress, self.seat, body)
                elif name == "resign":
                    self.progress.put_out(self.seat, "resigned")
                since = viewer.frames_wanted(query.get("since", ""))
                return viewer.live_data(self.progress, self.seat, since)
            except IllegalAction as error:
                return viewer.refusal_data(error)
            except GameError as error:
                self.error = error
                return {"refusal": "The game's own code failed. The terminal says more."}


class BrowserTables:
    """Only this machine can connect, and only with the secret in the address."""

    def __init__(self) -> None:
        self._tables: dict[str, _Table] = {}
        self._secret = secrets.token_urlsafe(12)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def play(self, sandbox: Sandbox, fixtures: Iterable[Fixture]) -> Generator[Played, None, None]:
        waiting = list(fixtures)
        for number, fixture in enumerate(waiting):
            table = self._tables[str(number + 1)] = _Table(fixture, fixture is waiting[-1])
            url = f"http://127.0.0.1:{self._server.server_port}/{self._secret}/{number + 1}/"
            note(f"Play at {url}")
            if number == 0:  # in a thread, as some browsers return only when they are closed
                threading.Thread(target=open_in_browser, args=[url], daemon=True).start()
            yield Played(number, fixture, _play(sandbox, fixture, table))

    def wait_for_ctrl_c(self) -> None:
        note("The page stays open for the replay. Press Ctrl-C to close it.")
        with suppress(KeyboardInterrupt):
            threading.Event().wait()

    def _respond(self, method: str, address: str, body: bytes) -> tuple[str, str] | None:
        url = urlsplit(address)
        _, secret, number, name = [*url.path.split("/"), "", "", ""][:4]
        table = self._tables.get(number)
        if table is None or not secrets.compare_digest(secret.encode(), self._secret.encode()):
            return None
        if (method, name) in (("GET", "state"), ("POST", "move"), ("POST", "resign")):
            return "application/json", json.dumps(
                table.answer(name, dict(parse_qsl(url.query)), body)
            )
        if name == "replay" and table.progress.mover is None:
            return "text/html", table.replay_page
        urls = {name: name for name in ("state", "move", "resign", "replay")}
        urls |= {} if table.is_last else {"again": f"../{int(number) + 1}/"}
        data = {"urls": urls, "again": "Next game", "state": table.answer("state", {}, b"")}
        return None if name else ("text/html", viewer.live_page(data, table.game))

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        respond = self._respond

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                length = self.headers.get("Content-Length", "")
                size = min(int(length), viewer.MAX_ANSWER_BYTES) if length.isdecimal() else 0
                if not (response := respond(self.command, self.path, self.rfile.read(size))):
                    return self.send_error(HTTPStatus.NOT_FOUND, "Use the address in the terminal")
                self.send_response(HTTPStatus.OK)
                self.send_header("Content-Type", f"{response[0]}; charset=utf-8")
                self.send_header("Cache-Control", "no-store")
                self.end_headers()
                self.wfile.write(response[1].encode())
                return None

            do_POST = do_GET  # noqa: N815

            def log_message(self, *_: Any) -> None:
                pass

        return Handler


def _play(sandbox: Sandbox, fixture: Fixture, table: _Table) -> GameRecord:
    seats, started = range(len(fixture.seats)), time.monotonic()
    opponents = Opponents(
        [number for number in seats if number != table.seat],
        lambda number: fixture.seats[number].sit_down(sandbox, fixture.conditions),
    )
    progress = table.progress
    with closing(opponents):
        while progress.mover is not None:
            with table.changed:
                opponents.advance(progress)
                # Even between two bots it waits a moment, in which the page can be answered.
                table.changed.wait(0.02)
                table.changed.wait_for(lambda: table.error or progress.mover != table.seat)
                if table.error:
                    raise table.error
        with table.changed:
            opponents.say_farewell(progress, time.monotonic() + FAREWELL_SECONDS)
    logs = [opponents.log_of(number) for number in seats]
    seconds, used_chance = time.monotonic() - started, progress.game.has_used_chance()
    return GameRecord(progress.replay, logs, opponents.faults, seconds, used_chance)
