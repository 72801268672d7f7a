"""What a person touches to choose each action, and what they are told about it.

A `place` is the `data-zone` of an element that the scripts in web/ draw.
"""

from collections.abc import Iterator, Sequence

from hegemon_kit.rules import Json

from . import draft
from .actions import ACTIONS, DISCOVERY_DRAW, EFFECTS, Action, Effect
from .cards import CULTURE, DOMAINS, ECONOMY, MILITARY, NAMES, POLITICS, RELIGION, SCIENCE
from .position import Position

_TITLES = tuple(name.title() for name in NAMES)
_FREE_EFFECTS = {
    MILITARY: "Discard {cards} from your hand, so that you draw more new ones.",
    RELIGION: "Draw up to {limit} cards at the end of this turn, instead of 3.",
    ECONOMY: "Give up {cards} in play, then play {count} more from your hand.",
    SCIENCE: "Take {cards} in play back to your hand, then play {count} more.",
    POLITICS: "Take {cards} from the discard pile into your hand.",
}
_PAID_EFFECTS = {
    "attack": (MILITARY, "Everyone loses a card of the domain that you choose. So do you."),
    "inquisition": (RELIGION, "Take an opponent's hand, then give back as many cards as you took."),
    "embargo": (ECONOMY, "Block one of an opponent's domains for their next turn."),
    "discovery": (SCIENCE, f"Draw {DISCOVERY_DRAW} cards, then discard as many."),
    "democracy": (POLITICS, "An opponent needs one more card of a domain to win with it."),
}
_AIMS = {
    "attack": "Touch the domain to attack.",
    "embargo": "Touch the column to block.",
    "democracy": "Touch the column that will need one more card.",
}
_QUESTIONS = {
    "play": "Touch a card to play it.",
    "discard": "Touch a card in your hand to discard it.",
    "give": "Touch a card in your hand to give it back.",
    "scrap": "Touch one of your columns to give up a card from it.",
    "recall": "Touch one of your columns to take a card back to your hand.",
    "take": "Touch a card in the discard pile to take it.",
    "keep": "Keep one of these cards. The rest go to the next player.",
    "pick": "Choose one of these cards to put into play.",
}


def question(game: Position) -> str:
    if game.legal() == ("pass",):
        return "You have no card that may be played."
    if not game.pending:
        return "Use an effect, or end your turn." if game.legal()[1:] else "End your turn."
    steps = game.pending.count(game.pending[0])
    return _QUESTIONS[game.pending[0]] + (f" {steps} to go." if steps > 1 else "")


def choices(game: Position, names: Sequence[str]) -> list[Json]:
    return [
        {"action": name, "steps": steps}
        for name in game.legal()
        for steps in _ways(game, ACTIONS.get(name) or draft.ACTIONS[name], names)
    ]


def guide(game: Position) -> list[Json]:
    """The rules in a few lines, for someone who has never played."""
    table = game.table
    lines = [
        {
            "label": "How to win",
            "hint": f"Have {table.hegemony} cards of one domain in play. If the deck runs out "
            "first, whoever leads in the most domains wins.",
        },
        {
            "label": "A turn",
            "hint": "Play one card. Then use effects, if you wish, and refill your hand. A domain "
            f"gives a free effect at {table.level1} cards, and a doubled one at {table.level2}.",
        },
    ]
    free = {effect.domain: _explain(effect) for effect in EFFECTS if effect.level == 1}
    paid = dict(_PAID_EFFECTS.values())
    for domain in DOMAINS:
        hint = "While you have the most Culture, copy an opponent's free effect once a turn."
        if domain != CULTURE:
            hint = f"Free: {free[domain]} For one card: {paid[domain]}"
        lines.append({**_button(_TITLES[domain], domain), "hint": hint})
    return lines


def _ways(game: Position, action: Action, names: Sequence[str]) -> Iterator[list[Json]]:
    verb, domain, target, effect = action
    if verb == "end":
        drawn = min(game.hand_limit - sum(game.hands[game.seat]), len(game.deck) - game.drawn)
        hint = f"Draw {_cards(drawn)}." if drawn > 0 else "You draw no card."
        yield [{"label": "End turn", "hint": hint, "primary": True}]
    elif verb == "pass":
        yield [{"label": "Pass", "hint": "You may still use effects.", "primary": True}]
    elif effect is not None:
        title = effect.name.replace("_", " ").title()
        is_copy = verb == "inspiration"
        button = _button(f"Copy {title}", CULTURE) if is_copy else _button(title, effect.domain)
        yield [{**button, "hint": _explain(effect), "tag": "Free"}]
    elif verb in _PAID_EFFECTS:
        cost, hint = _PAID_EFFECTS[verb]
        button = {**_button(verb.title(), cost), "hint": hint, "tag": f"Costs 1 {_TITLES[cost]}"}
        if verb in _AIMS:
            hit = [target] if target >= 0 else range(game.players)
            for seat in hit:
                label = f"{verb.title()} on {names[seat]}'s {_TITLES[domain]}"
                aim = {"label": label, "place": f"area{seat}-{domain}"}
                yield [{**button, "then": _AIMS[verb]}, aim]
        elif target >= 0 and game.players > 2:
            yield [{**button, "then": "Whose hand do you take?"}, {"label": names[target]}]
        else:
            yield [button]
    elif verb in draft.STEPS:
        yield [_button(f"{verb.title()} {_TITLES[domain]}", domain)]
    else:
        own = f"area{game.seat}-{domain}"
        place = {"take": f"discard{domain}", "scrap": own, "recall": own}.get(verb, f"held{domain}")
        yield [{"label": f"{verb.title()} {_TITLES[domain]}", "place": place}]


def _button(label: str, domain: int) -> Json:
    return {"label": label, "symbol": f"card-{NAMES[domain]}"}


def _explain(effect: Effect) -> str:
    sentence = _FREE_EFFECTS[effect.domain]
    return sentence.format(cards=_cards(effect.level), count=effect.level, limit=effect.hand_limit)


def _cards(count: int) -> str:
    return "a card" if count == 1 else f"{count} cards"
