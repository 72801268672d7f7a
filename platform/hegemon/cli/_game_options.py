"""`--game` and `--option`, for every command that takes them."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

from arena.games import find_game, typed_options
from arena.text import printable
from hegemon_kit.games import DEFAULT_GAME, is_name
from hegemon_kit.narration import sizes_in_words
from hegemon_kit.rules import GameError, InvalidSetup, Json
from hegemon_kit.sides import Shape, shape_of
from sandbox.interface import SandboxError

from . import config_folder


class GameType(click.ParamType):  # type: ignore[type-arg]
    """Gives a game's name, or the full path of a folder whose game loads."""

    name = "game"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            rules = find_game(value)
        except SandboxError as error:
            message = f"a game's folder runs in the sandbox, which failed: {error}"
            raise click.ClickException(printable(message)) from None
        except GameError as error:
            # Not Path, which raises on a name that is too long.
            if is_name(value) or os.path.exists(value):  # noqa: PTH110
                raise click.ClickException(printable(str(error))) from None
            self.fail(printable(str(error)), param, ctx)
        return rules.name if is_name(value) or rules.folder is None else rules.folder


game_option = click.option(
    "--game",
    type=GameType(),
    default=DEFAULT_GAME,
    show_default=True,
    help="A name from `hegemon game list`, or a game's folder.",
)
bots_game_option = click.option(
    "--game",
    "given_game",
    type=GameType(),
    help="A name from `hegemon game list`, or a game's folder. "
    f"[default: the game in the bots' hegemon.toml, or else {DEFAULT_GAME}]",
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


def choose_game(given: str | None, bots: Iterable[str | Path], *, by_majority: bool = False) -> str:
    """`--game`, or else the game that the bots name.

    With `by_majority` the bots are strangers', and a few of them must not choose for the others.
    """
    from arena.contestants import declared_game  # only now, as `hegemon new` runs on Windows too

    if given:
        remember_game(given)
        return given
    games = {bot: declared_game(Path(bot)) for bot in bots}
    votes = Counter(game or DEFAULT_GAME for game in games.values())
    named = {game: bot for bot, game in games.items() if game}
    if by_majority and votes:
        [(game, count)] = votes.most_common(1)
        if 2 * count > len(games) and (game in named or not named):
            return _find_named(game) if named else game
        found = ", ".join(f"{[*games.values()].count(game)} for {game}" for game in named)
        raise click.UsageError(f"of {len(games)} bots, there are {found}. Choose with --game.")
    if len(named) > 1:
        found = ", and ".join(f"{bot} is for {game}" for game, bot in named.items())
        raise click.UsageError(printable(f"{found}. Name bots of one game."))
    return _find_named(*named) if named else DEFAULT_GAME


def remember_game(game: str) -> None:
    """A bot gives only its game's name. The person says which folder that is, and so trusts it."""
    with suppress(OSError):
        note = config_folder() / "games" / find_game(game).name
        if is_name(game):
            note.unlink(missing_ok=True)
        else:
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_bytes(os.fsencode(game))


def _find_named(name: str) -> str:
    with suppress(OSError):
        folder = os.fsdecode((config_folder() / "games" / name).read_bytes())
        if Path(folder).is_dir() and find_game(GameType().convert(folder, None, None)).name == name:
            click.echo(printable(f"The game is {name}, from {folder}."), err=True)
            return folder
    if not is_name(name):
        raise click.UsageError(
            f"hegemon.toml names the game {name}, which does not come with Hegemon. Give its "
            f"folder once, with --game FOLDER. `hegemon game fetch {name}` gets it from a site."
        )
    return GameType().convert(name, None, None)


def split_options(written: Sequence[str]) -> dict[str, str]:
    for text in written:
        if "=" not in text:
            raise click.BadParameter(
                printable(f"write {text} as KEY=VALUE."), param_hint="--option"
            )
    return {key.strip(): text.strip() for key, text in (one.split("=", 1) for one in written)}


def read_options(game: str, written: Sequence[str]) -> Json:
    options = typed_options(rules := find_game(game), split_options(written))
    try:
        rules.all_options(options)
    except InvalidSetup as error:
        raise click.BadParameter(printable(f"{error}."), param_hint="--option") from None
    return options


def table_size(game: str, players: int | None) -> int:
    """The size that was asked for, if the game has it, or else its smallest."""
    rules = find_game(game)
    if players is not None and players not in rules.table_sizes:
        sizes = sizes_in_words(rules)
        raise click.BadParameter(
            f"{rules.name} is for {sizes} players, not {players}.", param_hint="--players"
        )
    return players or rules.table_sizes[0]


def shape_for(game: str, options: Json, players: int | None) -> Shape:
    try:
        return shape_of(find_game(game), table_size(game, players), options)
    except (GameError, InvalidSetup) as error:
        raise click.ClickException(printable(str(error))) from None
