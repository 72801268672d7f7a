"""A beam search for the ways to play out a turn without seeing a new card."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import NamedTuple

from hegemon_kit import Civ, actions

from .judge import Judge


class Line(NamedTuple):
    value: float
    actions: tuple[str, ...]
    game: Civ
    """The position after the actions."""


Offer = Callable[[Civ], list[str]]
by_value = itemgetter(0)
_FROM_HAND = ("discard", "give")


def permanent_effects(game: Civ) -> list[str]:
    return [name for name in game.legal() if actions.ACTIONS[name].effect]


def sure_effects(game: Civ) -> list[str]:
    """The effects whose outcome is certain, less those that are aimed at nothing."""
    closing = len(game.deck) - game.drawn < 5 * game.players
    offered = []
    for name in game.legal():
        verb, domain, target, effect = actions.ACTIONS[name]
        if verb == "embargo":
            useful = closing or game.areas[target][domain] >= 2
        elif verb == "democracy":
            useful = game.cards_for_hegemony(target, domain) - game.areas[target][domain] <= 4
        elif verb == "attack":
            useful = any(game.areas[seat][domain] for seat in game.opponents[game.seat])
        else:
            useful = effect is not None
        if useful:
            offered.append(name)
    return offered


def finish_steps(judge: Judge, game: Civ, so_far: tuple[str, ...] = ()) -> list[Line]:
    """Every distinct way to do the steps that are owed."""
    if not game.pending:
        return [Line(judge.value(game), so_far, game)]
    lines: list[Line] = []
    _step(judge, game, so_far, -1, lines)
    return lines


def shed(judge: Judge, game: Civ, exact: int) -> list[Line]:
    """Like `finish_steps`, for a hand that may be too large to try every way of parting with cards.

    Cards go one at a time, the least missed first, until only `exact` are left to go or to keep.
    """
    so_far: tuple[str, ...] = ()
    while exact < len(game.pending) < sum(game.hands[game.seat]) - exact:
        if game.pending[0] not in _FROM_HAND:
            break
        options = []
        for name in game.legal():
            after = game.copy()
            after.apply(name)
            options.append(Line(judge.estimate(after), (*so_far, name), after))
        _, so_far, game = max(options, key=by_value)
    return finish_steps(judge, game, so_far)


def _step(judge: Judge, game: Civ, so_far: tuple[str, ...], lowest: int, lines: list[Line]) -> None:
    # Order does not matter among steps of one kind, so they go in standard order only.
    pending = game.pending
    repeats = len(pending) > 1 and pending[1] == pending[0]
    from_hand = repeats and pending[0] in _FROM_HAND
    for name in game.legal():
        domain = actions.ACTIONS[name].domain
        if domain < lowest:
            continue
        if from_hand and sum(game.hands[game.seat][domain:]) < len(pending):
            break
        after = game.copy()
        after.apply(name)
        if after.pending:
            _step(judge, after, (*so_far, name), domain if repeats else -1, lines)
        else:
            lines.append(Line(judge.value(after), (*so_far, name), after))


def extend(
    judge: Judge,
    starts: list[Line],
    offer: Offer,
    width: int,
    slack: float,
    out_of_time: Callable[[], bool],
) -> Line:
    """The best of `starts`, and of what more effects make of them.

    Each round follows the `width` best new lines whose last effect lost less than `slack`.
    """
    # Lines of equal value are mostly one position reached in two orders, so only one is followed.
    found = {line.value: line for line in starts}
    promising = list(found.values())
    while promising and max(found) < 1:
        beam, promising = sorted(promising, key=by_value, reverse=True)[:width], []
        for parent in beam:
            if out_of_time():
                break
            for line in _one_more_effect(judge, parent, offer):
                if found.setdefault(line.value, line) is line and line.value > parent.value - slack:
                    promising.append(line)
    return found[max(found)]


def _one_more_effect(judge: Judge, line: Line, offer: Offer) -> Iterator[Line]:
    for name in offer(line.game):
        after = line.game.copy()
        after.apply(name)
        yield from finish_steps(judge, after, (*line.actions, name))
