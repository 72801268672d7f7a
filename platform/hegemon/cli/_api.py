"""A client for a site's public API. It trusts nothing that a site says."""

import json
import re
import time
from collections.abc import Collection, Iterator
from http import HTTPStatus
from typing import Annotated, Any, BinaryIO, Generic, Literal, TypeVar
from urllib.parse import quote, urlencode

import click
import msgspec
import requests

from arena.reports.report import Report
from arena.text import printable, shorten

T = TypeVar("T")

MAX_GAME_BYTES = 64 * 1024 * 1024
_TIMEOUT_SECONDS = 60
_SECONDS_TO_BE_HELD = 35
_MAX_PAUSES = 3
_MAX_REPLAY_BYTES = 512 * 1024 * 1024
_MAX_BYTES = 16 * 1024 * 1024


class SiteError(click.ClickException):
    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class Unavailable(SiteError):
    """The site cannot give this just now, by its own fault. It may still give other things."""


class Unreachable(SiteError):
    """No answer came, or only that of a proxy or a server in trouble."""


class Account(msgspec.Struct):
    username: str


class VersionOnSite(msgspec.Struct):
    number: int
    status: Literal["checking", "passed", "failed"]
    report: Report | None = None


class BotOnSite(msgspec.Struct):
    id: int
    name: str
    owner: str = ""


class SubmittedBot(BotOnSite, kw_only=True):
    url: str
    latest_version: VersionOnSite
    entry: str | None = None


class GameSeat(msgspec.Struct):
    seat: int
    bot_id: int


class GameOnSite(msgspec.Struct):
    id: int
    seats: list[GameSeat]


class SiteGameInfo(msgspec.Struct):
    name: str
    current_version: int


class ConnectionOnSite(msgspec.Struct):
    key: Annotated[str, msgspec.Meta(pattern="^[0-9a-z]+$")]
    name: str
    version: int
    url: str
    ladders: list[str]
    grace_seconds: int
    matches: list[int]


class MessageOnSite(msgspec.Struct):
    id: int
    match: int
    seat: str
    message: dict[str, Any]


class _Page(msgspec.Struct, Generic[T]):
    items: list[T]
    next: str | None = None


class _Refusal(msgspec.Struct):
    detail: str


