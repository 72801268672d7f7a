"""A game's referee program: built like a bot, and run in the sandbox."""

import contextlib
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from arena.bundles.bundle import BundleError
from arena.bundles.engine_settings import ELF
from arena.bundles.settings_file import NAME, entry_line
from arena.bundles.unpacking import unpack
from arena.games import find_game
from arena.games.files import game_files, named_packages
from arena.games.lines import LIMITS, SILENCE, Delays, Lines, NoLine
from arena.text import printable, shorten
from hegemon_kit.refereed import NO_PEOPLE, RefereedGame
from hegemon_kit.rules import GameError, Json
from sandbox.interface import (
    BuildFailed,
    Program,
    Sandbox,
)

from .conversation import Transcript
from .publishing import is_rule_file

STEP_SECONDS, START_SECONDS = 10, 30
_MAX_LINE_MIB = 8
_JAR_LAUNCHER = """public class JarLauncher {
    public static void main(String[] words) throws Throwable {
        var manifest = new java.util.jar.JarFile(%s).getManifest();
        var name = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
        if (name == null) throw new Error("The jar's manifest must name a Main-Class.");
        var main = Class.forName(name).getMethod("main", String[].class);
        main.setAccessible(true);
        java.lang.invoke.MethodHandles.lookup().unreflect(main).invoke(words);
    }
}
"""
_BUILT: dict[tuple[str, str], Program] = {}


@contextlib.contextmanager
def conversation(
    sandbox: Sandbox, game: str, record: Json | None = None, *, grows: bool = True
) -> Iterator[Transcript | None]:
    """With the referee of one game. It is None if the game has no referee program."""
    rules, recorded = find_game(game), (record or {}).get("referee")
    if not issubclass(rules, RefereedGame):
        yield None
    elif rules.arguments is not None:
        raise GameError(NO_PEOPLE)  # Only a game of bots can be run, and it needs no conversation.
    elif rules.own_referee:
        yield Transcript(recorded, rules.own_referee(), grows=grows)
    else:
        with contextlib.closing(RefereeProcess(sandbox, built_referee(sandbox, game))) as process:
            yield Transcript(recorded, process.ask, grows=grows)


def built_referee(sandbox: Sandbox, game: str) -> Program:
    """Raises GameError if it does not build."""
    known = _BUILT.get((sandbox.name, game))
    if known is None or not known.folder.exists():
        _BUILT[sandbox.name, game] = known = _build(sandbox, game)
    return known


def _build(sandbox: Sandbox, game: str) -> Program:
    with tempfile.TemporaryDirectory(prefix="hegemon-") as scratch:
        _lay_out(game, files := Path(scratch, "referee"))
        try:
            bundle = unpack(files, Path(scratch, "bundle"))
            is_python = bundle.runtime == "python"
            packages = named_packages(bundle.folder, bundle.entry) if is_python else ()
            return sandbox.build(replace(bundle.source, packages=packages))
        except BundleError as error:
            raise GameError(f"The referee cannot be built. {error}") from None
        except BuildFailed as error:
            raise GameError(f"The referee does not build. {error}\n{error.output}") from None


def _lay_out(game: str, target: Path) -> None:
    """As a bot's folder: the referee with what is beside it, or its own folder, and data/."""
    rules = find_game(game)
    assert issubclass(rules, RefereedGame)
    referee = Path(rules.folder or game, rules.referee)
    home = referee if referee.is_dir() else referee.parent
    for name, path in game_files(Path(rules.folder or game)).items():
        if name.startswith("data/") or (is_rule_file(name) and path.is_relative_to(home)):
            copy = target / (name if name.startswith("data/") else path.relative_to(home))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    if referee.is_file():
        entry = referee.name
        with referee.open("rb") as program:
            if program.read(len(ELF)) == ELF:
                (target / "run.sh").write_text(f'exec ./{shlex.quote(entry)} "$@"\n', "utf-8")
                entry = "run.sh"
        if referee.suffix.lower() == ".jar":
            launcher = _JAR_LAUNCHER % msgspec.json.encode(entry).decode()
            (target / (entry := "JarLauncher.java")).write_text(launcher, "utf-8")
        (target / NAME).write_text(entry_line(entry), "utf-8")


class RefereeProcess:
    """One run of a referee. Whatever it does wrong raises GameError."""

    def __init__(self, sandbox: Sandbox, program: Program) -> None:
        self._lines, self._asked = Lines(sandbox.start(program, LIMITS), _MAX_LINE_MIB), 0

    def ask(self, message: Json) -> bytes:
        seconds, self._asked = STEP_SECONDS if self._asked else START_SECONDS, self._asked + 1
        sent = msgspec.json.encode(message) + b"\n"
        try:
            with Delays() as step_aside:
                return self._lines.exchange(sent, seconds, step_aside)
        except NoLine as happened:
            advice = ". It must flush stdout after each line" * (SILENCE in str(happened))
            raise GameError(
                f"in place of message {self._asked}, the referee {happened}{advice}.\nIt was sent: "
                f"{printable(shorten(sent.decode().strip(), 300))}{self._lines.log}"
            ) from None

    def close(self) -> None:
        self._lines.close()
