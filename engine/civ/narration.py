"""CIV in words."""

from collections import Counter
from collections.abc import Sequence

from hegemon_kit.narration import Narrator, listed
from hegemon_kit.rules import Json

from . import draft
from .actions import ACTIONS, DISCOVERY_DRAW, Action, Effect
from .cards import (
    DOMAINS,
    ECONOMY,
    MILITARY,
    NAMES,
    NO_CARDS,
    POLITICS,
    RELIGION,
    ROUND_LIMIT,
    SCIENCE,
    TABLES,
)
from .scoring import CivEnding

_TITLES = tuple(name.title() for name in NAMES)
_COSTS = {
    "attack": MILITARY,
    "inquisition": RELIGION,
    "embargo": ECONOMY,
    "discovery": SCIENCE,
    "democracy": POLITICS,
}
_PURPOSES = {
    MILITARY: "discard {cards} from hand",
    RELIGION: "draw up to {limit} cards at the end of the turn",
    ECONOMY: "scrap {cards} in play and play {count} more",
    SCIENCE: "recall {cards} to hand and play {count} more",
    POLITICS: "take {cards} from the discard pile",
}
_QUESTIONS = {
    "play": "Play a card from your hand.",
    "discard": "Discard a card from your hand.",
    "scrap": "Scrap a card from your play area.",
    "recall": "Recall a card from your play area to your hand.",
    "take": "Take a card from the discard pile.",
    "give": "Give a card back.",
    "keep": "Keep one card of your packet. The rest go to the next seat.",
    "pick": "Take a card from the centre into your play area.",
}


