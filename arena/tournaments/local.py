"""A tournament on this machine between a folder's submissions. It can stop and go on later."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol, TypeVar

from arena import contestants, house
from arena.check import check
from arena.courses.submissions import NAMED, Collection, SubmittedWork, digest_of
from arena.deals import derive
from arena.models import catalog
from arena.models.accounts import Account, Usage, in_dollars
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

from .benchmark import elo_ratings
from .draw import commitment, new_secret
from .output_folder import REPORT, OutputFolder, SavedStart, UnusableFolder
from .plan import Competitor, Format, Plan
from .standings import pair_means
from .state import TournamentState, estimate_games, in_words

T = TypeVar("T")
_FILLER_ID = 0
_AS_FILLER = " (filler)"  # where that house bot is also an entry


class TooFewPassed(Exception):
    """The text says where to look."""


class Screen(Protocol):
    def note(self, text: str, color: str | None = None) -> None: ...

    def track(self, steps: Iterable[T], title: str, total: int, done: int = 0) -> Iterable[T]: ...


def named_entry(name: str, game: str) -> SubmittedWork:
    """A house bot, a bare model, or one bot, perhaps with other values. Raises Unplayable."""
    if not contestants.is_bare_model(name):
        shown, source = contestants.locate(name, game)
        contestants.parameters_of(name, game)  # so that a wrong value is told before any check
        return SubmittedWork(shown, Path(name), digest_of(source))
    model = contestants.local_access(name.removeprefix(catalog.PREFIX)).model
    return SubmittedWork(name, Path(), model.fingerprint)


@dataclass
class LocalTournament:
    found: Collection
    conditions: Conditions
    settings: dict[str, Any]
    """The flags that shape the result, and so must be the same to go on."""
    output: OutputFolder
    screen: Screen
    _in_checks: dict[str, Usage] = field(default_factory=dict)

    def plan(self, submissions: Sequence[SubmittedWork]) -> Plan:
        """Raises InvalidPlan."""
        game, rules, players = self.conditions.game, self.conditions.rules, self.settings["players"]
        shape = shape_of(rules, players, self.conditions.options)
        filler = None
        if len(shape.sides) > 2 and (bot := house.filler(game)):
            name, source = contestants.locate(bot, game)
            name += _AS_FILLER * any(name == each.name for each in submissions)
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
            openings=self.conditions.openings,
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

    def begin(self, series: LocalSeries) -> SavedStart:
        """Check every bot, and fix the plan and the secret."""
        submissions, failures = self.found.submissions, {}
        checks = series.each(lambda one: (one.name, self._check(series.sandbox, one)), submissions)
        with closing(checks):
            for name, failure in self.screen.track(checks, "Checking", len(submissions)):
                if failure:
                    failures[name] = failure
                    self.screen.note(f"{name} is left out: {failure.summary}", "yellow")
        failures = {name: failures[name] for name, _, _ in submissions if name in failures}
        self.output.save_report(failures, self._sources())

        passed = [submission for submission in submissions if submission.name not in failures]
        if len(passed) < 2:
            raise TooFewPassed(
                f"{counted(len(passed), 'bot')} passed the check, and a tournament needs 2. "
                f"See {self.output.folder / REPORT}."
            )
        plan, seed = self.plan(passed), self.settings["seed"]
        self._tell_cost(plan, estimate_games(plan))
        secret = new_secret() if seed is None else derive(str(seed).encode(), "tournament")
        start = SavedStart(plan, secret, self.settings, self._sources(), failures)
        self.output.save_start(start)
        return start

    def play(
        self, series: LocalSeries, start: SavedStart, load: Callable[[str], Contestant]
    ) -> TournamentState:
        """Play the games that the folder lacks, and write the result."""
        plan, note = start.plan, self.screen.note
        sources = {each.name: _source(each) for each in self.found.submissions}
        if plan.filler:
            sources[plan.filler.name] = plan.filler.name.removesuffix(_AS_FILLER)
        bots = {
            entry.id: replace(load(sources[entry.name]), name=entry.name)
            for entry in plan.participants
        }
        games = counted(estimate_games(plan), "game")
        games += f" (openings: {plan.openings})" * bool(plan.openings)
        extra = ", and more to break ties" if plan.format == Format.KNOCKOUT else ""
        note(f"{len(plan.entries)} entries, {in_words(plan)}: {games}{extra}.")
        note(f"Commitment: {commitment(start.secret)}")

        state = TournamentState(plan, start.secret, {})
        while state.awaited:
            self._play_awaited(series, state, bots)
        self.output.save_report(start.failures, start.sources)
        self.output.ratings = elo_ratings(state, self.output.results, self.conditions.rules.anchor)
        self.output.save_result(start, state.standings)
        if plan.pairs:
            self.output.save_pairs(state.standings, pair_means(state))
        return state

    def _play_awaited(
        self, series: LocalSeries, state: TournamentState, bots: dict[int, Contestant]
    ) -> None:
        plan, output, whole = state.plan, self.output, range(state.plan.layout.games)

        def seated(entries: list[int], account: Account) -> list[Contestant]:
            return [bots[entry].paid_by(account) for entry in entries]

        missing = [
            (
                number,
                game,
                Fixture(seated(seats, output.account(f"{number}-{game}")), deal, self.conditions),
            )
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
        name, game = submission.name, self.conditions.game
        if name in self.found.unreadable:
            return Report("bundle", self.found.unreadable[name])
        try:
            bot = replace(contestants.load(sandbox, _source(submission), game), name=name)
        except contestants.Unplayable as error:
            return error.report
        bot = bot.paid_by(self.output.account(f"check-{hashlib.sha256(name.encode()).hexdigest()}"))
        tables, usage = [(self.settings["players"], self.conditions)], list[Usage]()
        failure = check(sandbox, bot, tables, note_usage=usage.append)
        if usage:
            self._in_checks[name] = Usage.total(usage)
        # A weak model belongs at the foot of a benchmark. Its check only measures its cost.
        return None if name.startswith(NAMED) else failure

    def _tell_cost(self, plan: Plan, games: int) -> None:
        usage = [own for entry in plan.entries if (own := self._in_checks.get(entry.name))]
        if usage:
            each = games * plan.layout.slots / max(len(plan.entries), plan.layout.slots)
            tokens = each * sum(own.tokens_a_game for own in usage)
            dollars = each * sum(own.dollars_a_game for own in usage)
            cost = f"and cost about {in_dollars(dollars)}"
            self.screen.note(
                f"Going by the checks, models will use about {tokens:,.0f} tokens, "
                f"{cost if dollars else 'which have no price here'}. Ctrl-C stops."
            )

    def _sources(self) -> dict[str, str | None]:
        return {name: digest for name, _, digest in self.found.submissions}

    def _changed_flag(self, start: SavedStart) -> str:
        """As it was at the start."""
        game, options = start.plan.game, start.plan.options
        if (game, options) != (self.conditions.rules.name, self.conditions.options):
            flags = "".join(f" --option {key}={as_text(value)}" for key, value in options.items())
            return f"--game {game}{flags or ' and no --option'}"
        if (openings := start.plan.openings) != self.conditions.openings:
            return f"--openings {'and ' + str(openings) if openings.book else openings.moves}"
        for name, value in start.settings.items():
            if self.settings.get(name) != value:
                flag = "--" + name.replace("_", "-")
                return (
                    f"no {flag}"
                    if value is None or value is False
                    else f"{flag} {value}".removesuffix(" True")
                )
        return ""


def _source(entry: SubmittedWork) -> str:
    return entry.name if entry.name.startswith(NAMED) else str(entry.path.absolute())
