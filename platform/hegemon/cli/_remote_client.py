"""Carries a site's messages to a bot on this machine, and its answers back."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from arena import cores
from arena.players.bot import Contestant
from arena.players.faults import Forfeited, Missed
from arena.players.player import Conditions, Player
from arena.reports.diagnosis import explain_fault
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import Json
from sandbox.interface import Sandbox

from ._api import ConnectionOnSite, MessageOnSite, Site, SiteError, Unavailable, Unreachable
from ._games import note

T = TypeVar("T")

_SECONDS_BETWEEN_TRIES = 0.5
_SECONDS_BETWEEN_LOOKS = 2


@dataclass
class _Seat:
    player: Player
    match: int
    start: Json


class RemoteClient:
    """One thread asks for messages. Each is then handled by a task on the one core."""

    def __init__(
        self,
        site: Site,
        connection: ConnectionOnSite,
        sandbox: Sandbox,
        bot: Contestant,
        conditions: Conditions,
    ) -> None:
        self._site, self._key = site, connection.key
        self._sandbox, self._bot, self._conditions = sandbox, bot, conditions
        self._core, self._errors = cores.Core(), SimpleQueue[BaseException]()
        self._seats: dict[str, _Seat] = {}
        self._is_cut_off, self._patience, self._grace = False, math.inf, connection.grace_seconds
        threading.Thread(target=self._keep_fetching, daemon=True).start()

    def play(self, *, until_idle: bool = False) -> None:
        """For ever, or else until the matches under way are over, with no new ones."""
        if until_idle:
            self._patience = self._grace
            self._patiently(partial(self._site.leave, self._key))
        while True:
            if (seats := list(self._seats)) or until_idle:
                matches = self._patiently(partial(self._site.connection, self._key)).matches
                with cores.Task(self._core):
                    self._close([at for at in seats if self._is_over(at, matches)])
                if until_idle and not matches:
                    return
            with suppress(Empty):
                pause = _SECONDS_BETWEEN_TRIES if until_idle else _SECONDS_BETWEEN_LOOKS
                raise self._errors.get(timeout=pause)

    def close(self) -> None:
        self._core.stop(seconds=2)
        self._close(list(self._seats))

    def _is_over(self, at: str, matches: list[int]) -> bool:
        return at in self._seats and self._seats[at].match not in matches

    def _close(self, seats: list[str]) -> None:
        for at in seats:
            if seat := self._seats.pop(at, None):
                seat.player.close()

    def _keep_fetching(self) -> None:
        known, answered = set[int](), set[int]()

        def handle(item: MessageOnSite) -> None:
            try:
                answer = self._answer(item)
                with cores.waiting():
                    self._patiently(partial(self._site.answer, self._key, item.id, answer))
                answered.add(item.id)
            except (LookupError, TypeError) as error:
                self._errors.put(
                    SiteError(f"The site sent a message that makes no sense: {error!r}")
                )
            except BaseException as error:
                self._errors.put(error)

        try:
            while True:
                # Only between two requests, as the reply to one may be older than an answer.
                while answered:
                    known.discard(answered.pop())
                asked = time.monotonic()
                items = self._patiently(partial(self._site.messages, self._key, known))
                for item in items:
                    known.add(item.id)
                    self._core.start(cores.Task(self._core), partial(handle, item))
                if not items:  # A server that is full does not hold the request.
                    time.sleep(max(0, asked + _SECONDS_BETWEEN_TRIES - time.monotonic()))
        except Exception as error:
            self._errors.put(error)

    def _answer(self, item: MessageOnSite) -> Json:
        message, kind = item.message, item.message.get("type")
        if kind == "start":
            self._close([item.seat])
            conditions = replace(self._conditions, clock=Clock(**message["clock"]))
            seat = _Seat(self._bot.sit_down(self._sandbox, conditions), item.match, message)
        elif item.seat in self._seats:
            seat = self._seats.pop(item.seat)  # so that nobody closes it while it waits for a model
        else:
            return {"restart": True}
        answer, goes_on = {}, kind not in ("end", "out")
        try:
            answer = self._pass_on(seat, message)
        except Forfeited as forfeit:
            where, log = (seat.start["seat"], seat.start["players"]), seat.player.log()
            note(str(explain_fault(forfeit.fault, log, self._bot.program, self._conditions, where)))
            answer, goes_on = {"fault": forfeit.fault.reason}, isinstance(forfeit, Missed)
        finally:
            if not goes_on or self._seats.setdefault(item.seat, seat) is not seat:
                seat.player.close()
        return answer

    def _pass_on(self, seat: _Seat, message: Json) -> Json:
        player, title = seat.player, f"Match {seat.match}, seat {seat.start['seat']}"
        match message["type"]:
            case "start":
                player.greet(message)
                player.await_ready()
                player.pause()
                return {"ready": True}
            case "decide":
                reply = player.decide(message)
                player.pause()
                return reply._asdict()
            case "end":
                player.say_farewell(message)
                place = message["result"]["ranks"][seat.start["seat"]]
                note(f"{title}: place {place} of {seat.start['players']}.")
            case "out":
                note(f"{title}: it forfeited ({message['reason']}). {message['detail']}", "yellow")
        return {}

    def _patiently(self, request: Callable[[], T]) -> T:
        started = time.monotonic()
        while True:
            try:
                outcome = request()
            except (Unavailable, Unreachable) as error:
                if time.monotonic() > started + self._patience:
                    raise
                if not self._is_cut_off:
                    note(f"{error.message} Trying again.", "yellow")
                self._is_cut_off = True
                time.sleep(_SECONDS_BETWEEN_TRIES)
            else:
                if self._is_cut_off:
                    note("The site answers again.")
                self._is_cut_off = False
                return outcome
