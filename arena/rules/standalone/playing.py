"""One game under such a referee, kept as the replay of any other referee program."""

import math
import re
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import msgspec

from arena.deals import Deal
from arena.players.bot import Contestant
from arena.players.faults import Fault
from arena.players.human import Human
from arena.players.logs import Log, last_lines
from arena.players.player import Conditions
from arena.rules.conversation import Transcript
from arena.text import printable, shorten
from hegemon_kit.refereed import NO_PEOPLE, RefereedGame
from hegemon_kit.rules import GameError
from sandbox.interface import Sandbox

from .exchange import Exchange, RefereeFailed

_AS_FOR_BRUTALTESTER = re.compile(rb"(?m)^((?:-?\d+\r?\n)+)(?:\w+=.*\n)*\Z")


class Outcome(NamedTuple):
    scores: list[float] | None
    """None if the referee could not go on after a bot's fault."""
    faults: dict[int, Fault]
    logs: list[Log]

    def as_transcript(self) -> Transcript:
        """Of a referee that asks only the seats that failed, and then gives the scores."""
        replies: list[object] = [{"scores": self.scores or [0] * len(self.logs)}]
        if self.faults:
            replies.insert(0, {"ask": {str(seat): {"text": ""} for seat in self.faults}})
        lines = map(msgspec.json.encode, replies)
        return Transcript(ask=lambda message: next(lines))


def run_referee(
    sandbox: Sandbox, bots: Sequence[Contestant], conditions: Conditions, deal: Deal
) -> Outcome:
    """Raises GameError if the referee fails, and no bot has caused that."""
    if any(isinstance(bot, Human) for bot in bots):
        raise GameError(NO_PEOPLE)
    arguments, scores = _arguments(conditions, len(bots), deal), None
    with ExitStack() as closing:
        exchange = Exchange(sandbox, bots, conditions, closing)
        try:
            exchange.run(arguments)
            scores = _scores(exchange.printed, len(bots))
            exchange.blame_a_mute_bot()
        except RefereeFailed as failure:
            exchange.blame_a_bot()
            if not exchange.faults:
                raise _report(exchange, str(failure), arguments) from None
        exchange.see_bots_off()
    return Outcome(
        scores, exchange.faults, [seat.streams.log.passages() for seat in exchange.seats]
    )


def _arguments(conditions: Conditions, players: int, deal: Deal) -> list[str]:
    """The switchboard fills in each {botN}, as it alone knows the commands."""
    rules, bots = conditions.rules, [f"{{bot{seat}}}" for seat in range(players)]
    assert issubclass(rules, RefereedGame)
    setup = deal.setup(rules, players, conditions.options)
    values = {
        **rules.defaults,
        **conditions.options,
        **{bot.strip("{}"): bot for bot in bots},
        "bots": " ".join(bots),
        "players": players,
        "seed": int(setup["seed"], 16) % 2**31,
    }

    def filled(found: re.Match[str]) -> str:
        if (value := values.get(found[1])) is None:
            raise GameError(
                f"In game.toml, arguments has {found[0]}. A game of {players} has only "
                f"{', '.join(f'{{{name}}}' for name in values)}."
            )
        return value if isinstance(value, str) else msgspec.json.encode(value).decode()

    words = (bots if word == "{bots}" else [word] for word in rules.arguments or ())
    return [re.sub(r"\{(\w+)\}", filled, word) for group in words for word in group]


def _last_line(printed: bytes) -> str:
    return printed.decode("utf-8-sig", "replace").rstrip().rpartition("\n")[2]


def _scores(printed: bytes, players: int) -> list[float]:
    column = _AS_FOR_BRUTALTESTER.search(printed.rstrip() + b"\n")
    words = column[1].decode().split() if column else []
    try:
        scores = list(map(float, words if len(words) == players else _last_line(printed).split()))
    except ValueError:
        scores = []
    if len(scores) != players or not all(map(math.isfinite, scores)):
        raise RefereeFailed(
            "gave no scores. The last line on its stdout must be a number for each seat, with "
            f"spaces between them, such as: {' '.join(map(str, range(players)))}"
        )
    return scores


def _report(exchange: Exchange, happened: str, arguments: list[str]) -> GameError:
    lines = [f"the referee {happened}.", f"Its arguments: {shorten(' '.join(arguments), 300)}"]
    if printed := exchange.printed.rstrip():
        number = exchange.lines_printed - exchange.printed[len(printed) :].count(b"\n") + 1
        lines.append(
            f"Line {number:,}, the last on its stdout: {shorten(_last_line(printed), 300)}"
        )
    if (seat := exchange.last_sent) is not None:
        sent = shorten(_last_line(seat.sent), 300)
        lines.append(f"Its last line to a bot, in seat {exchange.seats.index(seat)}: {sent}")
    if log := last_lines(exchange.referee.log.passages(), 15):
        lines.append(f"Its log ends:\n{log}")
    return GameError(printable("\n".join(lines)))
