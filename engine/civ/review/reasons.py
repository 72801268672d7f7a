"""Why one way to play a turn is better than another, in facts that are on the table."""

from collections.abc import Iterator

from engine.civ.bots.master.master_bot.lines import Line
from engine.civ.bots.master.master_bot.planner import plan_of
from engine.civ.scoring import majorities
from hegemon_kit import Civ, cards

_NEAR = {1: "one", 2: "two"}
_LAST_CARDS_FOR_A_SEAT = 5


def opponent(players: int, seat: int, other: int) -> str:
    if players == 2:
        return "the opponent"
    named = {1: "the next player", players - 1: "the previous player"}
    return named.get((other - seat) % players, "the player opposite")


def reason(seat: int, best: Line, played: Line) -> str:
    """`played` is the best that the turn can still become. Empty if nothing plain differs."""
    text = next(_differences(seat, best, played), "")
    return text and f"{text[0].upper()}{text[1:]}."


def _differences(seat: int, best: Line, played: Line) -> Iterator[str]:
    """The weightiest first."""
    better, worse = best.game, played.game
    if best.value >= 1:
        yield "there is a sure win in this turn"
    titles = [(domain, cards.NAMES[domain].title()) for domain in cards.DOMAINS]
    # What follows a gamble depends on cards that nobody has seen.
    is_known = plan_of(best)[-1] == plan_of(played)[-1] == "end"
    for gap, in_words in _NEAR.items():
        for domain, title in titles:
            for other in worse.opponents[seat]:
                if _gap(worse, other, domain) == gap and _is_held_up(better, worse, other, domain):
                    who = opponent(worse.players, seat, other)
                    yield f"{who} is {in_words} {title} from winning"
            if is_known and _gap(better, seat, domain) == gap < _gap(worse, seat, domain):
                yield f"the better plan ends {in_words} {title} from winning"
    if not is_known:
        return
    if len(worse.deck) - worse.drawn < _LAST_CARDS_FOR_A_SEAT * worse.players:
        more, fewer = (len(majorities(game.areas)[seat]) for game in (better, worse))
        if more > fewer:
            held = f"{more} {'majority' if more == 1 else 'majorities'}, not {fewer}"
            yield f"the deck is nearly empty, and the better plan has {held}"
    for level, needed in (2, worse.table.level2), (1, worse.table.level1):
        for domain, title in titles:
            if domain == cards.CULTURE:  # which has no levels
                continue
            if better.areas[seat][domain] >= needed > worse.areas[seat][domain]:
                yield f"the better plan ends with level {level} in {title}"
            for other in worse.opponents[seat]:
                if worse.areas[other][domain] >= needed > better.areas[other][domain]:
                    who = opponent(worse.players, seat, other)
                    yield f"the better plan takes level {level} in {title} from {who}"


def _gap(game: Civ, seat: int, domain: int) -> int:
    return game.cards_for_hegemony(seat, domain) - game.areas[seat][domain]


def _is_held_up(better: Civ, worse: Civ, seat: int, domain: int) -> bool:
    is_blocked = better.embargoes[seat][domain] and not worse.embargoes[seat][domain]
    return bool(is_blocked) or _gap(better, seat, domain) > _gap(worse, seat, domain)
