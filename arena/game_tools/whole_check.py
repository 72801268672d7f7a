"""All of `hegemon game check`, as the text that its reader gets: the rules, and then the bots."""

import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from arena import contestants, house, starters
from arena.check import check as check_contestant
from arena.games import find_game
from arena.players.player import Conditions
from arena.reports.report import Report
from arena.rules.program import built_referee
from arena.text import counted
from hegemon_kit.games import is_name
from hegemon_kit.playthrough import Clock
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rules import Json
from sandbox.interface import Sandbox

from .check import SizeFigures, check_game, check_house_bots
from .folder_trial import files_not_public
from .trial import Case, OutOfTime

_SECONDS = 22  # of the 30 that are promised, as a step that has begun is finished
_LEAST_SECONDS_FOR_BOTS = 2


@dataclass
class WholeCheck:
    game: str
    options: Json
    sizes: Sequence[int]
    open_sandbox: Callable[[], Sandbox]
    seed: int = 1
    games: int | None = None
    """If it is set, the check takes all the time that it needs."""
    written_options: Sequence[str] = ()
    progress: Callable[[str], object] = len
    faults: int = 0

    def lines(self) -> Iterator[str]:
        """Raises GameError if the game's declarations are at fault."""
        game, options, sizes, seed = self.game, self.options, self.sizes, self.seed
        is_refereed = issubclass(find_game(game), RefereedGame)
        sandbox = self.open_sandbox() if is_refereed else None
        if sandbox:
            built_referee(sandbox, game)  # first, as builds do not count
        started = time.monotonic()
        for found in check_game(game, options, sizes, seed, self.games, sandbox, self.progress):
            if isinstance(found, SizeFigures):
                yield _described(found)
            else:
                where = f"with {counted(found.case.players, 'player')}, {found.place}"
                yield self._fault(where, found.text, found.case.players, found.case.seed)
        case = Case(game, options, sizes[0], seed)
        missing = "" if self.faults or is_refereed else files_not_public(case)
        if not self.faults and not is_name(game):  # bots cannot be judged by broken rules
            left = max(_LEAST_SECONDS_FOR_BOTS, _SECONDS - (time.monotonic() - started))
            yield from self._bots(inf if self.games else left)
        if missing:
            yield f"Authors who download this game cannot play it at home. {missing}"
        check_house_bots(game)
        again = "One can hide another, so check again after a fix."
        yield (
            f"Found {counted(self.faults, 'fault')}. {again}" if self.faults else "No fault found."
        )

    def _fault(self, where: str, text: object, players: int, seed: int) -> str:
        self.faults += 1
        words = [self.game, "--players", str(players), "--seed", str(seed), "--games", "1"]
        words += [word for option in self.written_options for word in ("--option", option)]
        return (
            f"A fault {where}.\n\n{text}\n\nSee it again: hegemon game check {shlex.join(words)}\n"
        )

    def _bots(self, seconds: float) -> Iterator[str]:
        """A site checks neither its house bots, against which it grades, nor its starters."""
        bots: dict[str, str | Path] = {
            house.PREFIX + name: house.PREFIX + name
            for name, bot in house.house_bots(self.game).items()
            if bot.source.is_relative_to(self.game)
        }
        with TemporaryDirectory(prefix="hegemon-") as folder:
            for language in starters.own_starters(self.game):
                bots[f"starters/{language}"] = Path(folder, language)
                starters.write_starter(language, Path(folder, language), self.game)
            for name, bot in bots.items():
                self.progress(f"The upload check of {name}")
                try:
                    failure = self._failure_of(bot, seconds / len(bots))
                except OutOfTime:
                    yield f"No time to finish the upload check of {name}. It had no fault so far."
                    continue
                if failure:
                    players = failure.players or self.sizes[0]
                    yield self._fault(f"in {name}", failure, players, self.seed)
                else:
                    yield f"{name} passed the upload check."

    def _failure_of(self, source: str | Path, seconds: float) -> Report | None:
        sandbox = self.open_sandbox()
        try:
            bot = contestants.load(sandbox, source, game=self.game)
        except contestants.Unplayable as error:
            if error.report.reason == "build" and sandbox.name == "local":
                error.report.cure += " If a library is missing, `hegemon doctor` names it."
            return error.report
        deadline = time.monotonic() + seconds

        def mind_the_time(_: float) -> None:
            if time.monotonic() > deadline:
                raise OutOfTime

        clock = Clock(*find_game(self.game).default_clock(self.options))
        tables = [(size, Conditions(self.game, clock, options=self.options)) for size in self.sizes]
        return check_contestant(sandbox, replace(bot, on_move=mind_the_time), tables)


def _described(figures: SizeFigures) -> str:
    games, lengths = len(figures.lengths), figures.lengths
    missed = "".join(f"  No time for {what}.\n" for what in figures.no_time_for)
    if missed:
        missed += "  With --games 1, it takes all the time that it needs.\n"
    if not games and missed:
        return f"{counted(figures.players, 'player')}\n{missed}"
    if not games:
        return (
            f"{counted(figures.players, 'player')}: the referee starts and takes faults. "
            "For whole games, put a bot in bots/.\n"
        )
    shape = figures.shape
    scores = [
        f"{mean:.0%} ±{margin * 100:.0f}"
        if shape.ranked_by == "wins"
        else f"{mean:,.2f} ±{margin:,.2f}"
        for mean, margin in map(figures.side_score, range(len(shape.sides)))
    ]
    whose = "Score" if len(scores) == 1 else "Side scores" if shape.has_teams else "Seat scores"
    endings = figures.endings.most_common(6)
    rows = {
        "Moves": f"{fmean(lengths):,.0f} on average, from {min(lengths):,} to {max(lengths):,}",
        "Endings": ", ".join(f"{reason} {count / games:.0%}" for reason, count in endings),
        "Messages": _sizes(figures.message_bytes),
        "Pictures": _sizes(figures.picture_bytes),
        whose: ", ".join(scores),
    }
    lines = [f"  {title:12} {text}\n" for title, text in rows.items()]
    played = (
        f"{counted(games, 'game')} of {figures.bot}"
        if figures.bot
        else counted(games, "random game")
    )
    return f"{counted(figures.players, 'player')}, {played}\n{''.join(lines)}{missed}"


def _sizes(sizes: list[int]) -> str:
    return f"{fmean(sizes):,.0f} bytes on average, at most {max(sizes):,}" if sizes else "none"
