"""Whole games that agree with what one seat knows."""

from collections.abc import Iterable, Sequence
from functools import cache
from random import Random

from .. import actions, cards, draft
from ..game import Civ
from .messages import DOMAINS, Domain, Event, View
from .unseen import Card, Contradiction, Unseen

_LEAVES_HAND = ("play", "discard", "give")
_ENTERS_HAND = ("recall", "take")
_NO_ACTION = actions.Action("")


def sample_game(
    view: View, seat: int, events: Sequence[Event] | None = None, random: Random | None = None
) -> Civ:
    """A game in which `seat`, the seat to move, would have this view and these events.

    `events` must be all of them, from the first move on.
    """
    return Sampler(view, seat, events, random).sample()


class Sampler:
    """Draws many games for less than `sample_game` takes, and can follow a game as it goes on."""

    def __init__(
        self,
        view: View,
        seat: int,
        events: Sequence[Event] | None = None,
        random: Random | None = None,
    ) -> None:
        players = len(view["players"])
        if seat not in range(players):
            raise ValueError(f"seat must be from 0 to {players - 1}, not {seat!r}")
        self._seat = seat
        self._random = random or Random()
        self._unseen = Unseen(players, self._random)
        self._hands: list[list[Card]] = [[] for _ in range(players)]
        """The opponents' hands. The seat's own stays empty: the view has it."""
        self._embargoed: list[set[int]] = [set() for _ in range(players)]
        self._forfeited: frozenset[int] = frozenset()
        self._receiver = seat
        self._packets: list[list[Card]] = [[] for _ in range(players)]
        self.known = [list(cards.NO_CARDS) for _ in range(players)]
        """By seat and domain, the cards that were seen to enter a hand and cannot have left it."""

        if events is None:
            self._start_at(view)
        elif "draft" in view:
            self._packets = [self._unseen.draw(draft.PACKET_SIZE) for _ in range(players)]
        else:
            self._hands = [self._unseen.draw(cards.HAND_LIMIT) for _ in range(players)]
            self._unseen.show(self._hands[seat], _first_hand(view, seat, events))
        self._unseen.repair()
        self.advance(view, events or ())

    def advance(self, view: View, events: Iterable[Event]) -> None:
        """Catch up with a later view, given the events since the last one."""
        for event in events:
            self._follow(event)
            self._unseen.repair()
        if "draft" in view:
            self._see_draft(view["draft"]["packet"], view["draft"]["centre"])
            self._unseen.repair()
        self._position = _visible_position(view, self._seat)
        self._position.forfeited = self._forfeited
        self._position.drawn = self._unseen.drawn
        self.known[self._seat] = self._position.hands[self._seat].copy()
        if self._unseen.drawn + sum(view["deck"]) != sum(self._position.table.age_sizes) or any(
            len(self._hands[seat]) != view["players"][seat]["hand_size"]
            for seat in self._position.opponents[self._seat]
        ):
            raise Contradiction("the events do not lead to this view; pass all of them, in order")

    def sample(self) -> Civ:
        self._unseen.vary([card for hand in self._hands + self._packets for card in hand])
        game = self._position.copy()
        game.deck = self._unseen.deck()
        for counts, hand in zip(game.hands, self._hands, strict=True):
            for card in hand:
                counts[card.domain] += 1
        if game.draft:
            piles = (cards.count(card.domain for card in packet) for packet in self._packets)
            game.draft = game.draft._replace(packets=tuple(map(tuple, piles)))
        return game

    def _start_at(self, view: View) -> None:
        game = _visible_position(view, self._seat)
        drawn = self._unseen.draw(sum(game.table.age_sizes) - sum(view["deck"]))
        self._unseen.mix(drawn)
        for seat in game.opponents[self._seat]:
            kept = max(0, len(drawn) - view["players"][seat]["hand_size"])
            drawn, self._hands[seat] = drawn[:kept], drawn[kept:]
            self._embargoed[seat] = set(cards.unpile(game.embargoes[seat]))
        if "draft" in view and view["draft"]["packet"]:
            raise Contradiction("while cards are being kept, the view is not enough; pass events")
        self._embargoed[self._seat] = set(cards.unpile(game.embargoes[self._seat]))
        self._receiver = view["give_to"] or 0

        piles = (game.hands[self._seat], game.discard, *game.areas)
        seen = [card for pile in piles for card in cards.unpile(pile)]
        seen += cards.unpile(game.draft.centre) if game.draft else []
        seen += [cards.ECONOMY] * sum(map(sum, game.embargoes))
        seen += [cards.POLITICS] * sum(map(sum, game.democracies))
        if len(seen) != len(drawn):
            raise Contradiction("the view's cards do not add up to a deck")
        self._unseen.show(drawn, seen)

    def _follow(self, event: Event) -> None:
        mover, name = event["seat"], event["action"]
        action = actions.ACTIONS.get(name, _NO_ACTION)
        if name == "forfeit":
            self._forfeited |= {mover}
        elif name.startswith("keep"):
            self._keep(mover, event)
        elif name.startswith("pick"):
            self._see_draft([], event["cards"])
        elif name == "give":
            self._hands[self._receiver].append(self._hands[mover].pop())
        elif action.verb in _LEAVES_HAND:
            self._lose(mover, [action.domain])
            if action.verb == "give":
                self._gain(self._receiver, [action.domain])
        elif action.verb in _ENTERS_HAND:
            self._gain(mover, [action.domain])
        elif "drew" in event:
            self._draw(mover, event)
        elif action.verb == "inquisition":
            self._take_hand(mover, action.target, event)
        elif action.verb == "embargo":
            self._embargoed[action.target].add(action.domain)
        elif mover != self._seat:
            self._infer(mover, action)

    def _keep(self, mover: int, event: Event) -> None:
        if mover == self._seat:
            self._see_draft(event["cards"], [])
            self._unseen.show(self._packets[mover], [draft.ACTIONS[event["action"]].domain])
        else:
            self._unseen.mix(self._packets[mover])
            self._random.shuffle(self._packets[mover])
            self._hands[mover].append(self._packets[mover].pop())
        if mover == len(self._packets) - 1:
            self._packets.insert(0, self._packets.pop())

    def _see_draft(self, packet: list[Domain], centre: list[Domain]) -> None:
        if packet:
            self._unseen.show(self._packets[self._seat], _domains(packet))
            self._packets[self._seat] = [self._unseen.face_up(card) for card in _domains(packet)]
        if centre and (left_over := [card for pile in self._packets for card in pile]):
            self._unseen.show(left_over, _domains(centre))
            self._packets = [[] for _ in self._packets]

    def _gain(self, seat: int, domains: list[int]) -> None:
        if seat != self._seat:
            for domain in domains:
                self._hands[seat].append(self._unseen.face_up(domain))
                self.known[seat][domain] += 1

    def _lose(self, seat: int, domains: list[int]) -> None:
        if seat != self._seat:
            self._unseen.show(self._hands[seat], domains)
            for domain in domains:
                self.known[seat][domain] = max(0, self.known[seat][domain] - 1)

    def _draw(self, mover: int, event: Event) -> None:
        drawn = self._unseen.draw(event["drew"])
        if mover == self._seat:
            self._unseen.show(drawn, _domains(event["cards"]))
        else:
            self._hands[mover] += drawn
        if event["action"] == "end":
            self._embargoed[mover].clear()

    def _take_hand(self, mover: int, target: int, event: Event) -> None:
        self._receiver = target
        if "cards" in event:
            self._lose(target, _domains(event["cards"]))
            self._gain(mover, _domains(event["cards"]))
        elif self._hands[target]:
            self._hands[mover] += self._hands[target]
            self._hands[target] = []
            self._unseen.mix(self._hands[mover])
            self._random.shuffle(self._hands[mover])
            self.known[mover], self.known[target] = list(cards.NO_CARDS), list(cards.NO_CARDS)

    def _infer(self, mover: int, action: actions.Action) -> None:
        """Learn from the fact that the action was legal."""
        hand, embargoed = self._hands[mover], self._embargoed[mover]
        if action.verb == "pass":
            self._unseen.rule_out(hand, set(cards.DOMAINS) - embargoed)
        elif embargoed and action.effect and action.effect.domain == cards.SCIENCE:
            self._unseen.mix(hand)
            self._unseen.rule_out(hand[: action.effect.level], embargoed)


