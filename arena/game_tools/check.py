"""Looks for faults in a game by playing it at random, and measures those games."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import sqrt
from statistics import fmean, pvariance

from arena.house import house_bots
from arena.play.watchdog import watching
from engine.game import GameError, Json, score
from engine.games import find_game

from .inspections import INSPECTIONS
from .other_process import same_in_other_processes
from .trial import Case, Trial

SECONDS = 4.0
MIN_GAMES, MAX_GAMES = 8, 1000


class FaultFound(Exception):
    def __init__(self, trial: Trial, error: GameError) -> None:
        super().__init__(str(error))
        self.case, self.place = trial.case, trial.place


@dataclass
class Figures:
    """Of the games at one table size."""

    players: int
    lengths: list[int] = field(default_factory=list)
    ranks: list[tuple[int, ...]] = field(default_factory=list)
    endings: Counter[str] = field(default_factory=Counter)
    message_bytes: list[int] = field(default_factory=list)
    picture_bytes: list[int] = field(default_factory=list)

    def add(self, trial: Trial) -> None:
        self.lengths.append(len(trial.moves))
        self.ranks.append(trial.result.ranks)
        self.endings[str(trial.result.reason)] += 1
        self.message_bytes += trial.message_bytes
        self.picture_bytes += trial.picture_bytes

    def seat_score(self, seat: int) -> tuple[float, float]:
        """The mean, and the half-width of its 95% interval."""
        scores = [score(ranks, seat) for ranks in self.ranks]
        # Two more wins and losses keep the interval honest when there are few games.
        padded = [*scores, 0.0, 0.0, 1.0, 1.0]
        return fmean(scores), 1.96 * sqrt(pvariance(padded) / len(padded))


def check_house_bots(game: str) -> None:
    rules, found = find_game(game), house_bots(game)
    for name in (*rules.house_bots, rules.anchor):
        if name not in found:
            raise GameError(
                f"`house_bots` or `anchor` names {name!r}, but bots/ has no such bot. "
                f"The house bots are: {', '.join(found)}."
            )


def check_game(
    game: str, options: Json, sizes: Sequence[int], seed: int, games: int | None = None
) -> Iterator[Figures]:
    """Raises FaultFound at the first fault. A check of one game with its seed finds it again.

    Without `games`, it takes about `SECONDS`, or longer for a slow game. Half of that goes to games
    that are inspected, and the rest to many more that are only played.
    """
    share = SECONDS / len(sizes)
    with watching(find_game(game).name) as code:
        for players in sizes:
            figures, started = Figures(players), time.monotonic()
            for number in range(games) if games else count():
                used = 0 if games or not number else time.monotonic() - started
                if not games and number >= (MIN_GAMES if used > share else MAX_GAMES):
                    break
                trial = Trial(Case(game, options, players, seed + number), code)
                is_inspected = used < share / 2
                try:
                    trial.play(to_follow=is_inspected)
                    for inspect in INSPECTIONS if is_inspected else ():
                        inspect(trial)
                    if number == 0 and players == sizes[-1]:
                        paused = time.monotonic()
                        same_in_other_processes(trial)
                        started += time.monotonic() - paused
                except GameError as error:
                    raise FaultFound(trial, error) from error
                figures.add(trial)
            yield figures
