"""The draft: a set-up in which the players choose their first hands, and one card in play."""

from typing import NamedTuple, Self

from .actions import Action
from .cards import DOMAINS, HAND_LIMIT, NAMES, NO_CARDS

PACKET_SIZE = HAND_LIMIT + 1
STEPS = {verb: tuple(f"{verb} {name}" for name in NAMES) for verb in ("keep", "pick")}
# Apart from the other actions, as trained bots rely on how those are numbered.
ACTIONS = {
    names[domain]: Action(verb, domain) for verb, names in STEPS.items() for domain in DOMAINS
}

Pile = tuple[int, ...]


class Draft(NamedTuple):
    """Seats keep a card one after another, unseen. The packets move on when all have."""

    packets: tuple[Pile, ...]
    centre: Pile = NO_CARDS

    def source(self, step: str, seat: int) -> Pile:
        return self.packets[seat] if step == "keep" else self.centre

    def after_keep(self, seat: int, domain: int) -> Self:
        packets = list(self.packets)
        packets[seat] = _without(packets[seat], domain)
        if seat < len(packets) - 1:
            return self._replace(packets=tuple(packets))
        if sum(packets[seat]) > 1:
            return self._replace(packets=(packets[-1], *packets[:-1]))
        centre = tuple(map(sum, zip(*packets, strict=True)))
        return self._replace(packets=(NO_CARDS,) * len(packets), centre=centre)

    def after_pick(self, domain: int) -> Self:
        return self._replace(centre=_without(self.centre, domain))


def _without(pile: Pile, domain: int) -> Pile:
    return (*pile[:domain], pile[domain] - 1, *pile[domain + 1 :])
