"""Which of OpenSpiel's games can be played here, and why the others cannot."""

from functools import cache
from typing import Any

import pyspiel

from hegemon_kit.rules import GameError
from hegemon_kit.traits import MAX_PLAYERS

from .adapter import VERSION, OpenSpielGame
from .traits import PREFIX, traits_of

_Type = pyspiel.GameType


@cache
def _registered() -> dict[str, Any]:
    return {kind.short_name: kind for kind in pyspiel.registered_games()}


def refusal(name: str) -> str | None:
    kind = _registered()[name]
    if not kind.default_loadable:
        return "it is built from another game or from a file"
    if kind.dynamics == _Type.Dynamics.MEAN_FIELD:
        return "its player stands for a whole crowd"
    if kind.chance_mode == _Type.ChanceMode.SAMPLED_STOCHASTIC:
        return "it draws its own chance, so a deal could not be repeated or checked"
    return traits_of(name).refusal


def playable_names() -> list[str]:
    return sorted(name for name in _registered() if not refusal(name))


@cache
def game_named(name: str) -> type[OpenSpielGame]:
    if name not in _registered():
        raise GameError(f"OpenSpiel has no game {name!r:.80}. {_advice(name)}")
    if reason := refusal(name):
        raise GameError(
            f"{PREFIX}{name} cannot be played here: {reason}. `hegemon game list` names those "
            "that can."
        )
    kind, traits = _registered()[name], traits_of(name)
    most = min(kind.max_num_players, MAX_PLAYERS)
    sizes = range(max(min(2, most), kind.min_num_players), most + 1)
    if kind.utility == _Type.Utility.IDENTICAL:
        traits = traits._replace(teams=1)
    is_open = kind.information == _Type.Information.PERFECT_INFORMATION
    needs_it = ("spiel", "hegemon_kit") if is_open else ("spiel",)
    declared = {
        "kind": kind,
        "traits": traits,
        "name": PREFIX + name,
        "title": traits.title or kind.long_name[:1].upper() + kind.long_name[1:].replace("_", " "),
        "tagline": traits.goal,
        "table_sizes": traits.table_sizes or tuple(sizes),
        "perfect_information": is_open,
        "packages_on_demand": {f"open_spiel=={VERSION}": needs_it},
        # This option hides where the players start.
        "paired_deals": False if "fully_obs" in kind.parameter_specification else None,
        "secret_move_count": traits.secret_move_count,
        # The table sets the players. Options come from replays and forms, so none names a file.
        "defaults": {
            key: value
            for key, value in sorted(kind.parameter_specification.items())
            if key not in ("players", "numPlayers") and not key.endswith("_file")
        },
    }
    return type(name, (OpenSpielGame,), declared)


def _advice(name: str) -> str:
    from difflib import get_close_matches

    if "(" in name:
        return "Give parameters as --option KEY=VALUE."
    close = get_close_matches(name[:80].lower(), playable_names(), n=1)
    return f"Did you mean {PREFIX}{close[0]}?" if close else "`hegemon game list` names its games."
