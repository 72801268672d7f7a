"""What a bot's page calls CIV's endings and effects, and what it advises."""

from hegemon_kit.vocabulary import EndingWords, Vocabulary

from .actions import EFFECTS
from .cards import NAMES
from .scoring import Ending

_OTHER_EFFECTS = ("attack", "inquisition", "embargo", "discovery", "inspiration", "democracy")

VOCABULARY = Vocabulary(
    endings={
        Ending.HEGEMONY: EndingWords(
            "Hegemony",
            "when an opponent reaches hegemony",
            "Watch the others' largest domain: attack, embargo and democracy all slow it.",
            "hegemony",
        ),
        Ending.DECK: EndingWords(
            "Majorities",
            "on majorities, when the deck runs out",
            "Late in the game, a narrow lead in several domains beats a wide lead in one.",
            "majority",
        ),
        Ending.ROUND_LIMIT: EndingWords("Round limit", "at the round limit"),
        Ending.FORFEIT: EndingWords("Forfeit", "by forfeit"),
    },
    wins_with={name: f"domain-{name}" for name in NAMES},
    effects={
        name: f"domain-{NAMES[domain]}"
        for domain, other in enumerate(_OTHER_EFFECTS)
        for name in (*(effect.name for effect in EFFECTS if effect.domain == domain), other)
    },
)
