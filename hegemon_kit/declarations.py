"""game.toml: what a game with a referee program declares."""

import os
import tomllib
from typing import Any

from .refereed import RefereedGame
from .rules import GameError, Json

DECLARATIONS = "game.toml"
_TEXT, _FLAG = (str, "text"), (bool, "true or false")
_TEXTS = (list[str], "a list of texts")
_KINDS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(("name", "title", "tagline", "credit", "anchor", "ranked_by"), _TEXT),
    **dict.fromkeys(("referee", "bots"), _TEXT),
    **dict.fromkeys(("perfect_information", "public_actions", "paired_deals"), _FLAG),
    **dict.fromkeys(("lower_is_better", "random_bot", "uses_chance"), _FLAG),
    **dict.fromkeys(("arguments", "bot_packages", "public_files"), _TEXTS),
    "table_sizes": (list[int], "a list such as [2, 4]"),
    "default_clock": (list[int], "the free time and the bank in ms, such as [100, 5000]"),
    "max_moves": (int, "a whole number"),
    "worst_score": (int | float, "a number"),
    "defaults": (dict, "a table"),
    "house_bots": (dict[str, str], "a table with a sentence on each bot"),
    "seats_by_side": (list | dict, "such as [[0, 2], [1, 3]], or a table of those by table size"),
    "default_action": (str | int | float | list | dict, "an action"),
}
_FOR_PLAY_ALONE = {"referee", "house_bots", "anchor", "bot_packages", "public_files"}


def read_declarations(folder: str) -> type[RefereedGame]:
    """Runs none of the folder's code. Raises GameError."""
    try:
        with open(os.path.join(folder, DECLARATIONS), encoding="utf-8-sig") as file:
            declared = tomllib.loads(file.read())
    except (ValueError, OSError) as error:
        raise GameError(f"{DECLARATIONS} cannot be read as TOML in UTF-8: {error}") from None
    game = refereed_game(declared)
    referee = os.path.normpath(game.referee.replace("\\", "/") or ".")
    is_inside = not os.path.isabs(referee) and referee.split("/")[0] not in (".", "..")
    if not is_inside or not os.path.exists(os.path.join(folder, referee)):
        raise GameError(
            f'{DECLARATIONS} needs a line such as referee = "referee.cpp", which names a file or '
            f"a folder in {folder}. It has {game.referee!r}."
        )
    game.referee, game.folder = referee, folder
    return game


def refereed_game(declared: Json) -> type[RefereedGame]:
    """The declarations may come from a stranger's replay. Raises GameError."""
    for key, value in declared.items():
        if key not in _KINDS:
            raise GameError(f"{DECLARATIONS} has no key {key!r:.60}. It has: {', '.join(_KINDS)}.")
        if not _is_of(value, _KINDS[key][0]):
            raise GameError(f"In {DECLARATIONS}, {key} must be {_KINDS[key][1]}.")
    traits = dict(declared)
    bots = traits.pop("bots", "text" if "arguments" in declared else "json")
    if bots not in ("json", "text"):
        raise GameError(f'In {DECLARATIONS}, bots must be "json" or "text", not {bots!r:.60}.')
    has_random_bot = traits.pop("random_bot", bots == "json")
    if "arguments" in declared:
        if not any("{bot" in word for word in declared["arguments"]):
            raise GameError(f'In {DECLARATIONS}, arguments must have "{{bots}}" or "{{bot0}}".')
        if bots == "json" or has_random_bot:
            raise GameError(
                f"In {DECLARATIONS}, a referee with arguments talks to the bots itself, in its own "
                "words. Delete the lines for bots and random_bot."
            )
    if has_random_bot and bots == "text":
        raise GameError(f"house:random cannot play text. Delete random_bot from {DECLARATIONS}.")
    is_open = traits.pop("perfect_information", False)
    traits = {
        "anchor": "random" if has_random_bot else next(iter(declared.get("house_bots", ())), ""),
        "public_actions": is_open,
        "paired_deals": is_open,
        **traits,
        "declared": {key: declared[key] for key in declared if key not in _FOR_PLAY_ALONE},
        "is_open": is_open,
        "speaks_text": bots == "text",
        "has_random_bot": has_random_bot,
    }
    if "default_action" in declared:
        traits["default_action"] = lambda game, seat: declared["default_action"]
    if clock := traits.pop("default_clock", None):
        if len(clock) != 2 or min(clock) < 0:
            raise GameError(
                f"In {DECLARATIONS}, default_clock must be {_KINDS['default_clock'][1]}."
            )
        traits["default_clock"] = classmethod(lambda game, options=None: tuple(clock))
    if sides := traits.pop("seats_by_side", None):
        by_size = sides if isinstance(sides, dict) else {str(sum(map(_size, sides))): sides}
        traits["seats_by_side"] = classmethod(
            lambda game, players, options: (
                by_size.get(str(players)) or [[seat] for seat in range(players)]
            )
        )
    return type(DECLARATIONS, (RefereedGame,), traits)


def _size(side: object) -> int:
    return len(side) if isinstance(side, list) else 1


def _is_of(value: Any, kind: Any) -> bool:
    if origin := getattr(kind, "__origin__", None):  # such as list[int]
        items = value.values() if isinstance(value, dict) else value
        return type(value) is origin and all(type(item) is kind.__args__[-1] for item in items)
    return isinstance(value, kind)