class Site:
    """Every request goes to `address`: no redirect or link can take the token elsewhere."""

    def __init__(self, address: str, token: str | None) -> None:
        """With no token, it can read what is public."""
        self.address = address
        self.token = (token or "").strip()
        if token is not None and not re.fullmatch(r"[!-~]{1,500}", self.token):
            raise SiteError(f"That is not a token. Make one at {address}/account/.")
        self._session = requests.Session()
        # Not as a plain header, which an entry in ~/.netrc would replace.
        self._session.auth = self._sign

    def account(self) -> Account:
        return self._parse(self._request("GET", "/me"), Account)

    def my_bots(self) -> Iterator[BotOnSite]:
        return self._list("/bots", "mine=true", _Page[BotOnSite])

    def bots_named(self, name: str) -> list[BotOnSite]:
        return list(self._list("/bots", urlencode({"name": name}), _Page[BotOnSite]))

    def bot(self, bot_id: int) -> BotOnSite:
        return self._parse(self._request("GET", f"/bots/{bot_id}"), BotOnSite)

    def submit(
        self,
        name: str,
        archive: BinaryIO,
        contest: str | None,
        game: str | None = None,
        ladders: str | None = None,
        **about: str,
    ) -> SubmittedBot:
        form = {"name": name, "contest": contest, "game": game, "ladders": ladders, **about}
        answer = self._request("POST", "/bots", data=form, files={"file": ("bot.zip", archive)})
        return self._parse(answer, SubmittedBot)

    def hosted_games(self) -> Iterator[SiteGameInfo]:
        return self._list("/hosted-games", "limit=100", _Page[SiteGameInfo])

    def game_folder(self, name: str, version: int) -> bytes:
        path = f"/hosted-games/{quote(name, safe='')}/folder"
        return self._request("GET", path, params={"version": version}, max_bytes=MAX_GAME_BYTES)

    def entry(self, bot: BotOnSite) -> str | None:
        """The version that the bot's team is graded on."""
        return self._parse(self._request("GET", f"/bots/{bot.id}"), SubmittedBot).entry

    def version(self, bot: BotOnSite, number: int) -> VersionOnSite:
        return self._parse(self._request("GET", f"/bots/{bot.id}/versions/{number}"), VersionOnSite)

    def games(self, bot: BotOnSite, *, only_lost: bool) -> Iterator[GameOnSite]:
        """Newest first."""
        return self._list("/games", f"bot={bot.id}{'&lost=true' * only_lost}", _Page[GameOnSite])

    def replay(self, game: GameOnSite) -> bytes:
        return self._request("GET", f"/games/{game.id}/replay", max_bytes=_MAX_REPLAY_BYTES)

    def log(self, game: GameOnSite, seat: int) -> str:
        return self._request("GET", f"/games/{game.id}/logs/{seat}").decode(errors="replace")

    def connect(self, terms: dict[str, Any]) -> ConnectionOnSite:
        return self._parse(self._request("POST", "/connections", json=terms), ConnectionOnSite)

    def connection(self, key: str) -> ConnectionOnSite:
        return self._parse(self._request("GET", f"/connections/{key}"), ConnectionOnSite)

    def leave(self, key: str) -> None:
        self._request("DELETE", f"/connections/{key}")

    def messages(self, key: str, known: Collection[int]) -> list[MessageOnSite]:
        path = f"/connections/{key}/messages?known={','.join(map(str, known))}"
        page = self._request("GET", path, max_bytes=MAX_GAME_BYTES, timeout=_SECONDS_TO_BE_HELD)
        return self._parse(page, _Page[MessageOnSite]).items

    def answer(self, key: str, message: int, answer: dict[str, Any]) -> None:
        # Not `json=`, which refuses a NaN. That is for the game to refuse.
        body = {"data": json.dumps(answer), "headers": {"Content-Type": "application/json"}}
        self._request("POST", f"/connections/{key}/messages/{message}", timeout=10, **body)

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.token:
            request.headers["Authorization"] = f"Bearer {self.token}"
        return request

    def _list(self, path: str, query: str, kind: type[_Page[T]]) -> Iterator[T]:
        asked = set()
        while query and query not in asked:
            asked.add(query)
            page = self._parse(self._request("GET", path, params=query), kind)
            yield from page.items
            # Only the link's query is taken. Behind a proxy, even an honest host may be wrong.
            query = (page.next or "").partition("?")[2]

    def _request(self, method: str, path: str, **more: Any) -> bytes:
        """A read that meets the site's rate limit waits as it is told, if that is not long."""
        response, content = self._send(method, path, **more)
        for _ in range(_MAX_PAUSES):
            pause = response.headers.get("Retry-After", "")
            is_limited = response.status_code == HTTPStatus.TOO_MANY_REQUESTS and method == "GET"
            if not (is_limited and re.fullmatch("[0-9]{1,2}", pause)):
                break
            time.sleep(int(pause))
            response, content = self._send(method, path, **more)
        if not 200 <= response.status_code < 300:
            raise self._refusal(response, content)
        return content

    def _send(
        self, method: str, path: str, max_bytes: int = _MAX_BYTES, **more: Any
    ) -> tuple[requests.Response, bytes]:
        url, content = f"{self.address}/api/v1{path}", bytearray()
        try:
            more = {"allow_redirects": False, "stream": True, "timeout": _TIMEOUT_SECONDS} | more
            with self._session.request(method, url, **more) as response:
                for chunk in response.iter_content(64 * 1024):
                    content += chunk
                    if len(content) > max_bytes:
                        raise self._not_a_site("its answer has no end")
        except (requests.RequestException, ValueError) as error:
            raise Unreachable(
                f"Cannot reach {self.address}: {_root_cause(error)}. "
                "Check the address, and that the site is running."
            ) from None
        return response, bytes(content)

    def _refusal(self, response: requests.Response, content: bytes) -> SiteError:
        status = response.status_code
        if response.is_redirect:
            target = shorten(response.headers["Location"].partition("/api/v1")[0], 200)
            return SiteError(
                f"{self.address} redirects to {target}. If you trust it, log in there."
            )
        if status == HTTPStatus.UNAUTHORIZED:
            return SiteError(
                f"The site does not accept this token. Make one at {self.address}/account/, "
                f"then run `hegemon login {self.address}`."
            )
        try:
            kind: type[SiteError] = (
                Unavailable if status == HTTPStatus.SERVICE_UNAVAILABLE else SiteError
            )
            return kind(shorten(self._parse(content, _Refusal).detail, 4000))
        except SiteError:
            if status == HTTPStatus.NOT_FOUND:
                return self._not_a_site("it has no such page")
            kind = Unreachable if status >= HTTPStatus.INTERNAL_SERVER_ERROR else SiteError
            return kind(f"{self.address} answered {status} {response.reason}.")

    def _parse(self, content: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(content, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise self._not_a_site(shorten(str(error), 200)) from None

    def _not_a_site(self, why: str) -> SiteError:
        return SiteError(f"{self.address} does not answer as a Hegemon site does: {why}.")


def _root_cause(error: BaseException) -> str:
    """As in "Connection refused", rather than the three errors that wrap it."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return shorten(str(getattr(error, "strerror", None) or error), 200)
