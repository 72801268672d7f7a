"""From what people call a bot (a path, `house:NAME` or `model:NAME`) to one that can play."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from arena import house
from arena.bundles import languages, prompt_files
from arena.bundles.bundle import Bundle, BundleError, BundleLimits
from arena.bundles.engine_settings import entry_to_build, read_arguments, read_engine
from arena.bundles.parameters import (
    Parameter,
    read_parameters,
    split_values,
    values_of,
    with_values,
)
from arena.bundles.requirements import Requirements, read_requirements, with_defaults
from arena.bundles.settings_file import game_of, require_game
from arena.bundles.sources import SAMPLE
from arena.bundles.unpacking import unpack, unpack_file
from arena.games import find_game
from arena.kit import add_kit, has_kit, may_use_kit, packages_for_bots, packages_on_demand
from arena.models import catalog
from arena.models.line import ModelAccess
from arena.players.bot import Contestant
from arena.players.engines import PROTOCOLS, Engine
from arena.players.human import NO_PROGRAM
from arena.players.prompted import PromptBot
from arena.players.text import TextBot
from arena.reports.log_advice import advice_from_build, lfs_advice
from arena.reports.report import Report
from arena.text import printable
from hegemon_kit.refereed import NO_MODELS, starts_its_bots
from hegemon_kit.rules import Json
from sandbox.interface import BuildFailed, Sandbox
from sandbox.runtimes import RUNTIMES

_MAY_LOOK_LIKE = {"cpp": "c", "typescript": "javascript"}


class Unplayable(Exception):
    """The bot cannot be unpacked or built."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


def load(
    sandbox: Sandbox,
    bot: str | Path,
    game: str,
    limits: BundleLimits | None = None,
    tell: Callable[[str], None] = lambda note: None,
    preferred_versions: Sequence[str] = (),
    access: Callable[[str], ModelAccess | None] | None = None,
) -> Contestant:
    """`tell` is called with what unpacking chose and left out, and with what was installed.

    `access` is given the name of the bot's model. By default it uses this machine's settings.
    """
    access = access or local_access
    with _workshop() as folder:
        if is_bare_model(bot):
            require_askable(game)
            return PromptBot(str(bot), NO_PROGRAM, model=access(str(bot).split(":", 1)[1]))
        name, path = locate(bot, game)
        bundle = unpack(path, folder, limits or BundleLimits())
        require_game(bundle, find_game(game).name)
        for note in bundle.notes:
            tell(note)
        if model := prompt_files.model_of(bundle):
            require_askable(game)
        elif bundle.runtime == prompt_files.RUNTIME:
            where = " Then name their folder." * path.is_file()
            raise BundleError(f"This prompt names no model. {prompt_files.HOW_TO_NAME}{where}")
        values = values_of(read_parameters(bundle), split_values(str(bot))[1])
        granted = access(model) if model else None
        contestant = _build(sandbox, name, bundle, game, preferred_versions=preferred_versions)
        contestant = replace(contestant, model=granted, parameters=values)
    if packages := contestant.program.packages:
        tell(f"Packages: {', '.join(packages)}.")
    for note in contestant.notes:
        tell(note)
    return contestant


def is_bare_model(bot: str | Path) -> bool:
    return isinstance(bot, str) and bot.startswith(catalog.PREFIX)


def require_askable(game: str) -> None:
    if starts_its_bots(find_game(game)):
        raise Unplayable(Report("model", NO_MODELS))


def local_access(name: str) -> ModelAccess:
    try:
        return ModelAccess(catalog.find_model(name), catalog.number(catalog.TOKENS))
    except catalog.InvalidModel as error:
        raise Unplayable(Report("model", str(error))) from None


def load_archive(
    sandbox: Sandbox,
    name: str,
    file: BinaryIO,
    limits: BundleLimits,
    game: str,
    packages: Sequence[str] | None = None,
) -> Contestant:
    """`packages` are those of an earlier build. They take the place of the bot's requirements.

    It has no model until the caller gives it one.
    """
    with _workshop() as folder:
        bundle, values = unpack_file(file, "bot.zip", folder, limits), {}
        # Uploads are refused for this. A bot from before parameters may have its own such table.
        with suppress(BundleError):
            values = values_of(read_parameters(bundle), {})
        return replace(_build(sandbox, name, bundle, game, packages), parameters=values)


def parameters_of(bot: str, game: str) -> tuple[dict[str, Parameter], Json]:
    """Those that it declares, and the values with which it would play. It needs no build."""
    with _workshop() as folder:
        declared = read_parameters(unpack(locate(bot, game)[1], folder))
        return declared, values_of(declared, split_values(bot)[1])


