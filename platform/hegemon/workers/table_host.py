"""Runs the bots of open tables, beside a worker's jobs, so that neither waits for the other."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from time import monotonic, sleep

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from arena import cores
from arena.cores import Core, Outcome, Task
from arena.players.player import Player
from arena.referee import Referee
from arena.replays.recording import Recording
from arena.rules.conversation import Transcript
from arena.rules.program import conversation
from hegemon.bots.built_bots import BuiltBots
from hegemon.bots.models import Version
from hegemon.jobs.models import Presence
from hegemon.spending import paying
from hegemon.spending.caps import CapReached, Payer
from hegemon.spending.models import PLAY
from hegemon.tables.models import State, Table
from hegemon.tables.playing import stopping_on_game_error
from hegemon.tables.turns import Turn, turn_of
from hegemon_kit.rules import GameError

from .database import without_connection
from .worker_sandbox import WorkerSandbox

logger = logging.getLogger(__name__)

_IDLE_SECONDS, _HOSTING_SECONDS = 0.25, 0.04
_ATTEMPTS, _SECONDS_AFTER_A_FAILURE = 4, 2
# More would slow each other's bots, and with one a slow bot would keep a whole class waiting.
_THINKING_AT_ONCE = 2
_LONGEST_REST_SECONDS = 60


@dataclass
class _Hosted:
    referee: Referee
    table: Table
    running: ExitStack = field(default_factory=ExitStack)
    program: Transcript | None = None
    """The game's referee program, if it has one. `running` ends it."""
    step: Future[Turn | None] | None = None
    """The bots' moves that are being made from `table`. It gives None if they made none."""
    task: Task | None = None


