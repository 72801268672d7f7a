"""The cards and the set-up.

A card is its domain's index. Cards of a domain are alike, so a pile is six counts.
"""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from hegemon_kit.game import Shuffle
from hegemon_kit.rules import InvalidSetup, Json

NAMES = ("military", "religion", "economy", "science", "culture", "politics")
DOMAINS = MILITARY, RELIGION, ECONOMY, SCIENCE, CULTURE, POLITICS = tuple(range(len(NAMES)))
NO_CARDS = (0,) * len(DOMAINS)

AGES = (
    (8, 8, 4, 4, 4, 0),
    (8, 8, 4, 8, 4, 0),
    (4, 0, 8, 8, 8, 16),
)
_AGE_SIZES = tuple(map(sum, AGES))
HAND_LIMIT = 3
ROUND_LIMIT = 100


class Thresholds(NamedTuple):
    """The figures that depend on the number of players."""

    removed: int
    level1: int
    level2: int
    hegemony: int

    @property
    def age_sizes(self) -> list[int]:
        return [size - self.removed for size in _AGE_SIZES]

    def level(self, cards: int) -> int:
        return (cards >= self.level1) + (cards >= self.level2)


TABLES = {
    2: Thresholds(removed=3, level1=3, level2=5, hegemony=8),
    3: Thresholds(removed=3, level1=3, level2=5, hegemony=7),
    4: Thresholds(removed=0, level1=2, level2=4, hegemony=7),
}


def count(cards: Iterable[int]) -> list[int]:
    counts = list(NO_CARDS)
    for card in cards:
        counts[card] += 1
    return counts


def unpile(counts: Sequence[int]) -> list[int]:
    """A pile's cards one by one, in standard order."""
    return [domain for domain in DOMAINS for _ in range(counts[domain])]


def spell(counts: Sequence[int]) -> list[str]:
    """A pile as domain names in standard order, with repeats."""
    names: list[str] = []
    if counts != NO_CARDS:
        for domain in compress(DOMAINS, counts):
            names += (NAMES[domain],) * counts[domain]
    return names


def table_for(players: int) -> Thresholds:
    if players not in TABLES:
        raise InvalidSetup(f"CIV is for 2, 3 or 4 players, not {players}")
    return TABLES[players]


def deal(players: int, shuffle: Shuffle) -> Json:
    removed = table_for(players).removed
    deck: list[str] = []
    for age in AGES:
        cards = spell(age)
        shuffle(cards)
        deck += cards[removed:]
    return {"deck": deck}


def read_deck(players: int, setup: Json) -> tuple[int, ...]:
    """The deck of a set-up, provided that some shuffle could have made it."""
    sizes = table_for(players).age_sizes
    names = setup.get("deck")
    if not isinstance(names, list) or not all(name in NAMES for name in names):
        raise InvalidSetup(f"the deck must be a list of domains: {', '.join(NAMES)}")
    if len(names) != sum(sizes):
        raise InvalidSetup(f"the deck has {len(names)} cards; {players} players use {sum(sizes)}")

    deck = tuple(map(NAMES.index, names))
    top = 0
    for number, (age, size) in enumerate(zip(AGES, sizes, strict=True), 1):
        for name, found, printed in zip(NAMES, count(deck[top : top + size]), age, strict=True):
            if found > printed:
                raise InvalidSetup(
                    f"Age {'I' * number} of the deck has {found} {name} cards; {printed} exist"
                )
        top += size
    return deck
