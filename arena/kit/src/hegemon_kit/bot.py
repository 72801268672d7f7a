"""A bot's side of the protocol."""

import json
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from random import Random

from .messages import Event, Player, Rules, View
from .rules import Civ, Json
from .sampling import Sampler
from .unseen import Contradiction


class Decision:
    """What a bot knows when it must choose. One object serves a whole game."""

    view: View
    legal: list[str]

    def __init__(self, start: Json) -> None:
        self.seat: int = start["seat"]
        self.players: int = start["players"]
        self.rules: Rules = start["rules"]
        self.move_ms: float = start["clock"]["move_ms"]
        self.bank_ms: float = start["clock"]["bank_ms"]
        self.random = Random(start["bot_seed"])
        self.events: list[Event] = []
        """All that this seat has seen happen, from the first move on."""
        self._sampler: Sampler | None = None
        self._followed: tuple[View, int]

    def update(self, message: Json) -> None:
        """Take in a `decide` message."""
        self.view, self.legal, self.bank_ms = message["view"], message["legal"], message["bank_ms"]
        self.events += message["events"]

    @property
    def me(self) -> Player:
        return self.view["players"][self.seat]

    @property
    def known(self) -> list[list[int]]:
        """By seat and domain, the cards that were seen to enter a hand and cannot have left it."""
        return [hand.copy() for hand in self._current_sampler().known]

    def sample(self) -> Civ:
        """A new guess at the whole game, which agrees with all that this seat has seen."""
        return self._current_sampler().sample()

    def _current_sampler(self) -> Sampler:
        try:
            if self._sampler is None:
                self._sampler = Sampler(self.view, self.seat, self.events, self.random)
            elif self._followed[0] is not self.view:
                self._sampler.advance(self.view, self.events[self._followed[1] :])
        except Contradiction as error:
            # The search for a deal is bounded, and a worse guess is better than a forfeit.
            print(f"hegemon_kit: {error}; going on from the view alone", file=sys.stderr)
            self._sampler = Sampler(self.view, self.seat, random=self.random)
        self._followed = self.view, len(self.events)
        return self._sampler


Choose = Callable[[Decision], str]


def run(choose: Choose) -> None:
    """Play one game over stdin and stdout. Whatever `choose` prints goes to the bot's log."""
    referee = sys.stdout
    with redirect_stdout(sys.stderr):
        for line in sys.stdin:
            message = json.loads(line)
            if message["type"] == "start":
                decision = Decision(message)
                print('{"ready":true}', file=referee, flush=True)
            elif message["type"] == "decide":
                decision.update(message)
                answer = {"id": message["id"], "action": choose(decision)}
                print(json.dumps(answer), file=referee, flush=True)


def play_game(bots: Sequence[Choose], seed: int | None = None) -> Civ:
    """Play `choose` functions against each other in this process, and return the finished game.

    They are told what the protocol would tell them, but their clock never runs.
    """
    random, players = Random(seed), len(bots)
    game = Civ(players, Civ.deal(players, random.shuffle))
    clock = {"move_ms": 100, "bank_ms": 5000}
    start = {"players": players, "rules": game.rules(), "clock": clock}
    decisions = [
        Decision({**start, "seat": seat, "bot_seed": random.getrandbits(31)})
        for seat in range(players)
    ]
    while game.result is None:
        seat, decision = game.seat, decisions[game.seat]
        events = game.events(seat, since=len(decision.events))
        decision.update(
            {"view": game.view(seat), "events": events, "legal": list(game.legal()), **clock}
        )
        game.apply(bots[seat](decision))
    return game
