"""What the tallies of each game are called, and what to tell an author about them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.play.faults import Reason
from engine.civ import Civ
from engine.civ.actions import EFFECTS
from engine.civ.cards import NAMES
from engine.civ.scoring import Ending


class EndingWords(NamedTuple):
    title: str
    loss: str
    """Completes "Most of its losses come…"."""
    advice: str = ""
    habit: str = ""
    """The kind of habit that says what the game was won with."""


class Vocabulary(NamedTuple):
    endings: Mapping[str, EndingWords]
    domains: Sequence[str]
    """Each is also a symbol's name."""
    effects: Mapping[str, str]
    """Each effect's domain, in the order to list them."""


def _civ_effects() -> dict[str, str]:
    others = ("attack", "inquisition", "embargo", "discovery", "inspiration", "democracy")
    return {
        name: NAMES[domain]
        for domain, other in enumerate(others)
        for name in (*(effect.name for effect in EFFECTS if effect.domain == domain), other)
    }


VOCABULARIES = {
    Civ.name: Vocabulary(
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
        domains=NAMES,
        effects=_civ_effects(),
    )
}

FORFEITS = {
    Reason.TIMEOUT: "running out of time",
    Reason.CRASH: "crashing",
    Reason.MEMORY: "running out of memory",
    Reason.ILLEGAL: "choosing an illegal action",
    Reason.PROTOCOL: "breaking the protocol",
}
