"""What a bot's page counts of a seat's play, what it calls those things, and what it advises."""

from collections import Counter

from hegemon_kit.vocabulary import EndingWords, Vocabulary

from .actions import ACTIONS, EFFECTS, STEPS
from .cards import NAMES
from .position import Position
from .scoring import CivEnding, majorities

_OTHER_EFFECTS = ("attack", "inquisition", "embargo", "discovery", "inspiration", "democracy")

VOCABULARY = Vocabulary(
    endings={
        CivEnding.HEGEMONY: EndingWords(
            "Hegemony",
            "when an opponent reaches hegemony",
            "Watch the others' largest domain: attack, embargo and democracy all slow it.",
            "hegemony",
        ),
        CivEnding.DECK: EndingWords(
            "Majorities",
            "on majorities, when the deck runs out",
            "Late in the game, a narrow lead in several domains beats a wide lead in one.",
            "majority",
        ),
        CivEnding.ROUND_LIMIT: EndingWords("Round limit", "at the round limit"),
        CivEnding.FORFEIT: EndingWords("Forfeit", "by forfeit"),
    },
    wins_with={name: f"domain-{name}" for name in NAMES},
    effects={
        name: f"domain-{NAMES[domain]}"
        for domain, other in enumerate(_OTHER_EFFECTS)
        for name in (*(effect.name for effect in EFFECTS if effect.domain == domain), other)
    },
)


def habits(game: Position, seat: int) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for mover, name, _ in game.history:
        if mover == seat and name in ACTIONS:
            verb = ACTIONS[name].verb
            if verb not in STEPS and verb not in ("end", "pass"):
                counts[f"effect/{name if verb == 'permanent' else verb}"] += 1

    result = game.result
    if result and result.ranks[seat] == 1 and result.reason != CivEnding.FORFEIT:
        if result.reason == CivEnding.HEGEMONY and game.seat == seat:
            counts[f"hegemony/{NAMES[ACTIONS[game.history[-1][1]].domain]}"] = 1
        else:
            counts.update(f"majority/{NAMES[domain]}" for domain in majorities(game.areas)[seat])
    return dict(counts)
