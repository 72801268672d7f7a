"""Many games on one machine, several at a time."""

import multiprocessing
import signal
import sys
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from multiprocessing.connection import Connection, wait
from typing import NamedTuple

from arena.referee import Fixture, GameRecord, play_game
from hegemon_kit.rules import GameError
from sandbox.choice import open_sandbox
from sandbox.interface import Sandbox, SandboxError
from sandbox.options import Options

_SECONDS_TO_CLEAN_UP = 15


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

    def play(self, fixtures: Iterable[Fixture]) -> Generator[Played, None, None]:
        """Yield games as they finish. Closing the generator abandons those under way."""
        waiting = enumerate(fixtures)
        first = list(islice(waiting, self.jobs))
        if len(first) > 1:
            yield from self._play_side_by_side(first, waiting)
            return
        for number, fixture in chain(first, waiting):
            yield Played(number, fixture, play_game(self.sandbox, fixture))

    def _play_side_by_side(
        self, first: list[tuple[int, Fixture]], waiting: Iterator[tuple[int, Fixture]]
    ) -> Iterator[Played]:
        # Processes, not threads: a referee that waits for the GIL charges the wait to its bot.
        context = multiprocessing.get_context("spawn")
        workers = []
        busy: dict[Connection, tuple[int, Fixture]] = {}
        try:
            for task in first:
                ours, theirs = context.Pipe()
                worker = context.Process(
                    target=_referee_games, args=(theirs, self.sandbox.name, self.options)
                )
                worker.start()
                workers.append(worker)
                theirs.close()
                busy[ours] = task
                ours.send(task[1])
            while busy:
                for ready in wait(list(busy)):
                    assert isinstance(ready, Connection)
                    played = Played(*busy.pop(ready), _receive(ready))
                    if (following := next(waiting, None)) is not None:
                        busy[ready] = following
                        ready.send(following[1])
                    else:
                        ready.close()
                    yield played
        finally:
            for worker in workers:
                worker.terminate()
            for worker in workers:
                worker.join(_SECONDS_TO_CLEAN_UP)
                worker.kill()


def _receive(connection: Connection) -> GameRecord:
    try:
        outcome: GameRecord | SandboxError | GameError = connection.recv()
    except (EOFError, ConnectionError):
        raise SandboxError("a referee's process died; try again with --jobs 1") from None
    if isinstance(outcome, SandboxError | GameError):
        raise outcome
    return outcome


def _referee_games(connection: Connection, kind: str, options: Options) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        with open_sandbox(kind, options) as sandbox:
            try:
                while True:
                    connection.send(play_game(sandbox, connection.recv()))
            finally:
                signal.signal(signal.SIGTERM, signal.SIG_IGN)  # let the sandbox close cleanly
    except (SandboxError, GameError) as error:
        connection.send(error)
    except (EOFError, ConnectionError):
        pass  # the parent has no more games, or is gone
