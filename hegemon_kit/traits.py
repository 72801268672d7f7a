"""What a game declares. All of it is known without starting one."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, ClassVar

from .rules import InvalidSetup, Json
from .values import as_json, as_text

MAX_PLAYERS = 8
DEFAULT_MOVE_MS, DEFAULT_BANK_MS = 100, 5000
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "an object",
}


class Traits:
    __slots__ = ()

    name: ClassVar[str]
    table_sizes: ClassVar[tuple[int, ...]]
    title: ClassVar[str]
    """The name that people read. By default it is made from `name`."""
    tagline: ClassVar[str] = ""
    """A sentence for the site's home page."""
    credit: ClassVar[str] = ""
    """Whose game it is, for the foot of the site's pages."""
    defaults: ClassVar[Json] = {}
    """The options, with their default values."""
    perfect_information: ClassVar[bool] = False
    paired_deals: ClassVar[bool | None] = None
    """Whether all the games of a match share one deal. If None, only with perfect information."""
    ranked_by: ClassVar[str | None] = None
    """One of wins, score and relative. If None: wins with several sides, and else score."""
    lower_is_better: ClassVar[bool] = False
    worst_score: ClassVar[float | None] = None
    """What a failed game scores, where games are ranked by their scores."""
    speaks_text: ClassVar[bool] = False
    """Whether its bots read plain text from its referee program, and not our protocol."""
    has_random_bot: ClassVar[bool] = True
    """Whether `house:random` can play it."""
    secret_move_count: ClassVar[bool] = False
    """If true, a message's `id` counts only that seat's own decisions."""
    house_bots: ClassVar[dict[str, str]] = {}
    """A sentence on each bot in the game's `bots/` folder, weakest first."""
    anchor: ClassVar[str] = "random"
    """The house bot from which ratings are measured, if any. Its play must never change."""
    bot_packages: ClassVar[tuple[str, ...]] = ()
    """Packages that each of its Python bots gets, written as in a requirements.txt."""
    packages_on_demand: ClassVar[dict[str, tuple[str, ...]]] = {}
    """Large packages, each with the modules that need it. Only a bot that names one gets it."""
    public_files: ClassVar[tuple[str, ...]] = ()
    """What in bots/, data/ and review/ may be downloaded, or reach a bot's sandbox."""
    optional_modules: ClassVar[tuple[str, ...]] = ()
    """Those beside a bundled game's rules that `optional_module` may load."""
    folder: ClassVar[str | None] = None
    """Set when the game is loaded."""

    def __init_subclass__(cls) -> None:
        if isinstance(vars(cls).get("name"), str) and "title" not in vars(cls):
            cls.title = cls.name.replace("_", " ").capitalize()

    @classmethod
    def all_options(cls, chosen: Json | None = None) -> Json:
        """The defaults, with the chosen values in their place. Raises InvalidSetup."""
        options: Json = as_json(cls.defaults)
        if not isinstance(chosen, dict | None):
            raise InvalidSetup("the options must be an object")
        for key, value in as_json(chosen or {}).items():
            if key not in options:
                known = f"Its options are: {', '.join(options)}" if options else "It has none"
                raise InvalidSetup(f"{cls.name} has no option {key!r}. {known}")
            kind = type(options[key])
            if kind in _KINDS and type(value) is not kind and (kind, type(value)) != (float, int):
                raise InvalidSetup(f"the option {key} must be {_KINDS[kind]}, not {as_text(value)}")
            options[key] = value
        return options

    @classmethod
    def seats_by_side(cls, players: int, options: Json) -> Iterable[Iterable[int]]:
        return [(seat,) for seat in range(players)]

    @classmethod
    def ranking_in_force(cls, players: int, options: Json) -> tuple[str | None, float | None]:
        """`ranked_by` and `worst_score`, for a library whose options change them."""
        return cls.ranked_by, cls.worst_score

    @classmethod
    def default_clock(cls, options: Json | None = None) -> tuple[int, int]:
        """The free time for a decision and the bank, in ms, where nobody has set others."""
        return DEFAULT_MOVE_MS, DEFAULT_BANK_MS


def optional_module(game: type[Traits], name: str) -> Any:
    """A part that the rules themselves know nothing of, or None if the game does not declare it.

    model       `Model(start, random)`, which guesses at the secrets for a bot's `sample()`
    native      a compiled model, with `POLICIES`, `playouts`, `episode` and `files_for_bots`
    viewer      `Viewer(game)` and `SeatViewer(game, seat)`, which feed the scripts in web/
    vocabulary  `VOCABULARY`, the words of a bot's page
    """
    return module_beside(game, name) if name in game.optional_modules else None


def module_beside(game: type[Traits], name: str) -> Any:
    return import_module(f"..{name}", game.__module__)
