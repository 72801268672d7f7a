"""Every import path and name that a release offered and that has since changed.

Each of Hegemon's packages calls `install`, and a bot's copy of the kit includes this file. New code
uses only the new names.
"""

import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# Old name: new name. A module's row also covers the modules inside it. In a row for a name, which
# has a colon, both modules have today's paths.
OLD_NAMES = {
    "arena.bundles.encodings": "arena.encodings",
    "arena.bundles.members": "arena.bundles.listing",
    "arena.clues": "arena.reports.log_advice",
    "arena.deals": "arena.play.deals",
    "arena.diagnosis": "arena.reports.diagnosis",
    "arena.faults": "arena.play.faults",
    "arena.human": "arena.play.human",
    "arena.logs": "arena.play.logs",
    "arena.protocol": "arena.play.protocol",
    "arena.referee": "arena.play.referee",
    "arena.replay_files": "arena.play.replay_files",
    "arena.rosters": "arena.courses.rosters",
    "arena.scoreboard": "arena.reports.scoreboard",
    "arena.seat": "arena.play.seat",
    "arena.sequential": "arena.ratings.sequential",
    "arena.series": "arena.play.series",
    "arena.stopwatch": "arena.play.stopwatch",
    "arena.tournaments.submissions": "arena.courses.submissions",
    "arena.wire": "arena.play.pipes",
    "engine.civ.state": "engine.civ.game",
    "hegemon_kit.encoding": "engine.civ.kit.encoding",
    "hegemon_kit.messages": "engine.civ.kit.messages",
    "hegemon_kit.sampling": "engine.civ.kit.sampling",
    "hegemon_kit.unseen": "engine.civ.kit.unseen",
    "sandbox.containers.links": "sandbox.containers.connections",
    "sandbox.local.walls": "sandbox.local.confinement",
    "arena.courses.rosters:MOST_BYTES": "arena.courses.rosters:MAX_BYTES",
    "arena.courses.rosters:MOST_STUDENTS": "arena.courses.rosters:MAX_STUDENTS",
    "arena.courses.rosters:LONGEST_CELL": "arena.courses.rosters:MAX_CELL_LENGTH",
    "arena.bundles.streams:MOST_JOINED_STREAMS": "arena.bundles.streams:MAX_JOINED_STREAMS",
    "arena.bundles.unpacking:MOST_INNER_ARCHIVES": "arena.bundles.unpacking:MAX_INNER_ARCHIVES",
    "arena.bundles.junk:by_company": "arena.bundles.junk:by_neighbours",
    "arena.play.pipes:Wire": "arena.play.pipes:BotPipes",
    "arena.play.series:available_cores": "arena.play.referee:available_cores",
    "arena.reports.log_advice:cure_from_log": "arena.reports.log_advice:advice_from_log",
    "engine.civ.kit.unseen:Unseen.mend": "engine.civ.kit.unseen:Unseen.repair",
    "hegemon_kit.environment:CivEnv": "hegemon_kit.environment:GameEnv",
}

_KIT = "hegemon_kit."
_ENGINE_IN_KIT = "hegemon_kit.engine"


def install() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


def share_engine() -> None:
    """Make the kit's `engine` the platform's own, so that each class exists only once."""
    OLD_NAMES[_ENGINE_IN_KIT] = "engine"
    sys.modules[_ENGINE_IN_KIT] = import_module("engine")


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        loader: Any
        if moved := _new_path(name):
            loader = _Alias(moved)
            return ModuleSpec(name, loader)
        if _in_table(name) in _RENAMED_IN and (spec := PathFinder.find_spec(name, path)):
            loader = spec.loader
            loader.exec_module = partial(_run_with_old_names, loader.exec_module)
            return spec
        return None


class _Alias:
    def __init__(self, new_path: str) -> None:
        self._new_path = new_path

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._new_path)


def _new_path(name: str) -> str | None:
    package = _in_table(name)
    while package and package not in OLD_NAMES:
        package = package.rpartition(".")[0]
    moved = _in_table(name).replace(package, OLD_NAMES[package], 1) if package else None
    return moved and _importable(moved, name)


def _in_table(name: str) -> str:
    """The table calls the engine `engine`, also where only the kit's copy of it exists."""
    is_own_copy = name.startswith(_ENGINE_IN_KIT) and _ENGINE_IN_KIT not in OLD_NAMES
    return name.removeprefix(_KIT) if is_own_copy else name


def _importable(name: str, asked_as: str) -> str:
    in_kit = name.startswith("engine") and asked_as.startswith(_KIT)
    return _KIT + name if in_kit and _ENGINE_IN_KIT not in OLD_NAMES else name


def _run_with_old_names(run: Any, module: ModuleType) -> None:
    """A name in the module is looked up when it is used, as its new home may import this one."""
    run(module)
    prefix = f"{_in_table(module.__name__)}:"
    rows = {
        old.removeprefix(prefix): new for old, new in OLD_NAMES.items() if old.startswith(prefix)
    }

    def look_up(name: str) -> Any:
        if name not in rows:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        path, _, attributes = rows[name].partition(":")
        found = import_module(_importable(path, module.__name__))
        for attribute in attributes.split("."):
            found = getattr(found, attribute)
        return found

    vars(module)["__getattr__"] = look_up
    for name in rows:
        owner, _, member = name.partition(".")
        if member:
            setattr(getattr(module, owner), member, look_up(name))


_RENAMED_IN = {name.partition(":")[0] for name in OLD_NAMES if ":" in name}
