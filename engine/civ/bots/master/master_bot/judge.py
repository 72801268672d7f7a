"""How well a seat stands if it ends its turn now."""

from collections.abc import Iterator
from itertools import accumulate
from operator import getitem, itemgetter

from hegemon_kit import Civ, cards, score

from . import features
from .network import Network, expected_score

_PRINTED_UP_TO_AGE = [list(accumulate(ages)) for ages in zip(*cards.AGES, strict=True)]
Key = tuple[int, ...]


class Judge:
    """Judges the positions that the mover can reach from `game` without seeing a new card.

    In all of them the opponents' hands hold just the cards that the mover knows of.
    """

    def __init__(self, network: Network, game: Civ, hand_sizes: list[int]) -> None:
        self._network = network
        self._seat = seat = game.seat
        order = [(seat + step) % game.players for step in range(game.players)]
        self._in_order = itemgetter(*order)
        self._hand_sizes = self._in_order(hand_sizes)[1:]
        self._cards_left = len(game.deck) - game.drawn
        self._closes_round = seat == game.players - 1
        self._last_round = game.round == cards.ROUND_LIMIT
        self._supply_keys = _supply_keys(game)
        self._supply: int = sum(map(getitem, network.supplies, self._supply_keys))

    def value(self, game: Civ) -> float:
        """The share of its opponents that the mover can expect to beat."""
        if game.result is not None:
            return score(game.result.ranks, self._seat)
        if self._closes_round and (self._last_round or self._empties_deck(game)):
            ended = game.copy()
            ended.apply("end")
            # The result is certain. A trace of the estimate tells close losses from clear ones.
            return self.value(ended) + self.estimate(game) / 1000
        return self.estimate(game)

    def estimate(self, game: Civ) -> float:
        """The network's opinion."""
        network = self._network
        tempo, races = self._keys(game)
        hidden = self._supply + network.discard[tuple(game.discard)] + network.tempo[tempo]
        return expected_score(sum(map(getitem, network.races, races), hidden))

    def _empties_deck(self, game: Civ) -> bool:
        return self._cards_left <= max(0, game.hand_limit - sum(game.hands[self._seat]))

    def _keys(self, game: Civ) -> tuple[Key, Iterator[Key]]:
        in_order = self._in_order
        hands = in_order(game.hands)
        kept = sum(hands[0])
        drawn = game.hand_limit - kept if game.hand_limit > kept else 0
        left = self._cards_left - drawn
        if left <= 0:  # the seat will not have another turn, so its hand is worth nothing
            hands = (cards.NO_CARDS, *hands[1:])
            left = kept = drawn = 0
        races = zip(  # noqa: B905  (the keyword alone would cost a tenth of the search)
            (features.stage(left),) * 6,
            *hands,
            *in_order(game.areas),
            *in_order(game.democracies),
            *in_order(game.embargoes),
        )
        return (self._seat, left, kept, drawn, *self._hand_sizes), races


def _supply_keys(game: Civ) -> list[Key]:
    seen = list(map(sum, zip(game.discard, *game.hands, *game.areas, strict=True)))
    seen[cards.ECONOMY] += sum(map(sum, game.embargoes))
    seen[cards.POLITICS] += sum(map(sum, game.democracies))
    first, second, _ = game.table.age_sizes
    age = (game.drawn >= first) + (game.drawn >= first + second)
    return [
        (printed[-1] - gone, printed[age] - gone)
        for printed, gone in zip(_PRINTED_UP_TO_AGE, seen, strict=True)
    ]