class TableHost:
    """One thread talks to the database, and others to the bots. It has a sandbox of its own.

    A table that is idle, or that memory is short for, loses only its bots' processes.
    """

    def __init__(self, name: str, worker_sandbox: WorkerSandbox) -> None:
        self._name, self._worker_sandbox = name, worker_sandbox
        # By kind of sandbox. When the worker gets a safer one, open tables stay where they are.
        self._built_bots: dict[str, BuiltBots] = {}
        self._sandbox_lock = threading.Lock()
        self._hosted: dict[int, _Hosted] = {}
        self._failures: dict[int, int] = {}
        self._not_before: dict[int, float] = {}
        self._cores = [
            Core(without_connection, _LONGEST_REST_SECONDS) for _ in range(_THINKING_AT_ONCE)
        ]
        self._woken, self._stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._run, name="tables", daemon=True)

    def start(self) -> None:
        if settings.TABLES:
            self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._woken.set()
        if self._thread.is_alive():
            self._thread.join(timeout=5)
        for core in self._cores:
            core.stop(seconds=1)
        for bots in list(self._built_bots.values()):
            bots.sandbox.close()

    def work(self) -> bool:
        """Look at every active table once, and say whether any bot is still busy."""
        if (offer := self._worker_sandbox.offer) is None:
            return False
        for hosted in list(self._hosted.values()):
            if hosted.step and hosted.step.done():
                self._finish_step(hosted, hosted.step)
        runnable = Table.objects.active().filter(trust__gte=offer[1])
        oldest_first = runnable.order_by("changed").values_list("pk", "host", "state")
        rows = {pk: (host, state) for pk, host, state in oldest_first}
        for pk, hosted in list(self._hosted.items()):
            if pk not in rows or rows[pk][0] != self._name:
                self._stop_hosting(hosted)
        has_room = self._make_room(pk for pk in rows if rows[pk][1] == State.PERSON_TO_MOVE)

        others = {host for host, _ in rows.values()} - {self._name, ""}
        alive = Presence.objects.ready_workers().filter(name__in=others)
        taken = set(alive.values_list("name", flat=True))
        for pk, (host, state) in sorted(rows.items(), key=lambda row: row[1][1]):  # "bot" first
            is_due, held = state == State.BOT_TO_MOVE, self._hosted.get(pk)
            if (held and held.step) or host in taken or monotonic() < self._not_before.get(pk, 0):
                continue
            if host == self._name:
                if is_due or pk in self._failures:
                    self._begin_step(pk)
            # Whoever is to move, so that the bots are ready in time. If busy, leave it to others.
            elif (
                (is_due or has_room)
                and not all(core.computing() for core in self._cores)
                and runnable.filter(pk=pk, host=host).update(host=self._name)
            ):
                self._begin_step(pk)
        return any(hosted.step for hosted in self._hosted.values())

    def _make_room(self, awaiting_people: Iterable[int]) -> bool:
        """Says whether there was room already. If not, the table that has waited longest goes."""
        if len(self._hosted) <= settings.TABLES and not (self._hosted and cores.is_memory_short()):
            return True
        for pk in awaiting_people:
            if (hosted := self._hosted.get(pk)) and not hosted.step:
                self._release(hosted)
                break
        return False

    def _stop_hosting(self, hosted: _Hosted) -> None:
        if not hosted.step:
            self._release(hosted)
        elif hosted.task:
            hosted.task.stopping.set()

    def _start(self, work: Callable[[], Outcome]) -> tuple[Task, Future[Outcome]]:
        task, outcome = (
            Task(min(self._cores, key=lambda core: len(core.computing()))),
            Future[Outcome](),
        )

        def run() -> None:
            try:
                with closing(connection):
                    done = work()
                outcome.set_result(done)
            except BaseException as error:
                outcome.set_exception(error)
            self._woken.set()

        task.core.start(task, run)
        return task, outcome

    def _run(self) -> None:
        while not self._stopping:
            self._woken.clear()
            try:
                self.work()
            except Exception as error:
                is_outage = isinstance(error, DatabaseError)
                logger.warning("The tables must wait: %s", error, exc_info=not is_outage)
                connection.close()
                sleep(1)
            self._woken.wait(_HOSTING_SECONDS if self._hosted else _IDLE_SECONDS)
        connection.close()

    def _begin_step(self, pk: int) -> None:
        if not (
            table := Table.objects.select_related("game_version", "ladder__game_version")
            .filter(pk=pk)
            .first()
        ):
            return
        if pk not in self._hosted:
            self._hosted[pk] = _Hosted(Referee(self._seats_of_bots(table)), table)
        hosted = self._hosted[pk]

        def advance() -> Turn | None:
            if (replay := table.replay).is_refereed and not hosted.program:
                with self._bots() as bots:
                    talking = conversation(bots.sandbox, table.conditions.game, replay.record)
                    hosted.program = hosted.running.enter_context(talking)
            hosted.referee.advance(recording := Recording(replay, referee=hosted.program))
            return None if (turn := turn_of(recording))["record"] == table.record else turn

        self._not_before.pop(pk, None)
        hosted.table, (hosted.task, hosted.step) = table, self._start(advance)

    def _finish_step(self, hosted: _Hosted, step: Future[Turn | None]) -> None:
        table, error = hosted.table, step.exception()
        if error is None:
            turn = step.result()
            is_in_step = turn is None or table.store(turn)
            self._failures.pop(table.pk, None)
        elif isinstance(error, GameError):
            with stopping_on_game_error(table):
                raise error
        elif isinstance(error, CapReached):
            table.wait_for_tomorrow(f"This game is kept, and goes on tomorrow. {error}")
        elif isinstance(error, cores.Postponed):
            self._not_before[table.pk] = monotonic() + error.seconds
        elif not isinstance(error, cores.Stopped):
            # Not a bot's fault: all that a bot can do ends in a move or a forfeit.
            logger.warning("The bots of %s could not be run: %r", table, error)
            self._failures[table.pk] = self._failures.get(table.pk, 0) + 1
            pause = _SECONDS_AFTER_A_FAILURE * self._failures[table.pk]
            self._not_before[table.pk] = monotonic() + pause
            if self._failures[table.pk] >= _ATTEMPTS and table.stop(
                "The site could not run the bot, so this game has ended."
            ):
                del self._failures[table.pk], self._not_before[table.pk]
        hosted.step = None
        if error or not is_in_step:  # the bots start again, from what the row says
            self._release(hosted)

    def _release(self, hosted: _Hosted) -> None:
        ended = (
            Table.objects.finished()
            .select_related("game_version")
            .filter(pk=hosted.table.pk)
            .first()
        )
        del self._hosted[hosted.table.pk]

        def dismiss() -> None:
            with suppress(Exception):  # the game is decided, whatever happens now
                if ended:
                    hosted.referee.say_farewell(Recording(ended.replay))
            with hosted.running:
                hosted.referee.close()

        self._start(dismiss)

    @contextmanager
    def _bots(self) -> Iterator[BuiltBots]:
        if not self._sandbox_lock.acquire(timeout=2):
            with cores.waiting():  # whoever has it may need this core
                self._sandbox_lock.acquire()
        try:
            assert self._worker_sandbox.offer is not None
            kind, _ = self._worker_sandbox.offer
            if kind not in self._built_bots:
                self._built_bots[kind] = self._worker_sandbox.open(kind)
            yield self._built_bots[kind]
        finally:
            self._sandbox_lock.release()

    def _seats_of_bots(self, table: Table) -> dict[int, Callable[[], Player]]:
        versions = Version.objects.select_related("bot").in_bulk(filter(None, table.slots))

        def sit_down(number: int) -> Player:
            conditions, version = table.conditions, versions[table.slots[number]]
            with self._bots() as bots:
                contestant = bots.contestant(version, conditions.game)
                tokens = table.ladder.model_tokens
                contestant = paying.with_model(contestant, version, tokens, table, Payer(PLAY))
                return contestant.sit_down(bots.sandbox, conditions)

        return {seat: partial(sit_down, seat) for seat, slot in enumerate(table.slots) if slot}