def declared_game(path: Path) -> str | None:
    """The game that a bot names. What is wrong with the bot is told when it is loaded."""
    path = Path(split_values(str(path))[0])
    with suppress(Unplayable, OSError), _workshop() as folder:
        bundle = unpack(path, folder)
        is_one_file_of_it = path.is_file() and languages.suffix_of(path.name) in languages.RUNTIMES
        return (
            game_of(path.parent, path.name) if is_one_file_of_it else game_of(folder, bundle.entry)
        )
    return None


def locate(bot: str | Path, game: str) -> tuple[str, Path]:
    """A bot's name for tables and replays, and its source."""
    if isinstance(bot, str) and (split := split_values(bot))[1]:
        name, path = locate(split[0], game)
        return printable(with_values(name, split[1])), path
    if isinstance(bot, str) and bot.startswith(house.PREFIX):
        bots = {house.PREFIX + name: one for name, one in house.house_bots(game).items()}
        if bot not in bots:
            cure = f"Choose one of: {', '.join(bots)}." if bots else "This game has no house bots."
            raise Unplayable(Report("bundle", f"There is no {bot}.", cure))
        return bot, bots[bot].source

    path = Path(bot)
    if not path.exists():
        cure = "Name a source file, a folder, an archive, or a house bot such as house:random."
        raise Unplayable(Report("bundle", f"There is no file or folder {bot}.", cure))
    return printable(name_of(path.resolve())), path


def name_of(path: Path) -> str:
    if path.is_dir():
        return path.name
    if path.stem.lower() == "main" or path.name == "run.sh":
        return path.parent.name
    return path.stem.removesuffix(".tar")


@contextmanager
def _workshop() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hegemon-") as folder:
        try:
            yield Path(folder) / "bot"
        except BundleError as error:
            raise Unplayable(Report("bundle", str(error))) from None


def _build(
    sandbox: Sandbox,
    name: str,
    bundle: Bundle,
    game: str,
    packages: Sequence[str] | None = None,
    preferred_versions: Sequence[str] = (),
) -> Contestant:
    if bundle.runtime == prompt_files.RUNTIME:
        return PromptBot(name, NO_PROGRAM, prompt_files.read_prompt(bundle))
    source, named = bundle.source, Requirements()
    arguments = read_arguments(bundle)
    if engine := read_engine(bundle, PROTOCOLS):
        _require_its_game(engine.protocol, game)
        source = replace(source, entry=entry_to_build(bundle))
    if bundle.runtime == "python":
        if packages is None:
            named = read_requirements(bundle.folder, bundle.entry, sandbox.offered_packages)
        given = *packages_for_bots(game), *packages_on_demand(bundle.folder, game)
        wanted = with_defaults(packages or named.lines, given)
        source = replace(source, packages=wanted, preferred_versions=tuple(preferred_versions))
        _give_kit(bundle, game)
    try:
        program = replace(sandbox.build(source), arguments=arguments)
    except BuildFailed as error:
        report = Report(
            "build", error.summary, _build_advice(bundle, error.output), log=error.output
        )
        raise Unplayable(report) from None
    notes = named.notes(sandbox.offered_packages, program.packages)
    if engine:
        return Engine(name, program, engine.protocol, engine.options, notes=notes)
    return (TextBot if find_game(game).speaks_text else Contestant)(name, program, notes=notes)


def _require_its_game(protocol: str, game: str) -> None:
    if (its_game := PROTOCOLS[protocol].game) != game:
        summary = f"A {protocol.upper()} engine plays {its_game}, not {find_game(game).name}."
        cure = "Choose that game, or remove the protocol from hegemon.toml."
        raise Unplayable(Report("bundle", summary, cure))


def _give_kit(bundle: Bundle, game: str) -> None:
    entry = Path(bundle.entry)
    has_its_own = any(has_kit(bundle.folder / above) for above in entry.parents)
    if not has_its_own and may_use_kit(bundle.folder):
        add_kit(bundle.folder / entry.parent, game)


def _build_advice(bundle: Bundle, output: str) -> str:
    with (bundle.folder / bundle.source.entry).open(errors="replace") as entry:
        suffix = languages.suffix_by_content(entry.read(SAMPLE))
    runtime = languages.RUNTIMES.get(suffix or "", bundle.runtime)
    if runtime in (bundle.runtime, _MAY_LOOK_LIKE.get(bundle.runtime)):
        return f"{advice_from_build(output)} {lfs_advice(bundle.folder, output) or ''}".strip()
    meant, built = RUNTIMES[runtime].title, RUNTIMES[bundle.runtime].title
    return (
        f"This looks like {meant}, but it was built as {built}. Choose {meant} as the language in "
        f"the editor, or name the file {languages.ENTRIES[runtime]}."
    )
