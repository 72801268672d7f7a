"""Many games on one core. Each has a thread, and only the one that holds the core computes.

A player calls `waiting` or `rest`, and the referee calls `share`. In a thread that is no core's
task, these just wait, or do nothing.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from itertools import count
from math import inf
from queue import SimpleQueue
from typing import Any, TypeVar

SLOW_SECONDS = 1.5
"""A bot is slow if it takes longer than this in a game."""

# A task that has held its core for so long is slow too. But a busy machine makes any task long,
# and is no reason to send an urgent one to the back.
_LONG_SECONDS, _LONG_SECONDS_IF_URGENT = 5, 30
_STINT_SECONDS = 0.05
_SHARE_OF_MEMORY_TO_LEAVE = 0.15
_MAX_OPEN_FILES = 8192

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Stopped(BaseException):
    """Nobody wants this game any more. Like Ctrl-C, it passes `except Exception`."""


class Postponed(BaseException):
    """The wait is too long to keep sandboxes for. The game is begun again after it."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class _Here(threading.local):
    task: "Task | None" = None
    crew: "Crew | None" = None
    is_waiting = has_place = False


_here = _Here()
_numbers = count()


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def is_memory_short() -> bool:
    """If so, no more games should be left waiting, as their bots keep their memory."""
    import psutil  # Most commands never need it.

    memory = psutil.virtual_memory()
    return bool(memory.available < _SHARE_OF_MEMORY_TO_LEAVE * memory.total)


def allow_many_files() -> int:
    """Each running bot takes five, and the usual limit is 1,024. Returns the new limit."""
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = max(allowed, _MAX_OPEN_FILES if most < 0 else min(most, _MAX_OPEN_FILES))
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    return allowed


@contextmanager
def waiting() -> Iterator[None]:
    """Wrap a wait that needs no core, such as a model's call. Other games go on meanwhile.

    Pause the bot and stop its clock first: it may take a while to get the core back. Keep the
    database out of the block, and open no transaction round it. A local command limits how many
    blocks are open at once. A game that is stopped raises Stopped here, but only before a wait,
    so that a reply that was paid for can be stored.
    """
    if _here.is_waiting:
        yield
        return
    raise_if_stopped()
    task, place = _here.task, _here.crew or _here.task
    if place:
        place.step_aside()
    _here.is_waiting = True
    try:
        with task.core.around_waits() if task else nullcontext():
            raise_if_stopped()
            yield
    finally:
        _here.is_waiting = False
        if place:
            place.step_in()


def rest(seconds: float) -> None:
    """Sleep without a core. On a site, a long rest raises Postponed, and frees the sandboxes."""
    task = _here.task
    if task and seconds > task.core.longest_rest:
        raise Postponed(seconds)
    with waiting():
        (task.stopping if task else threading.Event()).wait(seconds)
    raise_if_stopped()


def raise_if_stopped() -> None:
    if (task := _here.task) and task.stopping.is_set():
        raise Stopped


def make_room_if(is_asleep: Callable[[], bool]) -> None:
    """In a round with more seats than cores, a bot that sleeps lets the next one begin."""
    if (crew := _here.crew) and _here.has_place and crew.is_crowded and is_asleep():
        crew.give_up_place()


def note_thinking(seconds_in_game: float) -> None:
    """A bot's own time so far."""
    if seconds_in_game > SLOW_SECONDS and (task := _here.task):
        task.has_slow_bot = True


def share(pause: Callable[[], object] = lambda: None) -> None:
    """Between two moves. If it is another task's turn, call `pause` and wait for the next one."""
    if task := _here.task:
        if not _here.crew and task.core.is_owed_to_another():
            pause()
            task.core.take(task)
        if task.stopping.is_set():
            raise Stopped


class Task:
    """Something that needs a core. Inside `with`, this thread holds it, except while it waits."""

    def __init__(self, core: "Core", lane: str = "", urgency: int = 0, weight: float = 1) -> None:
        self.core, self.lane, self.urgency, self.weight = core, lane, urgency, weight
        self.number, self.seconds = next(_numbers), 0.0
        self.has_waited = self.has_slow_bot = False
        self.stopping = threading.Event()
        self.turn = threading.Semaphore(0)

    @property
    def is_slow(self) -> bool:
        most = _LONG_SECONDS_IF_URGENT if self.urgency else _LONG_SECONDS
        return self.has_slow_bot or self.seconds > most

    @property
    def is_new(self) -> bool:
        return not (self.has_waited or self.is_slow)

    def __enter__(self) -> None:
        self.core.take(self)
        _here.task = self

    def __exit__(self, *_: object) -> None:
        _here.task = None
        self.core.leave()

    def step_aside(self) -> None:
        self.has_waited = True
        self.core.leave()

    def step_in(self) -> None:
        self.core.take(self)


