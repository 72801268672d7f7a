"""Looks for faults in a game by playing it at random, and measures those games."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from math import sqrt
from statistics import fmean, pvariance
from typing import NamedTuple

from arena.house import house_bots
from arena.rules import watchdog
from arena.rules.program import SILENCE, built_referee
from hegemon_kit.games import find_game
from hegemon_kit.refereed import starts_its_bots
from hegemon_kit.rules import GameError, Json
from hegemon_kit.sides import Shape
from sandbox.interface import Sandbox

from .inspections import INSPECTIONS, REPEATABLE, Inspection
from .other_process import same_in_other_processes
from .referee_trial import REFEREE_INSPECTIONS, RefereeTrial, trial_bot
from .trial import Case, Trial

SECONDS = 4.0
MIN_GAMES, MAX_GAMES = 8, 1000


class GameFlaw(NamedTuple):
    case: Case
    place: str
    text: str

    @property
    def identity(self) -> str:
        """The same wherever it is met: the game's line that failed, or else the opening words."""
        lines = re.findall(r'File ".*", line \d+', self.text)
        return lines[-1] if lines else re.split(r"[\d(\[{'\"]", self.text)[0]


@dataclass
class SizeFigures:
    """Of the games at one table size."""

    players: int
    bot: str | None = None
    """What played them, if not random moves."""
    lengths: list[int] = field(default_factory=list)
    shape: Shape = field(init=False)
    values: list[list[float]] = field(default_factory=list)
    """For each game and side: the share of the other sides that it beat, or else its score."""
    endings: Counter[str] = field(default_factory=Counter)
    message_bytes: list[int] = field(default_factory=list)
    picture_bytes: list[int] = field(default_factory=list)

    def add(self, trial: Trial) -> None:
        self.lengths.append(len(trial.moves))
        self.shape = shape = trial.shape
        ranks, scores = trial.result.ranks, trial.result.details.get("scores", ())
        by_wins = [shape.value(ranks, scores, seats[0]) for seats in shape.sides]
        self.values.append(by_wins if shape.ranked_by == "wins" else shape.side_scores(scores))
        self.endings[str(trial.result.reason)] += 1
        self.message_bytes += trial.message_bytes
        self.picture_bytes += trial.picture_bytes

    def side_score(self, side: int) -> tuple[float, float]:
        """The mean, and the half-width of its 95% interval."""
        scores = [values[side] for values in self.values]
        # Two more wins and losses keep the interval honest when there are few games.
        padded = [*scores, 0, 0, 1, 1] if self.shape.ranked_by == "wins" else scores
        return fmean(scores), 1.96 * sqrt(pvariance(padded) / len(padded))


def check_house_bots(game: str) -> None:
    rules, found = find_game(game), house_bots(game)
    for name in filter(None, (*rules.house_bots, rules.anchor)):
        if name not in found:
            raise GameError(
                f"`house_bots` or `anchor` names {name!r}, but bots/ has no such bot. "
                f"The house bots are: {', '.join(found) or 'none'}."
            )


def check_game(
    game: str,
    options: Json,
    sizes: Sequence[int],
    seed: int,
    games: int | None = None,
    sandbox: Sandbox | None = None,
) -> Iterator[SizeFigures | GameFlaw]:
    """Each different fault, and the figures of each size that has none.

    A check of one game with a fault's seed finds it again. Without `games`, it takes about
    `SECONDS`, or longer for a slow game. Half of that goes to games that are inspected, and the
    rest to many more that are only played. A referee program needs the `sandbox`.
    """
    share = SECONDS / len(sizes)
    failed: set[Inspection] = set()
    told: set[str] = set()
    rules, bot = find_game(game), None
    new_trial: Callable[[Case, watchdog.GameCode], Trial] = Trial
    if sandbox:
        built_referee(sandbox, game)  # here, so that its time is no game's
        bot = trial_bot(sandbox, game)
        new_trial = partial(RefereeTrial, sandbox=sandbox, bot=bot)
    usual = REFEREE_INSPECTIONS if sandbox else INSPECTIONS
    if starts_its_bots(rules):  # It shows us nothing but the scores.
        usual = {}
    can_play = bool(bot) or rules.has_random_bot
    games = games if can_play else 1
    with watchdog.watching(rules.name) as code:
        for players in sizes:
            figures = SizeFigures(players, bot.name if bot else None)
            started, is_sound = time.monotonic(), True
            for number in range(games) if games else count():
                used = 0 if games or not number else time.monotonic() - started
                enough = MAX_GAMES if used <= share else MIN_GAMES if is_sound else 1
                if not games and number >= enough:
                    break
                trial = new_trial(Case(game, options, players, seed + number), code)
                inspections = dict(usual) if used < share / 2 else {}
                if number == 0 and players == sizes[-1] and not sandbox:
                    inspections[same_in_other_processes] = REPEATABLE
                for fault in _faults_in(trial, inspections, failed):
                    is_sound = False
                    if fault.identity not in told:
                        told.add(fault.identity)
                        yield fault
                    if watchdog.HANG in fault.text or SILENCE in fault.text:
                        return  # or every further game could take as long
                if number == 0:  # its new processes are slow to start, and do not count
                    started = time.monotonic()
                if is_sound and can_play:
                    figures.add(trial)
            if is_sound:
                yield figures


def _faults_in(
    trial: Trial, inspections: dict[Inspection, Set[Inspection]], failed: set[Inspection]
) -> Iterator[GameFlaw]:
    """`failed` has the inspections that found a fault, in this game or an earlier one."""
    try:
        trial.play(to_follow=bool(inspections))
    except GameError as error:
        yield GameFlaw(trial.case, trial.place, str(error))
        return
    for inspect, relied_on in inspections.items():
        try:
            if failed.isdisjoint(relied_on):
                inspect(trial)
        except GameError as error:
            failed.add(inspect)
            yield GameFlaw(trial.case, trial.place, str(error))
