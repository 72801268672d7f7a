"""A trial of a game whose rules are a referee program, and what is inspected in it."""

from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from math import inf
from random import Random
from typing import Any

from arena import contestants, house, starters
from arena.bundles.bundle import BundleLimits
from arena.deals import Deal
from arena.games import find_game
from arena.players.bot import Contestant
from arena.players.player import Conditions
from arena.referee import Fixture, play_game
from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay
from arena.replays.recording import Recording
from arena.rules.program import built_referee, conversation
from hegemon_kit.playthrough import Asking, Clock
from hegemon_kit.refereed import starts_its_bots
from hegemon_kit.rounds import MAX_MOVES, MOVE_LIMIT
from hegemon_kit.rules import GameError
from sandbox.interface import Sandbox

from .inspections import check_svg
from .trial import Round, Trial, to_json

_JUNK_LINES = ("", "x", "-1", "99999999999999999999 0")
_JUNK_ACTIONS: tuple[Any, ...] = (None, "x", -1, [{}])


def trial_bot(sandbox: Sandbox, game: str) -> Contestant | None:
    """What plays its trials, if random moves cannot: a house bot, or else a starter."""
    if find_game(game).has_random_bot:
        return None
    try:
        if name := house.weakest(game):
            return contestants.load(sandbox, name, game)
        for language in starters.own_starters(game):
            packed, name = BytesIO(starters.starter_zip(language, game)), f"starters/{language}"
            return contestants.load_archive(sandbox, name, packed, BundleLimits(), game)
    except contestants.Unplayable:
        pass  # the check of the game's bots tells why
    return None


def require_referee(sandbox: Sandbox, conditions: Conditions) -> None:
    """Raises GameError unless it builds, and asks its first question at each table size."""
    if starts_its_bots(conditions.rules):  # It can do nothing without them.
        built_referee(sandbox, conditions.game)
        return
    for players in conditions.rules.table_sizes:
        with _started(sandbox, conditions, players, Deal.fresh()):
            pass


@dataclass(kw_only=True)
class RefereeTrial(Trial):
    sandbox: Sandbox
    bot: Contestant | None

    @property
    def conditions(self) -> Conditions:
        game, options, *_ = self.case
        return Conditions(game, Clock(*find_game(game).default_clock(options)), options=options)

    def play(self, to_follow: bool = True, most_rounds: float = inf) -> None:
        deal = Deal.from_seed(self.case.seed, 0)
        if self.bot:
            self.place = f"in a game of {self.bot.name} against itself"
            bot = replace(self.bot, on_move=lambda seconds: self.mind_the_time())
            fixture = Fixture([bot] * self.case.players, deal, self.conditions)
            self.replay = play_game(self.sandbox, fixture).replay
        elif starts_its_bots(self.conditions.rules):
            raise GameError(
                "the referee builds, but it starts its bots itself, so it cannot be tried without "
                "one. Put a bot in the folder bots/."
            )
        else:
            with self.taken_up() as recording:
                self._play_at_random(recording)
                self.replay = recording.replay
        if self.replay.result["reason"] == MOVE_LIMIT and len(self.replay.moves) >= MAX_MOVES:
            raise GameError(
                f'the referee gave no "scores" in {MAX_MOVES:,} moves. If play may go on for ever, '
                "set a lower `max_moves`, and the game ends there."
            )
        for playthrough, step in self.replay.walk():
            for seat in step.seats if type(step) is Asking else ():
                question = playthrough.question(seat)
                sent = question["view"]["text"] if playthrough.game.speaks_text else question
                self.message_bytes.append(len(to_json(sent, "a message")))
        assert playthrough.game.result
        self.rounds, self.result = [Round("", list(self.replay.moves))], playthrough.game.result

    @contextmanager
    def taken_up(self, seat: int | None = None) -> Iterator[Recording]:
        """The game again with a new referee: at its start, or where the seat first chooses."""
        deal = Deal.from_seed(self.case.seed, 0)
        with _started(self.sandbox, self.conditions, self.case.players, deal) as recording:
            for move in () if seat is None else self.moves:
                is_choice = move.seat == seat and recording.game.legal_for(seat) != ("",)
                if is_choice or move.seat not in recording.waiting():
                    break
                recording.answer(move.seat, move.action)
            yield recording

    def _play_at_random(self, recording: Recording) -> None:
        """With no random bot, it only sends faults."""
        game, random = recording.game, Random(self.case.seed)
        while game.has_random_bot and game.result is None:
            self.place, seat = f"at move {len(recording.moves)}", recording.waiting()[0]
            self.mind_the_time()
            if (action := game.example(seat, random)) is None and game.legal_for(seat) is None:
                raise GameError(
                    f'what the referee asks of seat {seat} has no "legal" and no "example", so '
                    "house:random cannot play. Give one, or set random_bot = false in game.toml."
                )
            refusal = recording.answer(seat, action)
            if refusal := refusal or next(iter(game.forfeits_by_referee.values()), None):
                raise GameError(f"the referee offered {action!r:.200}, but refused it: {refusal}")
        if game.result is None:
            self.place = "when every bot fails"
            _play_out(self, recording)