class CivNarrator(Narrator):
    goal = (
        "Each turn you play one card, use any effects that your cards in play allow, and draw.\n"
        "Reach the hegemony number in one domain to win at once. If the deck runs out first,\n"
        "whoever leads in the most domains wins."
    )

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(names)
        self.chapter = "Round 1"
        self._round = 1
        # Followed from the events, as no view comes with them or with the result.
        self._areas = [list(NO_CARDS) for _ in names]
        self._receiver = 0
        self._last_play = (0, 0)

    def opening(self, view: Json, seat: int) -> list[str]:
        dealt = view["draft"]["packet"] if "draft" in view else view["hand"]
        return [f"{self.names[seat]} is dealt {_named(dealt)}."]

    def deed(self, event: Json) -> str:
        if event["action"] == "give":
            return f"gives {self.names[self._receiver]} a card"
        if event["action"] == "keep":
            return "keeps a card"
        if event["action"] in draft.ACTIONS:
            return self._draft(draft.ACTIONS[event["action"]], event)
        action = ACTIONS[event["action"]]
        if action.effect is not None:
            how = "uses" if action.verb == "permanent" else "leads in Culture and copies"
            name = action.effect.name.replace("_", " ").title()
            return f"{how} {name}, to {_purpose(action.effect)}"
        if action.verb in _COSTS:
            self._areas[event["seat"]][_COSTS[action.verb]] -= 1
            return f"spends {_a_card(_COSTS[action.verb])} {self._discard_effect(action, event)}"
        if action.verb == "end":
            return self._end(event)
        if action.verb == "pass":
            return "has no card that may be played, and passes"
        return self._step(event["seat"], action)

    def _draft(self, action: Action, event: Json) -> str:
        title = _TITLES[action.domain]
        if action.verb == "keep":
            return f"keeps {title}, out of {_named(event['cards'])}"
        self._areas[event["seat"]][action.domain] += 1
        return f"takes {title} from the centre into play"

    def _end(self, event: Json) -> str:
        if event["seat"] == len(self.names) - 1:
            self._round += 1
            self.chapter = f"Round {self._round}"
        return "ends the turn" + (f" and draws {_drawn(event)}" if event["drew"] else "")

    def _step(self, seat: int, action: Action) -> str:
        area, domain, title = self._areas[seat], action.domain, _TITLES[action.domain]
        match action.verb:
            case "play":
                area[domain] += 1
                self._last_play = seat, domain
                return f"plays {title}, making {area[domain]}"
            case "scrap":
                area[domain] -= 1
                return f"scraps {title}, leaving {area[domain]}"
            case "recall":
                area[domain] -= 1
                return f"recalls {title} to hand, leaving {area[domain]}"
            case "discard":
                return f"discards {title}"
            case "take":
                return f"takes {title} from the discard pile"
            case _:
                return f"gives {self.names[self._receiver]} {_a_card(domain)}"

    def _discard_effect(self, action: Action, event: Json) -> str:
        target, title = self.names[action.target], _TITLES[action.domain]
        match action.verb:
            case "attack":
                hit = [seat for seat, area in enumerate(self._areas) if area[action.domain]]
                for seat in hit:
                    self._areas[seat][action.domain] -= 1
                losers = listed([self.names[seat] for seat in hit])
                return f"to attack {title}: {losers} {'each lose' if hit[1:] else 'loses'} one"
            case "inquisition":
                self._receiver = action.target
                seen = f": {_named(event['cards']) or 'it is empty'}" if "cards" in event else ""
                return f"on an Inquisition and takes {target}'s hand{seen}"
            case "embargo":
                return f"to put {target}'s {title} under an embargo for a turn"
            case "discovery":
                return f"on a Discovery and draws {_drawn(event) or 'nothing'}"
            case _:
                return f"on a Democracy: {target} needs one more {title} card for hegemony"

    def ending(self, result: Json) -> str:
        if result["reason"] == CivEnding.FORFEIT:
            if len(self.forfeited) == len(self.names):
                return "Everyone has forfeited, so all share one rank."
            return f"{self.who_wins(result)}, as the only player who has not forfeited."
        if result["reason"] == CivEnding.HEGEMONY:
            seat, domain = self._last_play
            feat = f"hegemony, with {self._areas[seat][domain]} {_TITLES[domain]} cards in play"
            if seat not in self.forfeited:
                return f"{self.names[seat]} wins by {feat}."
            cause = f"{self.mover(seat)} reaches {feat}, but cannot win"
        elif result["reason"] == CivEnding.DECK:
            cause = "The deck is empty"
        else:
            cause = f"Round {ROUND_LIMIT} was the last"
        return f"{cause}. {self.who_wins(result)}{self._margin(result)}."

    def _margin(self, result: Json) -> str:
        ranks, held = result["ranks"], result["majorities"]
        first, second, *_ = sorted(set(range(len(ranks))) - self.forfeited, key=ranks.__getitem__)
        most = f"{held[first]} {'majority' if held[first] == 1 else 'majorities'}"
        if held[first] > held[second]:
            return f" with {most} to {held[second]}"
        ours, theirs = self._areas[first], self._areas[second]
        for domain in reversed(DOMAINS):
            if ours[domain] != theirs[domain]:
                return (
                    f" the tie-break with {self.names[second]}: {most} each, "
                    f"but more {_TITLES[domain]} in play, {ours[domain]} to {theirs[domain]}"
                )
        return f", with {most} each and the same cards in play"

    def position(self, view: Json, seat: int | None) -> list[str]:
        def row(cells: Sequence[object], label: str) -> str:
            # Labels come last, so that no name, however long or wide, shifts a column.
            return "".join(f"{cell:^9}" for cell in cells) + f" {label}".rstrip()

        lines, remarks = [row(_TITLES, "")], []
        for name, player in zip(self.names, view["players"], strict=True):
            area = [player["area"][domain] or "." for domain in NAMES]
            lines.append(row(area, f"{name}, {player['hand_size']} in hand"))
            remarks += [
                f"{kind.title()} on {name}: {_named(player[kind])}."
                for kind in ("embargoes", "democracies")
                if player[kind]
            ]
        lines.append(row([view["discard"][domain] or "." for domain in NAMES], "discard pile"))
        table = TABLES[len(self.names)]
        lines += [
            f"Level 1 is at {table.level1} cards, level 2 at {table.level2}, "
            f"hegemony at {table.hegemony}. The deck has {_cards(sum(view['deck']))}.",
            *remarks,
        ]
        if centre := view.get("draft", {}).get("centre"):
            lines.append(f"In the centre: {_named(centre)}.")
        if seat is not None:
            lines.append(f"{self.names[seat]} holds {_named(view['hand']) or 'no cards'}.")
        return lines

    def question(self, view: Json) -> str:
        return _QUESTIONS[view["pending"][0]] if view["pending"] else "Use an effect, or end."

    def hint(self, action: str) -> str:
        parts = ACTIONS.get(action) or draft.ACTIONS[action]
        if parts.effect is not None:
            return _purpose(parts.effect)
        target = self.names[parts.target]
        outcome = {
            "end": "draw, and end the turn",
            "pass": "you have no card that may be played",
            "attack": "everyone, you too, loses a card of that domain",
            "inquisition": f"take {target}'s hand, give as many back",
            "embargo": f"{target} cannot use that domain next turn",
            "discovery": f"draw {DISCOVERY_DRAW} cards, then discard as many",
            "democracy": f"{target} needs one more of that domain to win",
        }.get(parts.verb, "")
        cost = f"spend {_TITLES[_COSTS[parts.verb]]}: " if parts.verb in _COSTS else ""
        return cost + outcome


def _purpose(effect: Effect) -> str:
    return _PURPOSES[effect.domain].format(
        cards=_cards(effect.level), count=effect.level, limit=effect.hand_limit
    )


def _drawn(event: Json) -> str:
    if "cards" in event or not event["drew"]:
        return _named(event.get("cards", []))
    return _cards(event["drew"])


def _named(cards: Sequence[str]) -> str:
    """As in "2 Military and Science"."""
    counts = Counter(card.title() for card in cards)
    return listed([f"{count} {title}" if count > 1 else title for title, count in counts.items()])


def _cards(count: int) -> str:
    return f"{count} card{'' if count == 1 else 's'}"


def _a_card(domain: int) -> str:
    return f"{'an' if domain == ECONOMY else 'a'} {_TITLES[domain]} card"
