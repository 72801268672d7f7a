"""The folder in which a tournament on one machine keeps its games, and leaves its result."""

import fcntl
import os
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import IO, Any, SupportsFloat

import msgspec

from arena.models.accounts import Account, FolderAccount, Usage, add_game
from arena.players.logs import as_text
from arena.ratings.table import FittedRating
from arena.referee import GameRecord
from arena.replays.files import dump_replay, read_replay
from arena.replays.format import InvalidReplay
from arena.replays.replay import Replay
from arena.reports.report import Report
from arena.results import GameResult
from arena.spreadsheets import csv_file
from arena.text import counted

from .archive import STANDINGS, replay_path, write_archive
from .plan import Plan
from .standings import Standing

ARCHIVE = "archive.zip"
PAIRS = "pairs.csv"
REPORT = "report.txt"
_BENCHMARK = ("elo", "elo_low", "elo_high", *Usage().to_json())
_START = "start.json"
_PAID_CALLS = ".paid-calls"


class UnusableFolder(Exception):
    """The text names the cause and the fix."""


class SavedStart(msgspec.Struct, frozen=True):
    """All that resuming needs, beside the replays."""

    plan: Plan
    secret: bytes
    settings: dict[str, Any]
    sources: dict[str, str | None]
    """Every submission's hash, by its name."""
    failures: dict[str, Report]


