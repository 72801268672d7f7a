"""Many games on one machine: a process for each core, and more games while those wait."""

import math
import multiprocessing
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple

from arena import cores
from arena.cores import Item, Outcome
from arena.models.catalog import OPEN_CALLS
from arena.players.human import Human
from arena.referee import Fixture, GameRecord, play_game
from hegemon_kit.rules import GameError
from sandbox.choice import open_sandbox
from sandbox.interface import Sandbox, SandboxError
from sandbox.options import Options

_SECONDS_TO_CLEAN_UP = 15
_SECONDS_TO_STOP = 2

Numbered = tuple[int, Fixture]


class Played(NamedTuple):
    number: int
    """The fixture's place in the series, from 0."""
    fixture: Fixture
    record: GameRecord


@dataclass(frozen=True)
class LocalSeries:
    sandbox: Sandbox
    options: Options
    jobs: int = 1
    """How many games compute at a time."""
    calls: int = OPEN_CALLS
    """How many waits, such as a model's calls, are open at a time."""

    def play(self, fixtures: Iterable[Fixture]) -> Generator[Played, None, None]:
        """Yield games as they finish. Closing the generator abandons those under way."""
        rest = enumerate(fixtures)
        first = list(islice(rest, max(2, self.jobs)))
        waiting = chain(first, rest)
        if len(first) < 2 or any(isinstance(seat, Human) for seat in first[0][1].seats):
            for number, fixture in waiting:
                yield Played(number, fixture, play_game(self.sandbox, fixture))
        elif self.jobs == 1:
            yield from self.each(partial(_play, self.sandbox), waiting)
        else:
            yield from self._play_side_by_side(waiting, min(self.jobs, len(first)))

    def each(
        self, work: Callable[[Item], Outcome], items: Iterable[Item]
    ) -> Generator[Outcome, None, None]:
        """On one core, and in the order in which they end."""
        return _on_one_core(self._core, work, iter(items), self.calls)

    @cached_property
    def _core(self) -> cores.Core:
        calls = threading.Semaphore(self.calls)
        return cores.Core(lambda: calls)

    def _play_side_by_side(self, waiting: Iterator[Numbered], processes: int) -> Iterator[Played]:
        # Processes, not threads: a referee that waits for the GIL charges the wait to its bot.
        context = multiprocessing.get_context("spawn")
        calls, own_calls = context.Semaphore(self.calls), math.ceil(self.calls / processes)
        workers, connections, under_way = [], list[Connection](), dict[int, Fixture]()
        try:
            for _ in range(processes):
                ours, theirs = context.Pipe()
                terms = theirs, self.sandbox.name, self.options, calls, own_calls
                workers.append(worker := context.Process(target=_referee_games, args=terms))
                worker.start()
                theirs.close()
                connections.append(ours)
            following = next(waiting, None)
            while following or under_way:
                for ready in wait(connections):
                    assert isinstance(ready, Connection)
                    if finished := _receive(ready):
                        number, record = finished
                        yield Played(number, under_way.pop(number), record)
                        continue
                    ready.send(following)
                    if following:
                        under_way.update([following])
                        following = next(waiting, None)
        finally:
            for worker in workers:
                worker.terminate()
            for worker in workers:
                worker.join(_SECONDS_TO_CLEAN_UP)
                worker.kill()


def _play(sandbox: Sandbox, numbered: Numbered) -> Played:
    return Played(*numbered, play_game(sandbox, numbered[1]))


def _on_one_core(
    core: cores.Core, work: Callable[[Item], Outcome], waiting: Iterator[Item], calls: int
) -> Generator[Outcome, None, None]:
    """A game begins whenever all the others wait, until there is one more than calls."""
    outcomes, under_way, has_more = deque[Outcome | BaseException](), 0, True

    def play(item: Item) -> None:
        try:
            outcomes.append(work(item))
        except BaseException as error:
            outcomes.append(error)

    def has_room() -> bool:
        if not has_more or under_way > calls or core.computing():
            return False
        return not (under_way and cores.is_memory_short())

    cores.allow_many_files()
    try:
        while has_more or under_way:
            core.wait_for(lambda: outcomes or has_room())
            if outcomes:
                if isinstance(outcome := outcomes.popleft(), BaseException):
                    raise outcome
                under_way -= 1
                yield outcome
            elif (following := next(waiting, None)) is None:
                has_more = False
            else:
                under_way += 1
                core.start(cores.Task(core), partial(play, following))
    finally:
        core.stop(_SECONDS_TO_STOP)


def _receive(connection: Connection) -> tuple[int, GameRecord] | None:
    """A finished game and its number, or None from a process that has room for another."""
    try:
        outcome: tuple[int, GameRecord] | SandboxError | GameError | None = connection.recv()
    except (EOFError, ConnectionError):
        raise SandboxError("a referee's process died; try again with --jobs 1") from None
    if isinstance(outcome, SandboxError | GameError):
        raise outcome
    return outcome


def _referee_games(
    connection: Connection,
    kind: str,
    options: Options,
    calls: AbstractContextManager[Any],
    own_calls: int,
) -> None:
    def ask_for_a_game() -> Numbered | None:
        connection.send(None)
        following: Numbered | None = connection.recv()
        return following

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with open_sandbox(kind, options) as sandbox:
            core, waiting = cores.Core(lambda: calls), iter(ask_for_a_game, None)
            with closing(
                _on_one_core(core, partial(_play, sandbox), waiting, own_calls)
            ) as finished:
                try:
                    for number, _, record in finished:
                        connection.send((number, record))
                    connection.recv()  # Its end would look like a death.
                finally:
                    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # let the sandbox close cleanly
    except (SandboxError, GameError) as error:
        connection.send(error)
    except (EOFError, ConnectionError):
        pass  # the parent is gone
