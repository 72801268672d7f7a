"""A position, and what each action does to it."""

import os
from collections.abc import Callable, Sequence
from typing import Any, Self

from hegemon_kit.game import Shuffle
from hegemon_kit.narration import Narrator
from hegemon_kit.rules import IllegalAction, Json

from . import cards, draft, views
from .actions import ACTIONS, DISCOVERY_DRAW, Action
from .cards import CULTURE, ECONOMY, HAND_LIMIT, MILITARY, NO_CARDS, POLITICS, RELIGION, SCIENCE
from .legal import legal_actions
from .position import Markers, Position, Secret
from .scoring import CivEnding, final_result


class Civ(Position):
    """A game of CIV.

    >>> import random
    >>> game = Civ(2, Civ.new_setup(2, random.Random(1).shuffle))
    >>> while game.result is None:
    ...     game.apply(game.legal()[0])
    >>> game.result.to_json()["reason"]
    'hegemony'
    """

    __slots__ = ()

    name = "civ"
    title = "CIV: Carta Impera Victoria"
    tagline = "Six domains, three cards in hand, one race to hegemony."
    credit = f"{title} is a game by Rémi Amy, published by Ludonaute. This site is not theirs."
    table_sizes = tuple(cards.TABLES)
    defaults = {"draft": False}
    paired_deals = True  # a deck's order is far more than a bot can carry to its next game
    house_bots = {
        "greedy": "Builds its largest domain and never uses an effect.",
        "tactician": "Races for hegemony, blocks, and plays for majorities, by rules of thumb.",
        "master": "Searches its turn over sampled deals, with a judge learned by self-play.",
    }
    # Greedy would not do: it loses nearly every game to a bot that uses effects, and such games
    # say little of the gap.
    anchor = "tactician"
    optional_modules = ("model", "native", "viewer", "vocabulary")
    folder = os.path.dirname(__file__)  # also for a program that imports the class itself

    @classmethod
    def new_setup(cls, players: int, shuffle: Shuffle, options: Json | None = None) -> Json:
        """The deck, with `options` beside it unless they are the defaults."""
        setup, options = cards.deal(players, shuffle), cls.all_options(options)
        return setup if options == cls.defaults else {**setup, "options": options}

    @classmethod
    def narrator(cls, names: Sequence[str]) -> Narrator:
        from .narration import CivNarrator  # only now, as bots have no use for it

        return CivNarrator(names)

    @classmethod
    def encoding(cls) -> Any:
        from hegemon_kit import encoding

        return encoding

    def __init__(self, players: int, setup: Json) -> None:
        self.deck = cards.read_deck(players, setup)
        self.drawn = 0
        self.players = players
        self.table = cards.TABLES[players]
        seats = range(players)
        self.opponents = tuple(tuple(other for other in seats if other != seat) for seat in seats)
        self.hands = [list(NO_CARDS) for _ in seats]
        self.areas = [list(NO_CARDS) for _ in seats]
        self.discard = list(NO_CARDS)
        self.embargoes = self.democracies = (NO_CARDS,) * players
        self.forfeited = frozenset()
        self.result = None
        self.history = []
        self.round = 1
        self.give_to = None
        self._legal = None
        self.draft = None
        self._begin_turn(0)
        if "options" in setup and self.all_options(setup["options"])["draft"]:
            self._deal_packets()
        else:
            for hand in self.hands:
                self._draw(hand, HAND_LIMIT)

    def copy(self) -> Self:
        # Spelled out: a loop over the slots is several times slower.
        twin = object.__new__(type(self))
        twin.hands = [hand.copy() for hand in self.hands]
        twin.areas = [area.copy() for area in self.areas]
        twin.discard = self.discard.copy()
        twin.history = self.history.copy()
        twin.deck, twin.drawn = self.deck, self.drawn
        twin.players, twin.table, twin.opponents = self.players, self.table, self.opponents
        twin.embargoes, twin.democracies = self.embargoes, self.democracies
        twin.forfeited, twin.result = self.forfeited, self.result
        twin.round, twin.seat, twin.hand_limit = self.round, self.seat, self.hand_limit
        twin.pending, twin.give_to = self.pending, self.give_to
        twin.used_permanent, twin.used_discard = self.used_permanent, self.used_discard
        twin.draft, twin._legal = self.draft, self._legal
        return twin

    def rules(self) -> Json:
        return {
            "level1": self.table.level1,
            "level2": self.table.level2,
            "hegemony": self.table.hegemony,
            "round_limit": cards.ROUND_LIMIT,
            **({"draft": True} if self.draft else {}),
        }

    def view(self, seat: int) -> Json:
        return views.view(self, seat)

    def events(self, seat: int, since: int = 0) -> list[Json]:
        return [views.event(record, seat) for record in self.history[since:]]

    def event_count(self) -> int:
        return len(self.history)

    def account(self, seat: int) -> list[Json]:
        return self.events(seat)

    def habits(self, seat: int) -> dict[str, int]:
        from .vocabulary import habits

        return habits(self, seat)

    def legal(self) -> tuple[str, ...]:
        if self._legal is None:
            self._legal = legal_actions(self)
        return self._legal

    def legal_for(self, seat: int) -> tuple[str, ...]:
        return self._legal or self.legal()

    def accept(self, seat: int, action: Any) -> Any:
        return action if action in (self._legal or self.legal()) else super().accept(seat, action)

    def stand_in_action(self) -> str:
        return self.legal()[0]

    def apply(self, action: str) -> None:
        if action not in (self._legal or self.legal()):
            choices = ", ".join(self.legal()) or "none, because the game is over"
            raise IllegalAction(f"{action!r} is not legal; the legal actions are: {choices}")
        move, parts = _MEANINGS[action]
        self._legal = None
        self.pending = self.pending[1:]
        self.history.append((self.seat, action, move(self, parts)))

    def forfeit(self, *seats: int) -> None:
        self._check_forfeit(seats)
        self.forfeited = self.forfeited.union(seats)
        self.history += [(seat, "forfeit", None) for seat in seats]
        if self.players - len(self.forfeited) < 2:
            self._finish(CivEnding.FORFEIT)

    # The draft

    def _deal_packets(self) -> None:
        packets = [list(NO_CARDS) for _ in self.hands]
        for packet in packets:
            self._draw(packet, draft.PACKET_SIZE)
        self.draft = draft.Draft(tuple(map(tuple, packets)))
        self.pending = ("keep",)

    def _keep(self, action: Action) -> Secret:
        assert self.draft is not None
        seat, packet = self.seat, self.draft.packets[self.seat]
        self.hands[seat][action.domain] += 1
        self.draft = self.draft.after_keep(seat, action.domain)
        if any(self.draft.centre):
            self.pending = ("pick",)
        else:
            self.seat, self.pending = (seat + 1) % self.players, ("keep",)
        return tuple(cards.unpile(packet)), seat

    def _pick(self, action: Action) -> Secret:
        assert self.draft is not None
        seat, centre = self.seat, self.draft.centre
        self.areas[seat][action.domain] += 1
        self.draft = self.draft.after_pick(action.domain)
        if seat:
            self.seat, self.pending = seat - 1, ("pick",)
        else:
            self._begin_turn(0)
        return tuple(cards.unpile(centre)), seat

    # The turn

    def _begin_turn(self, seat: int) -> None:
        self.seat = seat
        self.pending = ("play",)
        self.hand_limit = HAND_LIMIT
        self.used_permanent = self.used_discard = ()

    def _end(self, action: Action) -> Secret:
        seat, hand = self.seat, self.hands[self.seat]
        missing = self.hand_limit - sum(hand)
        drawn = self._draw(hand, missing) if missing > 0 else ()
        if self.embargoes[seat] != NO_CARDS:
            self.discard[ECONOMY] += sum(self.embargoes[seat])
            self.embargoes = (*self.embargoes[:seat], NO_CARDS, *self.embargoes[seat + 1 :])

        if seat + 1 < self.players:
            self._begin_turn(seat + 1)
        elif self.drawn == len(self.deck):
            self._finish(CivEnding.DECK)
        elif self.round == cards.ROUND_LIMIT:
            self._finish(CivEnding.ROUND_LIMIT)
        else:
            self.round += 1
            self._begin_turn(0)
        return drawn, seat

    def _draw(self, hand: list[int], wanted: int) -> tuple[int, ...]:
        drawn = self.deck[self.drawn : self.drawn + wanted]
        self.drawn += len(drawn)
        for card in drawn:
            hand[card] += 1
        return drawn

    def _finish(self, ending: CivEnding, hegemon: int | None = None) -> None:
        self.result = final_result(ending, self.areas, self.forfeited, hegemon)
        self.pending = ()
        self.give_to = self._legal = None

    # Steps: each moves one card

    def _play(self, action: Action) -> None:
        seat, domain = self.seat, action.domain
        self.hands[seat][domain] -= 1
        area = self.areas[seat]
        area[domain] += 1
        if area[domain] >= self.cards_for_hegemony(seat, domain):
            self._finish(CivEnding.HEGEMONY, seat)

    def _pass(self, action: Action) -> None:
        pass

    def _discard(self, action: Action) -> None:
        self.hands[self.seat][action.domain] -= 1
        self.discard[action.domain] += 1

    def _scrap(self, action: Action) -> None:
        self.areas[self.seat][action.domain] -= 1
        self.discard[action.domain] += 1

    def _recall(self, action: Action) -> None:
        self.areas[self.seat][action.domain] -= 1
        self.hands[self.seat][action.domain] += 1

    def _take(self, action: Action) -> None:
        self.discard[action.domain] -= 1
        self.hands[self.seat][action.domain] += 1

    def _give(self, action: Action) -> Secret:
        receiver = self.give_to
        assert receiver is not None
        self.hands[self.seat][action.domain] -= 1
        self.hands[receiver][action.domain] += 1
        if not self.pending:
            self.give_to = None
        return (action.domain,), receiver

    # Permanent effects

    def _permanent(self, action: Action) -> None:
        effect = action.effect
        assert effect is not None
        self.used_permanent += (CULTURE if action.verb == "inspiration" else effect.domain,)
        self.hand_limit = max(self.hand_limit, effect.hand_limit)
        self.pending = effect.steps

    # Discard effects

    def _pay(self, domain: int) -> None:
        self.areas[self.seat][domain] -= 1
        self.used_discard += (domain,)

    def _pay_to_discard_pile(self, domain: int) -> None:
        self._pay(domain)
        self.discard[domain] += 1

    def _attack(self, action: Action) -> None:
        self._pay_to_discard_pile(MILITARY)
        for area in self.areas:
            if area[action.domain]:
                area[action.domain] -= 1
                self.discard[action.domain] += 1

    def _inquisition(self, action: Action) -> Secret:
        self._pay_to_discard_pile(RELIGION)
        taken = tuple(cards.unpile(self.hands[action.target]))
        self.hands[action.target] = list(NO_CARDS)
        for card in taken:
            self.hands[self.seat][card] += 1
        self.pending = ("give",) * len(taken)
        self.give_to = action.target if taken else None
        return taken, action.target

    def _embargo(self, action: Action) -> None:
        self._pay(ECONOMY)
        self.embargoes = _with_marker(self.embargoes, action)

    def _discovery(self, action: Action) -> Secret:
        self._pay_to_discard_pile(SCIENCE)
        drawn = self._draw(self.hands[self.seat], DISCOVERY_DRAW)
        self.pending = ("discard",) * len(drawn)
        return drawn, self.seat

    def _democracy(self, action: Action) -> None:
        self._pay(POLITICS)
        self.democracies = _with_marker(self.democracies, action)


def _with_marker(markers: Markers, action: Action) -> Markers:
    row = list(markers[action.target])
    row[action.domain] += 1
    return (*markers[: action.target], tuple(row), *markers[action.target + 1 :])


# Each returns the cards that it showed to only some seats, if any.
_MOVES: dict[str, Callable[[Civ, Action], Secret | None]] = {
    "keep": Civ._keep,
    "pick": Civ._pick,
    "end": Civ._end,
    "play": Civ._play,
    "pass": Civ._pass,
    "discard": Civ._discard,
    "scrap": Civ._scrap,
    "recall": Civ._recall,
    "take": Civ._take,
    "give": Civ._give,
    "permanent": Civ._permanent,
    "inspiration": Civ._permanent,
    "attack": Civ._attack,
    "inquisition": Civ._inquisition,
    "embargo": Civ._embargo,
    "discovery": Civ._discovery,
    "democracy": Civ._democracy,
}
_MEANINGS = {name: (_MOVES[parts.verb], parts) for name, parts in (ACTIONS | draft.ACTIONS).items()}
