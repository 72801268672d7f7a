"""One full guess at the cards that a seat has not seen, kept in line with what it does see.

Every card that enters a hidden hand gets a guessed domain, taken from what its age has left, and
a route: the moments that it lived through. A moment can rule domains out, as when the card is
shown. Two changes keep a guess possible in every other way:

- two cards of one age trade domains;
- two cards that were in one hand at some moment trade their pasts.

When news contradicts the guess, such changes repair it. Made at random, they give the next guess.
"""

from collections.abc import Collection, Iterable
from random import Random

from .. import cards

_REPAIR_STEPS = 20_000
_DETOUR_CHANCE = 0.1
"""Some guesses can be repaired only by making them worse for a while."""


class Contradiction(ValueError):
    """No game of CIV can have led to this view and these events."""


class Card:
    __slots__ = ("age", "domain", "position", "route")

    def __init__(self, domain: int, age: int | None = None, position: int = -1) -> None:
        self.domain = domain
        self.age = age
        """None for a card that entered the hand face up: its domain is no guess."""
        self.position = position
        self.route = 0
        """One bit for each moment."""


class Unseen:
    def __init__(self, players: int, random: Random) -> None:
        self._random = random
        self._age_at = [
            age for age, size in enumerate(cards.TABLES[players].age_sizes) for _ in range(size)
        ]
        self._stocks = [cards.unpile(age) for age in cards.AGES]
        """By age, the cards that are still in the deck or were removed."""
        self._cards: list[Card] = []
        self._next_moment = 1
        self._ruled_out = [0] * len(cards.DOMAINS)
        """By domain, the moments that a card of that domain cannot have lived through."""
        self._doubtful: list[Card] = []
        self.drawn = 0

    def draw(self, number: int) -> list[Card]:
        if self.drawn + number > len(self._age_at):
            raise Contradiction("more cards were drawn than the deck holds")
        drawn = []
        for position in range(self.drawn, self.drawn + number):
            age = self._age_at[position]
            stock = self._stocks[age]
            drawn.append(Card(stock.pop(self._random.randrange(len(stock))), age, position))
        self.drawn += number
        self._cards += drawn
        return drawn

    def face_up(self, domain: int) -> Card:
        self._cards.append(Card(domain))
        return self._cards[-1]

    def mix(self, hand: Iterable[Card]) -> None:
        """Note that from now on nobody can tell these cards apart."""
        for card in hand:
            card.route |= self._next_moment
        self._next_moment <<= 1

    def rule_out(self, hand: list[Card], domains: Collection[int]) -> None:
        for domain in domains:
            self._ruled_out[domain] |= self._next_moment
        self.mix(hand)
        self._doubtful += hand

    def show(self, hand: list[Card], domains: Collection[int]) -> None:
        """Take cards that turned out to be `domains` from `hand`."""
        if len(domains) > len(hand):
            raise Contradiction("a card came out of an empty hand")
        self.mix(hand)
        for domain in domains:
            card = min(hand, key=lambda card: (card.domain != domain, card.age is not None))
            hand.remove(card)
            self.rule_out([card], [other for other in cards.DOMAINS if other != domain])

    def repair(self) -> None:
        """Change the guess until it fits all the news so far."""
        misfits, self._doubtful = self._doubtful, []
        for _ in range(_REPAIR_STEPS):
            misfits = [card for card in dict.fromkeys(misfits) if not self._refit(card)]
            if not misfits:
                return
            misfits += self._pass_on(
                self._random.choice(misfits), _DETOUR_CHANCE / len(misfits) ** 2
            )
        raise Contradiction("no deal has the cards that were seen")

    def vary(self, hidden: list[Card]) -> None:
        """Move on to another guess. `hidden` is all the cards now in hidden hands."""
        for card in hidden:
            partners = self._partners(card)
            if partners:
                other = self._random.choice(partners)
                moment = self._shared_moment(card, other)
                _trade_pasts(card, other, moment)
                if not (self._fits(card) and self._fits(other)):
                    _trade_pasts(card, other, moment)
        for card in hidden:
            if card.age is not None:
                self._redraw(card, hidden)

    def deck(self) -> tuple[int, ...]:
        """The whole deck: what was drawn as guessed, and the rest newly shuffled."""
        deck = [0] * self.drawn
        for card in self._cards:
            if card.age is not None:
                deck[card.position] = card.domain
        to_come, random = self._age_at[self.drawn :], self._random.random
        for age, stock in enumerate(self._stocks):
            # Sorting by random keys is three times as fast as Random.shuffle.
            deck += sorted(stock, key=lambda _: random())[: to_come.count(age)]
        return tuple(deck)

    def _fits(self, card: Card) -> bool:
        return not card.route & self._ruled_out[card.domain]

    def _redraw(self, card: Card, hidden: list[Card]) -> None:
        assert card.age is not None
        stock = self._stocks[card.age]
        peers = [other for other in hidden if other.age == card.age]
        pick = self._random.randrange(len(stock) + len(peers))
        if pick < len(stock):
            if not card.route & self._ruled_out[stock[pick]]:
                card.domain, stock[pick] = stock[pick], card.domain
            return
        other = peers[pick - len(stock)]
        _trade_domains(card, other)
        if not (self._fits(card) and self._fits(other)):
            _trade_domains(card, other)

    def _fitting_stock(self, card: Card) -> list[int]:
        stock = () if card.age is None else self._stocks[card.age]
        return [domain for domain in stock if not card.route & self._ruled_out[domain]]

    def _refit(self, card: Card) -> bool:
        """Whether the card fits, if need be after a trade with its age's stock."""
        if not self._fits(card) and (domains := self._fitting_stock(card)):
            assert card.age is not None
            stock = self._stocks[card.age]
            stock.append(card.domain)
            card.domain = self._random.choice(domains)
            stock.remove(card.domain)
        return self._fits(card)

    def _pass_on(self, misfit: Card, detour_chance: float) -> list[Card]:
        """Try a trade that may leave another card with the trouble, and return that card."""
        donors = [
            other
            for other in self._cards
            if other.age == misfit.age is not None
            and not misfit.route & self._ruled_out[other.domain]
        ]
        if donors and self._random.random() < 0.5:
            other = self._random.choice(donors)
            _trade_domains(misfit, other)
            return [other]

        trades = [(other, self._shared_moment(misfit, other)) for other in self._partners(misfit)]
        if not trades:
            return []
        self._random.shuffle(trades)
        if self._random.random() < detour_chance:
            other, moment = trades[0]
        else:
            other, moment = min(trades, key=lambda trade: self._trouble_after(misfit, *trade))
            if self._trouble_after(misfit, other, moment) == 2:
                return []
        _trade_pasts(misfit, other, moment)
        return [other]

    def _trouble_after(self, card: Card, other: Card, moment: int) -> int:
        """How many of the two would be hard to fix if they traded their pasts."""
        _trade_pasts(card, other, moment)
        trouble = sum(not (self._fits(each) or self._fitting_stock(each)) for each in (card, other))
        _trade_pasts(card, other, moment)
        return trouble

    def _partners(self, card: Card) -> list[Card]:
        route = card.route
        return [other for other in self._cards if other.route & route and other is not card]

    def _shared_moment(self, card: Card, other: Card) -> int:
        shared, moments = card.route & other.route, []
        while shared:
            moments.append(shared & -shared)
            shared &= shared - 1
        return self._random.choice(moments)


def _trade_domains(card: Card, other: Card) -> None:
    card.domain, other.domain = other.domain, card.domain


def _trade_pasts(card: Card, other: Card, moment: int) -> None:
    _trade_domains(card, other)
    card.age, other.age = other.age, card.age
    card.position, other.position = other.position, card.position
    difference = (card.route ^ other.route) & (moment - 1)
    card.route ^= difference
    other.route ^= difference
