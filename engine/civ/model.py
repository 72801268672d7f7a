"""Follows one game for a bot, so that each of its samples is quick."""

import sys
from collections.abc import Sequence
from random import Random
from typing import Any

from hegemon_kit.copies import Model
from hegemon_kit.rules import Json

from .game import Civ
from .kit.sampling import Sampler
from .kit.unseen import Contradiction


class GuessingModel(Model):
    def __init__(self, start: Json, random: Random) -> None:
        self._seat, self._random = start["seat"], random
        self._sampler: Sampler | None = None
        self._followed: tuple[Any, int]

    def sample(self, view: Any, events: Sequence[Any]) -> Civ:
        return self._caught_up(view, events).sample()

    def known(self, view: Any, events: Sequence[Any]) -> list[list[int]]:
        """By seat and domain, the cards that were seen to enter a hand and cannot have left it."""
        return [hand.copy() for hand in self._caught_up(view, events).known]

    def _caught_up(self, view: Any, events: Sequence[Any]) -> Sampler:
        try:
            if self._sampler is None:
                self._sampler = Sampler(view, self._seat, events, self._random)
            elif self._followed[0] is not view:
                self._sampler.advance(view, events[self._followed[1] :])
        except Contradiction as error:
            # The search for a deal is bounded, and a worse guess is better than a forfeit.
            print(f"hegemon_kit: {error}; going on from the view alone", file=sys.stderr)
            self._sampler = Sampler(view, self._seat, random=self._random)
        self._followed = view, len(events)
        return self._sampler
