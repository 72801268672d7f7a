"""How a seat played: the effects that it used, and the domains that it won with."""

from collections import Counter

from .actions import ACTIONS, STEPS
from .cards import NAMES
from .position import Position
from .scoring import Ending, majorities


def habits(game: Position, seat: int) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for mover, name, _ in game.history:
        if mover == seat and name in ACTIONS:
            verb = ACTIONS[name].verb
            if verb not in STEPS and verb not in ("end", "pass"):
                counts[f"effect/{name if verb == 'permanent' else verb}"] += 1

    result = game.result
    if result and result.ranks[seat] == 1 and result.reason != Ending.FORFEIT:
        if result.reason == Ending.HEGEMONY and game.seat == seat:
            counts[f"hegemony/{NAMES[ACTIONS[game.history[-1][1]].domain]}"] = 1
        else:
            counts.update(f"majority/{NAMES[domain]}" for domain in majorities(game.areas)[seat])
    return dict(counts)