class OutputFolder:
    def __init__(self, folder: Path, game: str | None = None) -> None:
        """`game` is the folder of the rules, unless they are bundled."""
        self.folder = folder
        self._game = game
        self.results: dict[tuple[int, int], GameResult] = {}
        """By the numbers of the match and of its game."""
        self.usage: dict[str, Usage] = {}
        self.ratings: Mapping[str, FittedRating] = {}
        """These two are by name, for the entries that have any."""
        self._forfeits: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._first_forfeit: dict[str, tuple[int, int]] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UnusableFolder("another tournament is running there") from None
            yield
        finally:
            os.close(descriptor)

    def read_start(self) -> SavedStart | None:
        if not (self.folder / _START).exists():
            for name in (STANDINGS, ARCHIVE, "replays", "logs"):
                if (self.folder / name).exists():
                    raise UnusableFolder(f"it holds {name} from something else")
            return None
        try:
            return msgspec.json.decode((self.folder / _START).read_bytes(), type=SavedStart)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise UnusableFolder(f"its {_START} is damaged ({error})") from None

    def save_start(self, start: SavedStart) -> None:
        with self._writing(_START) as file:
            os.fchmod(file.fileno(), 0o600)  # it holds the secret
            file.write(msgspec.json.format(msgspec.json.encode(start)))
            file.flush()
            os.fsync(file.fileno())  # a lost replay can be played again, but this cannot

    def account(self, game: str) -> Account:
        """It keeps a model's replies until the tournament is over."""
        return FolderAccount(self.folder / _PAID_CALLS / game)

    def has_game(self, plan: Plan, number: int, game: int) -> bool:
        """Whether this or an earlier run finished it. A power cut may leave a replay unreadable."""
        if (number, game) not in self.results:
            with suppress(InvalidReplay):
                replay = read_replay(self.folder / replay_path(number, game), self._game)
                *_, end = replay.positions()
                self._count(plan, number, game, replay, end.has_used_chance())
                self._count_usage(replay, self._saved_usage(number, game))
        return (number, game) in self.results

    def save_game(self, plan: Plan, number: int, game: int, record: GameRecord) -> None:
        name = replay_path(number, game)
        for seat, log in enumerate(record.logs):
            if log:
                with self._writing(f"logs/{Path(name).stem}.seat{seat}.log") as file:
                    file.write(as_text(log).encode())
        if record.usage:
            with self._writing(_usage_path(number, game)) as file:
                file.write(msgspec.json.encode(record.usage))
        with self._writing(name) as file:
            file.write(dump_replay(record.replay))
        self._count(plan, number, game, record.replay, record.used_chance)
        self._count_usage(record.replay, record.usage)

    def save_result(self, start: SavedStart, standings: Sequence[Standing]) -> None:
        def stored(number: int) -> list[bytes]:
            names = (replay_path(number, game) for game in range(start.plan.layout.games))
            return [(self.folder / name).read_bytes() for name in names]

        with self._writing(ARCHIVE) as file:
            numbers = sorted({number for number, _ in self.results})
            matches = ((number, stored(number)) for number in numbers)
            write_archive(file, start.plan, start.secret, [], matches)
        header = ("rank", "name", "score", "low", "high", "close_to_ranks", "games", "forfeits")
        width = len(header) + any(row.mean is not None for row in standings)
        rows: list[list[object]] = [[*header, "mean"], *map(self._cells, standings)]
        more = [self._benchmark_cells(row.entry.name) for row in standings]
        titles = [title for title in _BENCHMARK if any(title in cells for cells in more)]
        added: list[Sequence[object]] = [
            titles,
            *([cells.get(title) for title in titles] for cells in more),
        ]
        with self._writing(STANDINGS) as file:
            file.write(csv_file([*row[:width], *end] for row, end in zip(rows, added, strict=True)))
        shutil.rmtree(self.folder / _PAID_CALLS, ignore_errors=True)

    def save_pairs(
        self, standings: Sequence[Standing], means: Mapping[tuple[int, int], float]
    ) -> None:
        entries = [row.entry for row in standings]
        rows = [
            [one.name, *(_rounded(means[one.id, other.id]) for other in entries)] for one in entries
        ]
        with self._writing(PAIRS) as file:
            file.write(csv_file([["name", *(entry.name for entry in entries)], *rows]))

    def save_report(
        self, failures: Mapping[str, Report], sources: Mapping[str, str | None]
    ) -> None:
        parts = [f"{counted(len(failures), 'submission')} did not run."]
        parts += [
            f"== {name} ({report.reason}) ==\n\n{report}" for name, report in failures.items()
        ]
        if self._forfeits:
            parts.append("== Passed the check, but forfeited games ==")
        for name, reasons in sorted(self._forfeits.items()):
            counts = ", ".join(f"{reason}: {games}" for reason, games in sorted(reasons.items()))
            parts.append(f"{name} ({counts}), first in {replay_path(*self._first_forfeit[name])}")
        by_hash = defaultdict(list)
        for name, digest in sources.items():
            by_hash[digest].append(name)
        if copies := [
            ", ".join(names) for digest, names in by_hash.items() if digest and names[1:]
        ]:
            parts += ["== Identical source ==", *copies]
        with self._writing(REPORT) as file:
            file.write(("\n\n".join(parts) + "\n").encode())

    def forfeits(self, name: str) -> int:
        return self._forfeits.get(name, Counter()).total()

    def _cells(self, row: Standing) -> list[object]:
        name, figures = row.entry.name, map(_rounded, (row.score, *(row.interval or (None, None))))
        record = row.close_in_words, row.games, self.forfeits(name), _rounded(row.mean)
        return [row.rank, name, *figures, *record]

    def _benchmark_cells(self, name: str) -> dict[str, object]:
        cells: dict[str, object] = {}
        if rating := self.ratings.get(name):
            cells.update(zip(_BENCHMARK, map(round, rating[:3]), strict=False))
        if usage := self.usage.get(name):
            cells.update({title: Decimal(str(own)) for title, own in usage.to_json().items()})
        return cells

    def _saved_usage(self, number: int, game: int) -> dict[int, Usage]:
        with suppress(FileNotFoundError, ValueError):
            content = (self.folder / _usage_path(number, game)).read_bytes()
            return msgspec.json.decode(content, type=dict[int, Usage])
        return {}

    def _count_usage(self, replay: Replay, by_seat: Mapping[int, Usage]) -> None:
        add_game(self.usage, [player.name for player in replay.players], by_seat)

    def _count(self, plan: Plan, number: int, game: int, replay: Replay, used_chance: bool) -> None:
        key = number, game
        self.results[key] = GameResult.from_replay(game, replay, used_chance, plan.layout)
        names = {replay.players[out.seat].name: out.reason for out in reversed(replay.forfeits)}
        for name, reason in names.items():
            self._forfeits[name][reason] += 1
            self._first_forfeit[name] = min(self._first_forfeit.get(name, key), key)

    @contextmanager
    def _writing(self, name: str) -> Iterator[IO[bytes]]:
        """Renamed into place, so that a crash leaves no half of a file."""
        path, unfinished = self.folder / name, self.folder / ".unfinished"
        path.parent.mkdir(exist_ok=True)
        try:
            with unfinished.open("wb") as file:
                yield file
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)


def _usage_path(number: int, game: int) -> str:
    return f"logs/{Path(replay_path(number, game)).stem}.usage.json"


def _rounded(figure: SupportsFloat | None) -> Decimal | None:
    """Not text, which would get an apostrophe before its minus."""
    return None if figure is None else Decimal(f"{float(figure):z.4f}")
