"""Looks for faults in a game by playing it at random, and measures those games."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from math import inf, sqrt
from statistics import fmean, pvariance
from typing import NamedTuple

from arena.games import find_game, watchdog
from arena.games.lines import SILENCE
from arena.games.stand_in import SandboxedGame
from arena.house import house_bots
from arena.text import counted
from hegemon_kit.refereed import starts_its_bots
from hegemon_kit.rules import GameError, Json
from hegemon_kit.sides import Shape, shape_of
from sandbox.interface import Sandbox

from . import inspections as inside
from .folder_trial import FolderTrial, replay, same_in_other_processes, story
from .referee_trial import REFEREE_INSPECTIONS, RefereeTrial, trial_bot
from .trial import Case, OutOfTime, Trial

SECONDS = 4.0
MOST_SECONDS = 15.0
MIN_GAMES, MAX_GAMES = 8, 1000

Inspection = Callable[[Trial], None]
REPEATABLE: Set[Inspection] = {inside.same_game_twice, inside.views, replay}
_WITH_COPIES = {*REPEATABLE, inside.copies}
# Each with those whose faults it would mistake for its own, and so name the wrong cause.
INSPECTIONS: dict[Inspection, Set[Inspection]] = {
    inside.same_game_twice: set(),
    inside.views: {inside.same_game_twice},
    replay: {inside.same_game_twice, inside.views},
    inside.copies: REPEATABLE,
    inside.forfeits: _WITH_COPIES,
    inside.default_actions: _WITH_COPIES,
    inside.junk_actions: _WITH_COPIES,
    inside.pictures: REPEATABLE,
    inside.words_and_habits: REPEATABLE,
    story: {*REPEATABLE, inside.words_and_habits},
    inside.copies_for_bots: _WITH_COPIES,
    inside.hidden_chance: REPEATABLE,
}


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
    no_time_for: list[str] = field(default_factory=list)

    def add(self, trial: Trial) -> None:
        self.lengths.append(len(trial.moves))
        self.shape = shape = shape_of(trial.rules, self.players, trial.case.options)
        assert trial.result
        ranks, scores = trial.result.ranks, trial.result.details.get("scores", ())
        by_wins = [shape.value(ranks, scores, seats[0]) for seats in shape.sides]
        self.values.append(by_wins if shape.ranked_by == "wins" else shape.side_scores(scores))
        self.endings[str(trial.result.reason)] += 1
        self.message_bytes += trial.message_bytes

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
    progress: Callable[[str], object] = len,
) -> Iterator[SizeFigures | GameFlaw]:
    """Each different fault, and the figures of each size that has none.

    A check of one game with a fault's seed finds it again. Without `games`, it takes about
    `SECONDS`, or up to `MOST_SECONDS` for a slow game. A referee program needs the `sandbox`.
    """
    rules, bot = find_game(game), None
    new_trial: Callable[..., Trial] = Trial
    usual: dict[Inspection, Set[Inspection]] = INSPECTIONS
    if issubclass(rules, SandboxedGame):
        new_trial = partial(FolderTrial, process=rules.process)
    elif sandbox:
        bot = trial_bot(sandbox, game)
        new_trial = partial(RefereeTrial, sandbox=sandbox, bot=bot)
        usual = {} if starts_its_bots(rules) else REFEREE_INSPECTIONS  # which shows only scores
    can_play = bool(bot) or rules.has_random_bot
    end = inf if games else time.monotonic() + MOST_SECONDS
    failed: set[Inspection] = set()
    told: set[str] = set()
    code = watchdog.GameCode(rules.name)
    with watchdog.watching(code) if new_trial is Trial else nullcontext():
        for place, players in enumerate(sizes):
            figures, is_sound = SizeFigures(players, bot.name if bot else None), True
            own_end = time.monotonic() + (end - time.monotonic()) / (len(sizes) - place)
            size = _SizeCheck(figures, own_end, SECONDS / len(sizes), failed, progress)
            size.can_cut_games = not sandbox
            for number in range(games or 1) if games or not can_play else count():
                if not games and size.has_had_enough(number, is_sound):
                    break
                inspections = dict(usual) if games or size.has_time_to_inspect(number) else {}
                if number == 0 and players == sizes[-1] and issubclass(rules, SandboxedGame):
                    inspections[same_in_other_processes] = REPEATABLE
                trial = new_trial(rules, Case(game, options, players, seed + number), code)
                for fault in size.faults_in(trial, number, inspections):
                    is_sound = False
                    if fault.identity not in told:
                        told.add(fault.identity)
                        yield fault
                    if watchdog.HANG in fault.text or SILENCE in fault.text:
                        return  # or every further game could take as long
                if is_sound and can_play and trial.result:
                    figures.add(trial)
            if is_sound:
                yield figures


@dataclass
class _SizeCheck:
    """Shares out the time for one table size.

    Half goes to games that are inspected, and the rest to more that are only played. Of a game
    that is too long for that, the start is inspected, and another is played as far as it gets.
    """

    figures: SizeFigures
    end: float
    usual_seconds: float
    failed: set[Inspection]
    """Those that found a fault, in this game or an earlier one."""
    progress: Callable[[str], object]
    can_cut_games: bool = True
    _counted_from: float = field(default_factory=time.monotonic)
    _is_slow: bool = False

    def has_had_enough(self, number: int, is_sound: bool) -> bool:
        if number and time.monotonic() > self.end:
            return True
        is_early = time.monotonic() - self._counted_from <= self.usual_seconds
        return number >= (MAX_GAMES if is_early else MIN_GAMES if is_sound else 1)

    def has_time_to_inspect(self, number: int) -> bool:
        is_early = time.monotonic() - self._counted_from < self.usual_seconds / 2
        return not number or (is_early and not self._is_slow)

    def faults_in(
        self, trial: Trial, number: int, inspections: dict[Inspection, Set[Inspection]]
    ) -> Iterator[GameFlaw]:
        title = f"{counted(self.figures.players, 'player')}, game {number + 1}"
        self.progress(title)
        now, is_cut = time.monotonic(), bool(inspections) and self.can_cut_games
        trial.deadline = now + (self.end - now) / (2 * len(inspections) if is_cut else 1)
        halfway = now + (self.end - now) * (0.6 if is_cut else 1)
        try:
            with suppress(OutOfTime):
                trial.play(to_follow=bool(inspections))
        except GameError as error:
            yield GameFlaw(trial.case, trial.place, str(error))
            return
        late = []
        for done, (inspection, relied_on) in enumerate(inspections.items()):
            if trial.rounds and self.failed.isdisjoint(relied_on):
                self.progress(f"{title}: {(name := inspection.__name__.replace('_', ' '))}")
                now = time.monotonic()
                trial.deadline = now + (halfway - now) / min(len(inspections) - done, 4)
                try:
                    trial.mind_the_time()
                    trial.inspect(inspection)
                except OutOfTime:
                    late.append(name)
                except GameError as error:
                    self.failed.add(inspection)
                    yield GameFlaw(trial.case, trial.place, str(error))
        self.figures.picture_bytes += trial.picture_bytes
        self._note(trial, number, is_cut, late)

    def _note(self, trial: Trial, number: int, is_cut: bool, late: list[str]) -> None:
        self._is_slow |= bool(late) or not trial.result
        missed, moves = self.figures.no_time_for, counted(len(trial.moves), "move")
        if number == 0:  # its new processes are slow to start, and do not count
            self._counted_from = time.monotonic()
            missed += [f"inspecting more than the first {moves}"] * (is_cut and not trial.result)
            missed += [f"finishing these inspections: {', '.join(late)}"] * bool(late)
        if not (trial.result or is_cut or self.figures.lengths):
            missed.append(f"a whole game (it was stopped {trial.place})")