def same_game_twice(trial: RefereeTrial) -> None:
    trial.place = "when it was played a second time"
    try:
        load_replay(dump_replay(trial.replay), trial.case.game).confirm(trial.sandbox)
    except InvalidReplay as error:
        raise GameError(str(error)) from None


def pictures(trial: RefereeTrial) -> None:
    seen: set[object] = {None}
    for move, game in enumerate(trial.replay.positions()):
        trial.place = f"at move {move}"
        trial.mind_the_time()
        for picture in {game.picture(seat) for seat in (None, *range(game.players))} - seen:
            seen.add(picture)
            trial.picture_bytes.append(len(str(picture)))
            check_svg(str(picture), 'the referee\'s "picture"', "")


def forfeits(trial: RefereeTrial) -> None:
    for seat in range(trial.case.players):
        trial.place = f"after the bot in seat {seat} fails"
        with trial.taken_up(seat) as recording:
            recording.put_out({seat: "timeout"})
            _play_out(trial, recording)


def junk_answers(trial: RefereeTrial) -> None:
    """A bot that could crash the referee would have a way out of every lost game."""
    is_text = trial.conditions.rules.speaks_text
    for number, junk in enumerate(_JUNK_LINES if is_text else _JUNK_ACTIONS):
        with trial.taken_up(seat := number % trial.case.players) as recording:
            if seat in recording.waiting() and recording.game.legal_for(seat) is None:
                ask = recording.game.view(seat)
                lines = [junk, ask["until"]] if "until" in ask else [junk] * ask.get("lines", 1)
                answer = "\n".join([*lines, ""]) if is_text else junk
                trial.place = f"when a bot answers {to_json(answer, 'junk').decode():.100}"
                recording.answer(seat, answer)
                _play_out(trial, recording)


REFEREE_INSPECTIONS: dict[Callable[[Any], None], Set[Any]] = {
    same_game_twice: set(),
    pictures: set(),
    forfeits: {same_game_twice},
    junk_answers: {same_game_twice, forfeits},
}


@contextmanager
def _started(
    sandbox: Sandbox, conditions: Conditions, players: int, deal: Deal
) -> Iterator[Recording]:
    with conversation(sandbox, conditions.game) as referee:
        names = [f"seat {seat}" for seat in range(players)]
        yield Recording.new(names, conditions, deal, referee)


def _play_out(trial: Trial, recording: Recording) -> None:
    """A seat that is offered no action fails."""
    random = Random(trial.case.seed)
    while recording.game.result is None:
        trial.mind_the_time()
        seat = recording.waiting()[0]
        action = recording.game.example(seat, random)
        if action is None or recording.answer(seat, action) is not None:
            recording.put_out({seat: "crash"})