def _domains(names: Iterable[str]) -> list[int]:
    return [cards.NAMES.index(name) for name in names]


def _first_hand(view: View, seat: int, events: Sequence[Event]) -> list[int]:
    """The cards that `seat` was dealt, which no event tells: its hand with every event undone."""
    hand = cards.count(_domains(view["hand"]))
    for event in events:
        action = actions.ACTIONS.get(event["action"], _NO_ACTION)
        moved = _domains(event.get("cards", ()))
        gained = event["seat"] == seat
        if action.verb == "give":
            moved, gained = [action.domain], not gained
        elif gained and action.verb in _LEAVES_HAND + _ENTERS_HAND:
            moved, gained = [action.domain], action.verb in _ENTERS_HAND
        for domain in moved:
            hand[domain] += -1 if gained else 1
    if min(hand) < 0 or sum(hand) != cards.HAND_LIMIT:
        raise Contradiction("the events do not lead to this hand; pass all of them, in order")
    return cards.unpile(hand)


@cache
def _any_game(players: int) -> Civ:
    return Civ(players, Civ.new_setup(players, lambda _: None))


def _visible_position(view: View, seat: int) -> Civ:
    """The position with the opponents' hands empty, and no true deck yet."""
    players = view["players"]
    game = _any_game(len(players)).copy()
    game.seat, game.round, game.hand_limit = seat, view["round"], view["hand_limit"]
    game.pending, game.give_to = tuple(view["pending"]), view["give_to"]
    game.used_permanent = tuple(_domains(view["used"]["permanent"]))
    game.used_discard = tuple(_domains(view["used"]["discard"]))
    game.hands = [list(cards.NO_CARDS) for _ in players]
    game.hands[seat] = cards.count(_domains(view["hand"]))
    game.discard = _pile(view["discard"])
    game.areas = [_pile(player["area"]) for player in players]
    game.embargoes = tuple(tuple(cards.count(_domains(each["embargoes"]))) for each in players)
    game.democracies = tuple(tuple(cards.count(_domains(each["democracies"]))) for each in players)
    if "draft" in view:
        centre = tuple(cards.count(_domains(view["draft"]["centre"])))
        game.draft = draft.Draft((cards.NO_CARDS,) * len(players), centre)
    return game


def _pile(counts: dict[Domain, int]) -> list[int]:
    return [counts[name] for name in DOMAINS]
