"""Plays a search's trials against the bot's old values, and keeps each one that is finished."""

import fcntl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path
from statistics import fmean
from typing import TextIO

import msgspec

from arena.bundles.parameters import with_values
from arena.deals import derive
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.referee import Fixture
from arena.reports.scoreboard import Scoreboard
from arena.results import MatchResult, evidence
from arena.series import LocalSeries, Played
from hegemon_kit.rules import Json
from hegemon_kit.sides import Shape

from .search import Search, Trial

_MOST_TRIALS = 200  # for one run, as fitting a surface takes the cube of their number
_TRIALS_ON_ONE_DEAL = 8


def matches_in_a_trial(games: int, games_a_match: int) -> int:
    return max(2, games // (_MOST_TRIALS * games_a_match))


def seed_for(seed: int, purpose: str) -> int:
    """Deals of different purposes have nothing in common."""
    return int.from_bytes(derive(str(seed).encode(), purpose)[:5])


class _Line(msgspec.Struct):
    seed: int
    values: Json
    result: float
    games: int


class Journal:
    """A line for each finished trial."""

    def __init__(self, file: TextIO, seed: int) -> None:
        """An earlier run's seed takes the place of this one."""
        self._file, self.lines = file, list[_Line]()
        file.seek(0)
        for text in file:
            with suppress(msgspec.DecodeError):  # a power cut may tear a line
                self.lines.append(msgspec.json.decode(text, type=_Line))
        self.seed = self.lines[0].seed if self.lines else seed

    @property
    def games(self) -> int:
        return sum(line.games for line in self.lines)

    def add(self, trial: Trial, games: int) -> None:
        self.lines.append(line := _Line(self.seed, *trial, games))
        print(f"\n{msgspec.json.encode(line).decode()}", end="", file=self._file, flush=True)


@contextmanager
def open_journal(path: Path, seed: int) -> Iterator[Journal]:
    """Raises OSError: BlockingIOError if another run has it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+", encoding="utf-8", errors="replace") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield Journal(file, seed)


class AlwaysForfeits(Exception):
    """Every game of the first trial ended so, and the old values had their part in it."""

    def __init__(self, board: Scoreboard) -> None:
        self.board = board


@dataclass
class _UnderWay:
    values: Json
    board: Scoreboard
    size: int
    games: int = 0
    """Those of its `size` that no earlier trial has played."""
    matches: list[MatchResult] = field(default_factory=list)


@dataclass
class _Game:
    place: int
    """In each of its trials."""
    trials: list[_UnderWay] = field(default_factory=list)
    played: Played | None = None


class Tuning:
    """Several trials in a row share their deals. With one side, they share the old bot's games."""

    def __init__(
        self,
        search: Search,
        journal: Journal,
        old: Contestant,
        conditions: Conditions,
        shape: Shape,
    ) -> None:
        self.search, self.journal = search, journal
        self.forfeits = 0
        self.first_forfeit: Scoreboard | None = None
        self._old, self._conditions, self._shape = old, conditions, shape
        self._slots = max(len(shape.sides), 2)
        self._games: dict[int, _Game] = {}
        """Those under way, by their numbers in the series."""
        for line in journal.lines:
            search.add(Trial(line.values, line.result))

    def board_for(self, values: Json, name: str) -> Scoreboard:
        new = replace(self._old, name=name, parameters=self._old.parameters | values)
        return Scoreboard([new, *[self._old] * (self._slots - 1)], self._conditions, self._shape)

    def play(self, series: LocalSeries, games: int) -> Iterator[Played]:
        """Until the journal has nearly that many."""
        with closing(series.play(self._fixtures(games))) as finished:
            for played in finished:
                game = self._games.pop(played.number)
                game.played = played._replace(number=game.place)
                self._hand_out(game)
                yield played

    def _fixtures(self, games: int) -> Iterator[Fixture]:
        size = matches_in_a_trial(games, self._slots) * self._slots
        room, numbers, shared = games - self.journal.games, count(), dict[int, _Game]()
        for serial in count(len(self.journal.lines)):
            if room < size:
                return
            values = self.search.propose()
            board = self.board_for(values, with_values(self._old.name, values))
            trial, (group, turn) = (
                _UnderWay(values, board, size),
                divmod(serial, _TRIALS_ON_ONE_DEAL),
            )
            shared = shared if turn else {}
            fixtures = board.fixtures(seed_for(self.journal.seed, f"trials {group}"))
            trial.games = size - len(shared)
            room -= trial.games
            for place, fixture in enumerate(islice(fixtures, size)):
                if game := shared.get(place):
                    game.trials.append(trial)
                    self._hand_out(game)
                    continue
                self._games[next(numbers)] = game = _Game(place, [trial])
                if all(bot is self._old for bot in fixture.seats):
                    shared[place] = game
                yield fixture

    def _hand_out(self, game: _Game) -> None:
        while game.played and game.trials:
            trial = game.trials.pop(0)
            if match := trial.board.add(game.played):
                trial.matches.append(match)
            if trial.board.games == trial.size:
                self._finish(trial)

    def _finish(self, trial: _UnderWay) -> None:
        board, shape = trial.board, self._shape
        games = [game for match in trial.matches for game in match.games]
        if (
            not self.journal.lines
            and all(any(game.forfeits) for game in games)
            and board.forfeits[1]
        ):
            raise AlwaysForfeits(board)
        result = fmean(fmean(figures) for figures, _ in evidence(trial.matches, board.scoring))
        sign = -1 if shape.lower_is_better and shape.ranked_by == "score" else 1
        self.journal.add(finished := Trial(trial.values, sign * result), trial.games)
        self.search.add(finished)
        if own := board.forfeits[0].total():
            self.forfeits, self.first_forfeit = self.forfeits + own, self.first_forfeit or board
