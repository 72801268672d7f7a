"""`--game` and `--option`, for every command that takes them."""

import json
import os
from collections.abc import Sequence

import click

from arena.text import printable
from hegemon_kit.game import GameError, InvalidSetup, Json
from hegemon_kit.games import DEFAULT_GAME, find_game, is_name
from hegemon_kit.narration import sizes_in_words


class GameType(click.ParamType):  # type: ignore[type-arg]
    """Gives a game's name, or the full path of a folder whose game loads."""

    name = "game"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            folder = find_game(value).folder
        except GameError as error:
            # Not Path, which raises on a name that is too long.
            if is_name(value) or os.path.exists(value):  # noqa: PTH110
                raise click.ClickException(printable(str(error))) from None
            self.fail(printable(str(error)), param, ctx)
        return value if is_name(value) or folder is None else folder


game_option = click.option(
    "--game",
    type=GameType(),
    default=DEFAULT_GAME,
    show_default=True,
    help="A name from `hegemon game list`, or a game's folder.",
)
replay_game_option = click.option(
    "--game", type=GameType(), help="The game's folder, unless Hegemon comes with the game."
)
options_option = click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    help="Set one of the game's options. Repeat it for more.",
)


def read_options(game: str, written: Sequence[str]) -> Json:
    rules, options = find_game(game), {}
    for text in written:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            raise click.BadParameter(
                printable(f"write {text} as KEY=VALUE."), param_hint="--option"
            )
        options[key] = value if isinstance(rules.defaults.get(key), str) else _as_value(value)
    try:
        rules.all_options(options)
    except InvalidSetup as error:
        raise click.BadParameter(printable(f"{error}."), param_hint="--option") from None
    return options


def _as_value(text: str) -> object:
    try:
        return json.loads(text.lower() if text.isalpha() else text, parse_constant=str)
    except ValueError:
        return text


def table_size(game: str, players: int | None) -> int:
    """The size that was asked for, if the game has it, or else its smallest."""
    rules = find_game(game)
    if players is not None and players not in rules.table_sizes:
        sizes = sizes_in_words(rules)
        raise click.BadParameter(
            f"{rules.name} is for {sizes} players, not {players}.", param_hint="--players"
        )
    return players or rules.table_sizes[0]