class Core:
    """Goes to urgent tasks while they are new, and else to the lane that has had the least of it.

    A task is new until it waits, or proves slow. All new tasks count as one lane. Within a lane,
    the oldest goes first, so that overload does not leave them all half done.
    """

    def __init__(
        self,
        around_waits: Callable[[], AbstractContextManager[Any]] = nullcontext,
        longest_rest: float = inf,
    ) -> None:
        self.around_waits, self.longest_rest = around_waits, longest_rest
        self.tasks: set[Task] = set()
        """Those that were started, and have not ended."""
        self.weight_of_new = 1.0
        self._changed = threading.Condition()
        self._holder: Task | None = None
        self._ready: list[Task] = []
        self._used: dict[str | None, float] = {}
        self._level = 0.0  # what the lanes that are served have had; an idle one saves up nothing
        self._charged = self._next_look = 0.0
        self._work = SimpleQueue[tuple[Task, Callable[[], object]]]()
        self._threads = 0

    def start(self, task: Task, work: Callable[[], object]) -> None:
        """Do the work in another thread, when it gets the core. It must raise nothing."""
        with self._changed:
            self.tasks.add(task)
            self._line_up(task)
            # A thread never ends, as a sandbox may die with the thread that started it.
            if self._threads < len(self.tasks):
                self._threads += 1
                threading.Thread(target=self._serve, name="game", daemon=True).start()
        self._work.put((task, work))

    def computing(self) -> list[Task]:
        """The tasks that hold the core, or want it."""
        with self._changed:
            return [task for task in (self._holder, *self._ready) if task in self.tasks]

    def wait_for(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """It is looked at whenever a task ends, begins to wait, or is no longer new."""
        with self._changed:
            return bool(self._changed.wait_for(condition, seconds))

    def stop(self, seconds: float) -> None:
        """Tell every task to stop, and give those that are not in a wait this long to do so."""
        with self._changed:
            for task in self.tasks:
                task.stopping.set()
            self._changed.wait_for(lambda: not self.computing(), seconds)

    def is_owed_to_another(self) -> bool:
        if time.monotonic() < self._next_look:
            return False
        with self._changed:
            self._charge()
            assert self._holder
            return any(self._rank(task) < self._rank(self._holder) for task in self._ready)

    def take(self, task: Task) -> None:
        """Its holder, too, may line up again."""
        with self._changed:
            self._line_up(task)
        try:
            task.turn.acquire()
        except BaseException:  # a signal, in the main thread
            with self._changed:
                if self._holder is task:
                    self.leave()
                else:
                    self._ready.remove(task)
            raise

    def leave(self) -> None:
        with self._changed:
            self._pass_on()
            self._changed.notify_all()

    def _serve(self) -> None:
        while True:
            task, work = self._work.get()
            task.turn.acquire()
            _here.task = task
            try:
                work()
            finally:
                with self._changed:
                    self.tasks.remove(task)
                    self.leave()
            del work  # and all that it refers to

    def _line_up(self, task: Task) -> None:
        self._ready.append(task)
        if self._holder in (None, task):
            self._pass_on()
        else:
            self._next_look = 0.0

    def _pass_on(self) -> None:
        self._charge()
        self._holder = task = min(self._ready, key=self._rank, default=None)
        if task:
            self._ready.remove(task)
            self._used = {lane: used for lane, used in self._used.items() if used > self._level}
            task.turn.release()

    def _charge(self) -> None:
        now = time.monotonic()
        if task := self._holder:
            seconds, (urgency, used, *_) = now - self._charged, self._rank(task)
            if not urgency:
                lane, weight = (
                    (None, self.weight_of_new) if task.is_new else (task.lane, task.weight)
                )
                self._used[lane] = used + seconds / weight
                self._level = min(self._rank(each)[1] for each in (task, *self._ready))
            task.seconds += seconds
            if task.is_slow:
                self._changed.notify_all()
        self._charged, self._next_look = now, now + _STINT_SECONDS

    def _rank(self, task: Task) -> tuple[float, float, bool, int]:
        used = self._used.get(None if task.is_new else task.lane, self._level)
        urgency = inf if task.stopping.is_set() else task.urgency * task.is_new
        return -urgency, max(used, self._level), task.is_slow, task.number


class Crew:
    """The threads of a round in which several seats move at once.

    As many compute as the machine has cores. The game keeps its core unless all of them wait.
    """

    def __init__(self) -> None:
        # Queues alone, as futures and semaphores would cost more than a quick bot's whole move.
        self._work = SimpleQueue[Callable[[], None] | None]()
        self._places = SimpleQueue[None]()
        self._size = available_cores()
        for _ in range(self._size):
            self._places.put(None)
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()
        self._task: Task | None = None
        self._busy = self._waiting = 0

    @property
    def is_crowded(self) -> bool:
        return self._busy > self._size

    def map(self, work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
        self._task, self._busy = _here.task, len(items)
        done = SimpleQueue[tuple[int, Any, BaseException | None]]()

        def do(place: int) -> None:
            try:
                done.put((place, self._do(work, items[place]), None))
            except BaseException as error:
                done.put((place, None, error))

        while len(self._threads) < len(items):
            self._threads.append(threading.Thread(target=self._serve, name="seat", daemon=True))
            self._threads[-1].start()
        for place in range(len(items)):
            self._work.put(partial(do, place))
        outcomes = sorted(done.get() for _ in items)  # An error must not go on without the core.
        for _, _, error in outcomes:
            if error:
                raise error
        return [outcome for _, outcome, _ in outcomes]

    def close(self) -> None:
        for _ in self._threads:
            self._work.put(None)
        for thread in self._threads:
            thread.join()

    def _serve(self) -> None:
        while work := self._work.get():
            work()

    def step_aside(self) -> None:
        self._stop_computing(waits=True)

    def step_in(self) -> None:
        with self._lock:
            if not self._busy and self._task:
                self._task.step_in()
            self._busy, self._waiting = self._busy + 1, self._waiting - 1
        self._take_place()

    def _do(self, work: Callable[[Item], Outcome], item: Item) -> Outcome:
        _here.task, _here.crew = self._task, self
        self._take_place()
        try:
            return work(item)
        finally:
            self._stop_computing(waits=False)

    def _take_place(self) -> None:
        self._places.get()
        _here.has_place = True

    def give_up_place(self) -> None:
        if _here.has_place:
            _here.has_place = False
            self._places.put(None)

    def _stop_computing(self, *, waits: bool) -> None:
        self.give_up_place()
        with self._lock:
            self._busy, self._waiting = self._busy - 1, self._waiting + waits
            if not self._busy and self._waiting and self._task:
                self._task.step_aside()
