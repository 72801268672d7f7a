"""`hegemon play human BOT --browser`: the site's own page, from a small server on this machine."""

import json
import secrets
import threading
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from functools import cached_property, partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from arena.players import human
from arena.referee import Fixture, GameRecord, Referee
from arena.replays.recording import Recording
from arena.rules.conversation import Transcript
from arena.rules.program import conversation
from arena.series import Played
from hegemon.web.viewer.data import viewer_data
from hegemon.web.viewer.live import (
    MAX_ANSWER_BYTES,
    frames_wanted,
    live_data,
    play_answer,
    refusal_data,
)
from hegemon.web.viewer.offline import live_page, offline_page
from hegemon.web.viewer.review import review_now
from hegemon_kit.rules import GameError, IllegalAction, Json
from sandbox.interface import Sandbox

from ._browser import open_in_browser
from ._games import note

_REDIRECT, _SECONDS_TO_BEGIN = "redirect", 60


class _BrowserGame:
    """The page's requests change it in the server's threads, and the bots in the main one."""

    def __init__(self, fixture: Fixture, program: Transcript | None) -> None:
        names = [contestant.name for contestant in fixture.seats]
        self.seat = [isinstance(one, human.Human) for one in fixture.seats].index(True)
        self.recording = Recording.new(names, fixture.conditions, fixture.deal, referee=program)
        self.game = fixture.conditions.game
        self.error: GameError | None = None
        self.changed = threading.Condition()

    @cached_property
    def replay_page(self) -> str:
        data = viewer_data(replay := self.recording.replay)
        return offline_page(data | {"review": review_now(replay)}, self.game)

    def answer(self, name: str, query: dict[str, str], body: bytes) -> Json:
        with self.changed:
            self.changed.notify()
            game = self.recording.game
            try:
                if name == "move":
                    play_answer(self.recording, self.seat, body)
                elif name == "resign" and not (game.result or self.seat in game.forfeited):
                    self.recording.put_out({self.seat: "resigned"})
                since = frames_wanted(query.get("since", ""))
                return live_data(self.recording, self.seat, since)
            except IllegalAction as error:
                return refusal_data(error)
            except GameError as error:
                self.error = error
                return {"refusal": "The game's own code failed. The terminal says more."}


class BrowserTables:
    """Only this machine can connect, and only with the secret in the address."""

    def __init__(self) -> None:
        self._tables: dict[str, _BrowserGame] = {}
        self._wanted = 0
        self._changed = threading.Condition()
        self._secret = secrets.token_urlsafe(12)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def play(
        self, sandbox: Sandbox, fixtures: Iterable[Fixture], games: int
    ) -> Generator[Played, None, None]:
        """After `games`, it plays one more for each rematch, until Ctrl-C."""
        for number, fixture in enumerate(fixtures):
            if number >= games and not self._awaits_rematch(number + 1):
                return
            with conversation(sandbox, fixture.conditions.game) as program:
                with self._changed:
                    table = self._tables[str(number + 1)] = _BrowserGame(fixture, program)
                    self._changed.notify_all()
                url = f"http://127.0.0.1:{self._server.server_port}/{self._secret}/{number + 1}/"
                note(f"Play at {url}")
                if number == 0:  # in a thread, as some browsers return only when they are closed
                    threading.Thread(target=open_in_browser, args=[url], daemon=True).start()
                record = _play(sandbox, fixture, table)
            yield Played(number, fixture, record)

    def _awaits_rematch(self, number: int) -> bool:
        with suppress(KeyboardInterrupt), self._changed:
            note("The page stays open for the replay or a rematch. Press Ctrl-C to close it.")
            self._changed.wait_for(lambda: self._wanted >= number)
        return self._wanted >= number

    def _rematch(self, number: int) -> str:
        """The address of the game with this number, once it has begun."""
        with self._changed:
            self._wanted = max(self._wanted, number)
            self._changed.notify_all()
            self._changed.wait_for(lambda: str(number) in self._tables, _SECONDS_TO_BEGIN)
        return f"../{number}/"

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
        if name == "replay" and table.recording.game.result:
            return "text/html", table.replay_page
        if (method, name) == ("POST", "rematch") and table.recording.game.result:
            return _REDIRECT, self._rematch(int(number) + 1)
        urls = {name: name for name in ("state", "move", "resign", "replay", "rematch")}
        data = {"urls": urls, "state": table.answer("state", {}, b"")}
        return None if name else ("text/html", live_page(data, table.game))

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        respond = self._respond

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                length = self.headers.get("Content-Length", "")
                size = min(int(length), MAX_ANSWER_BYTES) if length.isdecimal() else 0
                if not (response := respond(self.command, self.path, self.rfile.read(size))):
                    return self.send_error(HTTPStatus.NOT_FOUND, "Use the address in the terminal")
                if response[0] == _REDIRECT:
                    self.send_response(HTTPStatus.SEE_OTHER)
                    self.send_header("Location", response[1])
                    return self.end_headers()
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


def _play(sandbox: Sandbox, fixture: Fixture, table: _BrowserGame) -> GameRecord:
    bots = {seat: bot for seat, bot in enumerate(fixture.seats) if seat != table.seat}
    seats = {seat: partial(bot.sit_down, sandbox, fixture.conditions) for seat, bot in bots.items()}
    recording = table.recording
    with closing(Referee(seats)) as referee:
        while recording.game.result is None:
            with table.changed:
                referee.advance(recording)
                # Even between two bots it waits a moment, in which the page can be answered.
                table.changed.wait(0.02)
                table.changed.wait_for(lambda: table.error or table.seat not in recording.waiting())
                if table.error:
                    raise table.error
        with table.changed:
            referee.say_farewell(recording)
    return referee.record(recording)
