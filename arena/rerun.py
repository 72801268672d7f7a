"""Sends a bot the messages that one seat of a recorded game got."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any, NamedTuple

from arena.models.catalog import DEFAULT_TOKENS, Model
from arena.models.line import ModelAccess, reply_message
from arena.models.transcript import Recorded
from arena.players import protocol
from arena.players.bot import Contestant
from arena.players.faults import Forfeited, Missed
from arena.players.logs import Log
from arena.players.player import Conditions, Player
from arena.players.prompted import PromptBot
from arena.replays.replay import Replay
from arena.reports.diagnosis import explain_fault
from arena.reports.report import Report
from hegemon_kit.playthrough import Asking, Clock, Move, move_of
from hegemon_kit.rules import IllegalAction, Json
from hegemon_kit.values import is_same
from sandbox.interface import Sandbox


class Answer(NamedTuple):
    move: int
    action: Any
    ms: float
    recorded: Any
    """None where the replay has no move, as when the seat forfeited instead of answering."""

    @property
    def differs(self) -> bool:
        return self.recorded is not None and not is_same(self.recorded, self.action)


def transcript(replay: Replay, seat: int) -> Iterator[Json]:
    """The seat's messages, from a replay that verifies. One that forfeited gets no `end`."""
    for number, (playthrough, step) in enumerate(replay.walk()):
        if number == 0:
            yield playthrough.greeting(seat)
        if type(step) is Asking and seat in step.seats:
            question = playthrough.question(seat)
            question["view"] = protocol.as_read(question)["view"]  # as it is now
            yield question
        elif step is None and seat not in playthrough.game.forfeited:
            yield playthrough.farewell(seat)


def recorded_access(name: str, replies: Recorded) -> ModelAccess:
    """A model that needs no provider."""
    model = Model(name=name, input_price=0, output_price=0)
    return ModelAccess(model, replies.budget or DEFAULT_TOKENS, source=replies)


def with_replies(messages: Iterable[Json], replies: Recorded) -> Iterator[Json]:
    """All that a bot with a model read. The log does not have the model's name."""
    left = replies.budget
    for message in messages:
        told = {"model": "recorded", "tokens_left": left}
        yield message | told if replies.budget and message["type"] != "end" else message
        for reply in replies.at_move(move_of(message) if "id" in message else message["type"]):
            yield reply_message(reply, left := max(0, left - reply.tokens))


def _recorded(replay: Replay, seat: int, number: int) -> Move | None:
    has_left = any(out.seat == seat and out.move <= number for out in replay.forfeits)
    return None if has_left or number >= len(replay.moves) else replay.moves[number]


def guesses(replay: Replay, seat: int) -> list[str]:
    """What `transcript` has to make up, because the replay does not record it."""
    missing = []
    if replay.players[seat].bot_seed is None:
        missing.append("The replay has no bot_seed, so 0 is sent: random choices may differ.")
    if replay.known_clock is None:
        missing.append("The replay has no clock, so the default one is sent.")
    return missing


class Rerun:
    """What a bot answers to a seat's messages. It holds what was seen even if interrupted.

    The messages stay those of the recorded game, whatever the bot answers.
    """

    def __init__(self, replay: Replay, seat: int, bot: Contestant) -> None:
        self._replay, self._seat, self._bot = replay, seat, bot
        self._walk = replay.walk()
        self.answers: list[Answer] = []
        self.log: Log = []
        self.failure: Report | None = None
        self.move: int | None = None
        """The latest decision that the bot was sent."""

    def run(self, sandbox: Sandbox, messages: Sequence[Json], patience_ms: int) -> None:
        conditions = Conditions(self._replay.source or self._replay.game, Clock(patience_ms, 0))
        player = self._bot.sit_down(sandbox, conditions)
        try:
            with closing(player):
                for message in messages:
                    self._send(player, message)
        except Forfeited as forfeit:
            where, program = (self._seat, len(self._replay.players)), self._bot.program
            self.failure = explain_fault(forfeit.fault, player.log(), program, conditions, where)
        finally:
            self.log = player.log()

    def _refusal(self, action: Any) -> str | None:
        """Only a prompt's model is asked again, where a game that lists no actions refuses one."""
        if not isinstance(self._bot, PromptBot) or self._replay.is_refereed:
            return None
        for playthrough, step in self._walk:
            game = playthrough.game
            is_asked = type(step) is Asking and self._seat in step.seats
            if is_asked and len(playthrough.moves) + game.to_move().index(self._seat) == self.move:
                self._walk = chain([(playthrough, step)], self._walk)
                try:
                    game.accept(self._seat, action)
                except IllegalAction as refusal:
                    return str(refusal)
                break
        return None

    def _send(self, player: Player, message: Json) -> None:
        if message["type"] == "start":
            player.greet(message)
            player.await_ready()
        elif message["type"] == "decide":
            self.move = move = move_of(message)
            try:
                action, ms, _ = player.decide(message)
                while refusal := self._refusal(action):
                    player.refuse(refusal)
                    action, ms, _ = player.decide(message)
            except Missed:  # the game would go on with its default action
                return
            recorded = _recorded(self._replay, self._seat, move)
            self.answers.append(Answer(move, action, ms or 0, recorded and recorded.action))
        else:
            player.say_farewell(message)
