"""A tournament on this machine between a folder's submissions. It can stop and go on later."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from arena import contestants, house
from arena.check import check
from arena.courses.submissions import Collection, SubmittedWork, digest_of
from arena.deals import derive
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.referee import Fixture
from arena.reports.report import Report
from arena.seating import Dealing
from arena.series import LocalSeries
from arena.text import counted
from hegemon_kit.sides import shape_of
from hegemon_kit.values import as_text
from sandbox.interface import Sandbox

from .draw import commitment, new_secret
from .output_folder import REPORT, OutputFolder, SavedStart, UnusableFolder
from .plan import Competitor, Format, Plan
from .standings import pair_means
from .state import TournamentState, estimate_games, in_words

T = TypeVar("T")
_FILLER_ID = 0


class TooFewPassed(Exception):
    """The text says where to look."""


class Screen(Protocol):
    def note(self, text: str, color: str | None = None) -> None: ...

    def track(self, steps: Iterable[T], title: str, total: int, done: int = 0) -> Iterable[T]: ...


@dataclass
class LocalTournament:
    found: Collection
    conditions: Conditions
    settings: dict[str, Any]
    """The flags that shape the result, and so must be the same to go on."""
    output: OutputFolder
    screen: Screen

    def plan(self, submissions: Sequence[SubmittedWork]) -> Plan:
        """Raises InvalidPlan."""
        game, rules, players = self.conditions.game, self.conditions.rules, self.settings["players"]
        shape = shape_of(rules, players, self.conditions.options)
        filler = None
        if len(shape.sides) > 2 and (bot := house.filler(game)):
            name, source = contestants.locate(bot, game)
            filler = Competitor(_FILLER_ID, name, digest_of(source) or "")
        plan = Plan(
            Format(self.settings["format"]),
            tuple(
                Competitor(number, name, digest or "")
                for number, (name, _, digest) in enumerate(submissions, _FILLER_ID + 1)
            ),
            players=players,
            deals=self.settings["deals"],
            rounds=self.settings["rounds"],
            filler=filler,
            clock=self.conditions.clock.to_json(),
            game=rules.name,
            options=self.conditions.options,
            dealing=Dealing.of(rules),
            pairs=self.settings["pairs"],
            **shape._asdict(),
        )
        plan.check_game(rules)
        return plan

    def earlier_start(self) -> SavedStart | None:
        """Raises UnusableFolder if the folder holds some other tournament."""
        if not (start := self.output.read_start()):
            return None
        if flag := self._changed_flag(start):
            raise UnusableFolder(
                f"its tournament began with {flag}, and needs the same to continue"
            )
        if changes := start.sources.items() ^ self._sources().items():
            names = ", ".join(sorted({name for name, _ in changes}))
            raise UnusableFolder(
                f"since its tournament began, these were added, removed or changed: {names}"
            )
        return start

    def begin(self, sandbox: Sandbox) -> SavedStart:
        """Check every bot, and fix the plan and the secret."""
        submissions, failures = self.found.submissions, {}
        for submission in self.screen.track(submissions, "Checking", len(submissions)):
            if failure := self._check(sandbox, submission):
                failures[submission.name] = failure
                self.screen.note(f"{submission.name} is left out: {failure.summary}", "yellow")
        self.output.save_report(failures, self._sources())

        passed = [submission for submission in submissions if submission.name not in failures]
        if len(passed) < 2:
            raise TooFewPassed(
                f"{counted(len(passed), 'bot')} passed the check, and a tournament needs 2. "
                f"See {self.output.folder / REPORT}."
            )
        plan, seed = self.plan(passed), self.settings["seed"]
        estimate_games(plan)
        secret = new_secret() if seed is None else derive(str(seed).encode(), "tournament")
        start = SavedStart(plan, secret, self.settings, self._sources(), failures)
        self.output.save_start(start)
        return start

    def play(
        self, series: LocalSeries, start: SavedStart, load: Callable[[str], Contestant]
    ) -> TournamentState:
        """Play the games that the folder lacks, and write the result."""
        plan, note = start.plan, self.screen.note
        paths = {name: str(path.absolute()) for name, path, _ in self.found.submissions}
        sources = {entry: paths[entry.name] for entry in plan.entries}
        bots = {
            entry.id: replace(load(sources.get(entry, entry.name)), name=entry.name)
            for entry in plan.participants
        }
        games = counted(estimate_games(plan), "game")
        extra = ", and more to break ties" if plan.format == Format.KNOCKOUT else ""
        note(f"{len(plan.entries)} entries, {in_words(plan)}: {games}{extra}.")
        note(f"Commitment: {commitment(start.secret)}")

        state = TournamentState(plan, start.secret, {})
        while state.awaited:
            self._play_awaited(series, state, bots)
        self.output.save_report(start.failures, start.sources)
        self.output.save_result(start, state.standings)
        if plan.pairs:
            self.output.save_pairs(state.standings, pair_means(state))
        return state

    def _play_awaited(
        self, series: LocalSeries, state: TournamentState, bots: dict[int, Contestant]
    ) -> None:
        plan, output, whole = state.plan, self.output, range(state.plan.layout.games)
        missing = [
            (number, game, Fixture([bots[entry] for entry in seats], deal, self.conditions))
            for number, match in state.awaited.items()
            for game, (seats, deal) in enumerate(match.seatings(plan))
            if not output.has_game(plan, number, game)
        ]
        drawn, title = len(state.matches) * len(whole), f"Round {state.round} of {state.rounds}"
        done, total = drawn - len(missing), max(estimate_games(plan), drawn)
        if missing:
            self.screen.note(f"{title}: {done:,} played, {len(missing):,} to play now.")
        with closing(series.play(fixture for *_, fixture in missing)) as finished:
            for played in self.screen.track(finished, title, total, done):
                number, game, _ = missing[played.number]
                output.save_game(plan, number, game, played.record)
        state.add({match: [output.results[match, at] for at in whole] for match in state.awaited})

    def _check(self, sandbox: Sandbox, submission: SubmittedWork) -> Report | None:
        name, path, _ = submission
        if name in self.found.unreadable:
            return Report("bundle", self.found.unreadable[name])
        try:
            bot = replace(contestants.load(sandbox, path, game=self.conditions.game), name=name)
            return check(sandbox, bot, [(self.settings["players"], self.conditions)])
        except contestants.Unplayable as error:
            return error.report

    def _sources(self) -> dict[str, str | None]:
        return {name: digest for name, _, digest in self.found.submissions}

    def _changed_flag(self, start: SavedStart) -> str:
        """As it was at the start."""
        game, options = start.plan.game, start.plan.options
        if (game, options) != (self.conditions.rules.name, self.conditions.options):
            flags = "".join(f" --option {key}={as_text(value)}" for key, value in options.items())
            return f"--game {game}{flags or ' and no --option'}"
        for name, value in start.settings.items():
            if self.settings.get(name) != value:
                flag = "--" + name.replace("_", "-")
                return (
                    f"no {flag}"
                    if value is None or value is False
                    else f"{flag} {value}".removesuffix(" True")
                )
        return ""
