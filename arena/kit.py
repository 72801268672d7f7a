"""Gives a Python bot its copy of the kit, with the games that it may search."""

import shutil
from pathlib import Path

import hegemon_kit
from arena.bundles.requirements import with_defaults
from arena.games import find_game, has_python_rules
from arena.games.files import packages_of
from arena.rules.publishing import files_for_bots
from hegemon_kit.decision import RULES_FOLDER
from hegemon_kit.games import BUNDLED, DEFAULT_GAME, FAMILIES, IN_A_BOTS_KIT, is_name
from hegemon_kit.traits import optional_module


def names_any(folder: Path, *modules: str) -> bool:
    """Code cannot import what it never names."""
    sources = (path.read_bytes() for path in folder.rglob("*.py") if path.is_file())
    return any(module.encode() in source for source in sources for module in modules)


def packages_for_bots(game: str) -> tuple[str, ...]:
    """Those that the game gives, and those that a bot's copy of it needs."""
    rules = find_game(game)
    has_copies = rules.perfect_information and not is_name(game) and has_python_rules(game)
    return with_defaults(rules.bot_packages, packages_of(Path(game)) if has_copies else ())


def packages_on_demand(folder: Path, game: str) -> list[str]:
    offered = find_game(game).packages_on_demand.items()
    return [package for package, modules in offered if names_any(folder, *modules)]


def may_use_kit(folder: Path) -> bool:
    """Compiling the kit is most of a small bot's build. A data file could hide an import."""
    has_data = any(path.suffix != ".py" and path.is_file() for path in folder.rglob("*"))
    return has_data or names_any(folder, "hegemon_kit")


def has_kit(folder: Path) -> bool:
    kit = folder / "hegemon_kit"
    return kit.exists() or kit.is_symlink() or kit.with_suffix(".py").exists()


def add_kit(folder: Path, game: str) -> None:
    """Copy `hegemon_kit/` into a bot's source folder. A bot that brings its own keeps it."""
    if has_kit(folder):
        return
    kit, rules = folder / "hegemon_kit", find_game(game)
    bundled = kit / Path(IN_A_BOTS_KIT).name
    # The kit offers the default game's names to every bot.
    wanted = [DEFAULT_GAME]
    if rules.perfect_information or packages_on_demand(folder, game):
        wanted += [family for family in FAMILIES if game.startswith(f"{family}:")]
    _copy_modules(Path(hegemon_kit.__path__[0]), kit)
    for source in Path(BUNDLED).iterdir():
        if source.stem in wanted:
            _copy_modules(source, bundled / source.name)
    if native := optional_module(rules, "native"):
        for name, path in native.files_for_bots().items():
            _copy(Path(path), bundled / rules.name / name)
    for name, path in files_for_bots(game).items():
        _copy(path, kit / Path(RULES_FOLDER).name / name)


def _copy_modules(source: Path, target: Path) -> None:
    """Only what can be imported, which leaves out a game's bots, starters and pictures."""
    if source.suffix == ".py" and source.is_file():
        _copy(source, target)
    elif (source / "__init__.py").exists():
        for path in source.iterdir():
            _copy_modules(path, target / path.name)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
