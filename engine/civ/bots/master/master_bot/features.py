"""What the network sees of a position in which a seat is about to end its turn.

Every feature is a whole number below LEVELS. They come in groups, each a function of a few
numbers, so that a group's share of the network's work can be cached under those numbers.
Seats are in playing order from the one that is judged.
"""

from hegemon_kit import cards

LEVELS = 10
_EVEN = 4
"""The level of a lead of no cards."""


def stage(cards_left: int) -> int:
    """Majorities matter more as the deck runs out: 0 is early, 2 is late."""
    return (cards_left < 44) + (cards_left < 16)


def race(players: int, stage: int, *column: int) -> list[int]:
    """One domain's contest. `column` is hands, areas, democracies and embargoes, each by seat."""
    hands, areas, democracies, embargoes = (
        column[start : start + players] for start in range(0, len(column), players)
    )
    # Counted so that hegemony is always at 8, whatever the table size and the democracies.
    head_start = 8 - cards.TABLES[players].hegemony
    progress = [area + head_start - extra for area, extra in zip(areas, democracies, strict=True)]
    lead = areas[0] - max(areas[1:]) + _EVEN
    features = [
        areas[0],
        hands[0],
        areas[0] + hands[0],
        progress[0],
        progress[0] + hands[0],
        lead,
        lead + hands[0],
        lead if stage == 1 else 0,
        lead if stage == 2 else 0,
        lead + hands[0] if stage == 2 else 0,
        1 + stage if 0 < areas[0] == max(areas) else 0,
    ]
    for rival in range(1, players):
        features += [
            areas[rival],
            progress[rival],
            1 + progress[rival] if embargoes[rival] else 0,
            hands[rival],
            progress[rival] + hands[rival] if hands[rival] else 0,
            1 + stage if 0 < areas[rival] == max(areas) else 0,
        ]
    return _clip(features)


def supply(unseen: int, unseen_so_far: int) -> list[int]:
    """Where more cards of one domain may come from. `unseen_so_far` leaves out later ages."""
    return _clip([unseen, unseen - 9, unseen_so_far])


def discard(*pile: int) -> list[int]:
    return _clip(list(pile))


def tempo(seat: int, cards_left: int, kept: int, drawn: int, *hand_sizes: int) -> list[int]:
    """The deck's clock, and the size of everyone's hand."""
    clock = [cards_left, cards_left // 4, cards_left // 10, 0 if cards_left else 1 + seat]
    return _clip([*clock, seat, drawn, kept + drawn, *hand_sizes])


def widths(players: int) -> tuple[int, int, int]:
    """How many features `race`, `supply` and `tempo` give."""
    return (
        len(race(players, 0, *[0] * 4 * players)),
        len(supply(0, 0)),
        len(tempo(0, 0, 0, 0, *[0] * (players - 1))),
    )


def feature_count(players: int) -> int:
    race, supply, tempo = widths(players)
    return len(cards.DOMAINS) * (race + supply + 1) + tempo


def _clip(features: list[int]) -> list[int]:
    return [0 if level < 0 else level if level < LEVELS else LEVELS - 1 for level in features]
