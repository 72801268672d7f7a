"""The house bots. They run in the sandbox like anybody's upload.

The folders here play any game. A game adds its own in its `bots/` folder.
"""

from pathlib import Path
from typing import NamedTuple

from arena.games import find_game
from arena.rules.publishing import is_public
from hegemon_kit.games import is_name

PREFIX = "house:"
_HERE = Path(__file__).parent


class HouseBot(NamedTuple):
    source: Path
    description: str
    is_public: bool = True
    """Whether anyone may read its source."""


def house_bots(game: str) -> dict[str, HouseBot]:
    """By name, without the prefix. Those that the game describes keep its order."""
    rules = find_game(game)
    found = Path(rules.folder, "bots").glob("[!._]*") if rules.folder else ()
    own = {path.stem: path for path in sorted(found) if path.suffix != ".md"}
    bots = {"random": HouseBot(_HERE / "random", "Takes any legal action.")}
    bots = bots if rules.has_random_bot else {}
    for name in [*rules.house_bots, *own]:
        if name in own:
            is_open = is_name(game) or is_public(f"bots/{own[name].name}", rules.public_files)
            bots[name] = HouseBot(own[name], rules.house_bots.get(name, ""), is_open)
    if rules.perfect_information:
        description = "Searches by playing many random games from the position."
        bots.setdefault("mcts", HouseBot(_HERE / "mcts", description))
    return bots


def weakest(game: str) -> str | None:
    """With its prefix. A game with a referee program may have no house bot at all."""
    return next((PREFIX + name for name in house_bots(game)), None)


def filler(game: str) -> str | None:
    """The bot for a tournament's empty seats, with its prefix: the weakest of the game's own."""
    own = (PREFIX + name for name in house_bots(game) if name not in ("random", "mcts"))
    return next(own, weakest(game))
