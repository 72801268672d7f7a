"""How often two bots make the same choice in positions where other bots choose otherwise."""

import json
import zlib
from collections.abc import Sequence
from contextlib import closing, suppress
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import contestants, cores, house
from arena.bundles.bundle import BundleLimits
from arena.deals import Deal
from arena.players.bot import Contestant
from arena.players.faults import Forfeited
from arena.players.player import Conditions
from arena.players.prompted import PromptBot
from arena.referee import Fixture, play_game
from arena.rerun import transcript
from arena.starters import offered, starter_zip
from hegemon_kit.rules import Json
from sandbox.interface import Sandbox

from .pairs import least_for_handout

POSITIONS = 120
_MAX_GAMES = 20
_MAX_POSITIONS_A_GAME = 40
# As if from so many positions in which nobody else agreed. With less, no pair is a whole match.
_LEAST_EVIDENCE = 12
_SAME_AS_PLAIN = 0.95
_NO_ANSWER = -1

Answers = list[int]
"""For each position, a number that stands for the action."""


class Quiz:
    """The same positions for every bot: one seat's messages from games of the weakest house bot.

    A game with no house bot gives none, and its bots are compared by their code alone.
    """

    def __init__(self, sandbox: Sandbox, conditions: Conditions, players: int, seed: int) -> None:
        self._sandbox, self._conditions = sandbox, conditions
        self._games: list[list[Json]] = []
        self.positions: list[Json] = []
        if (weakest := house.weakest(conditions.game)) is None:
            return
        table = [contestants.load(sandbox, weakest, game=conditions.game)] * players
        while len(self.positions) < POSITIONS and (number := len(self._games)) < _MAX_GAMES:
            record = play_game(sandbox, Fixture(table, Deal.from_seed(seed, number), conditions))
            messages, first = [], len(self.positions)
            for message in transcript(record.replay, number % players):
                if message["type"] == "end" or len(self.positions) - first >= _MAX_POSITIONS_A_GAME:
                    break
                messages.append(message)
                self.positions += [message] * _is_choice(message)
            self._games.append(messages)

    def ask(self, bot: Contestant, bot_seed: int) -> Answers:
        """Give each bot a seed of its own, or two that only roll dice would agree."""
        if isinstance(bot, PromptBot):  # Its moves are its model's, and would cost money.
            return [_NO_ANSWER] * len(self.positions)
        answers, clock = [], self._conditions.clock
        for start, *decisions in self._games:
            given, bank_ms = {}, float(clock.bank_ms)
            seat = bot.sit_down(self._sandbox, self._conditions)
            with closing(seat), suppress(Forfeited):  # the answers before a failure still count
                seat.greet(start | {"bot_seed": bot_seed})
                seat.await_ready()
                for message in decisions:
                    action, taken, _ = seat.decide(message | {"bank_ms": int(bank_ms)})
                    bank_ms = clock.bank_after(bank_ms, taken or 0)
                    given[message["id"]] = _number(action)
                    cores.share(seat.pause)
            answers += [given.get(each["id"], _NO_ANSWER) for each in decisions if _is_choice(each)]
        return answers

    def ask_starter(self, packed: bytes | None = None) -> Answers:
        """By default, the game's own."""
        game = self._conditions.game
        if not packed and "python" not in offered(game):
            return [_NO_ANSWER] * len(self.positions)
        source = BytesIO(packed or starter_zip("python", game))
        try:
            bot = contestants.load_archive(self._sandbox, "", source, BundleLimits(), game)
        except contestants.Unplayable:
            return [_NO_ANSWER] * len(self.positions)
        return self.ask(bot, bot_seed=0)

    def likeness(
        self, answers: Sequence[Answers | None], starters: Sequence[Answers]
    ) -> NDArray[np.float64]:
        """For each pair, the share of their unusual choices that they have in common, or NaN."""
        nothing = [_NO_ANSWER] * len(self.positions)
        table = np.array([each or nothing for each in answers]).reshape(len(answers), len(nothing))
        has_answered = table != _NO_ANSWER
        weights = self._how_unusual(table) * has_answered
        rows, counts = np.unique(table, axis=0, return_counts=True)
        for starter in [*starters, *rows[counts >= least_for_handout(len(table))]]:
            weights[table == starter] = 0
        # Always the first or the last action is no play of one's own.
        for end in (0, -1):
            plain = [_number((each["legal"] or [None])[end]) for each in self.positions]
            weights[(table == plain).sum(1) >= _SAME_AS_PLAIN * has_answered.sum(1)] = 0

        agreed = [
            (np.minimum(weights, own) * (table == row)).sum(1)
            for row, own in zip(table, weights, strict=True)
        ]
        totals = weights.sum(1)
        result = agreed / np.maximum(np.add.outer(totals, totals) / 2, _LEAST_EVIDENCE)
        has_played = has_answered.any(1)
        return np.where(np.outer(has_played, has_played), result, np.nan)

    def _how_unusual(self, table: NDArray[np.int64]) -> NDArray[np.float64]:
        """The share of the bots outside a pair that chose otherwise. One of them is chance."""
        answered = (table != _NO_ANSWER).sum(0)
        alike = np.array([(table == row).sum(0) for row in table])
        chance = [1 - 1 / len(each["legal"]) if each["legal"] else 1 for each in self.positions]
        shares: NDArray[np.float64] = (answered - alike + chance) / np.maximum(answered - 1, 1)
        return shares.clip(0, 1)


def _is_choice(message: Json) -> bool:
    return message["type"] == "decide" and (not message["legal"] or len(message["legal"]) > 1)


def _number(action: Any) -> int:
    return zlib.crc32(json.dumps(action, sort_keys=True).encode())
