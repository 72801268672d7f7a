"""A game's referee program: built like a bot, and run in the sandbox."""

import contextlib
import shlex
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from arena.bundles.bundle import BundleError
from arena.bundles.engine_settings import ELF
from arena.bundles.requirements import read_requirements
from arena.bundles.settings_file import NAME, entry_line
from arena.bundles.unpacking import unpack
from arena.players.faults import Symptom
from arena.players.logs import LogRecorder, last_lines
from arena.players.pipes import BotPipes, NoAnswer
from arena.text import printable, shorten
from hegemon_kit.games import find_game
from hegemon_kit.refereed import NO_PEOPLE, RefereedGame
from hegemon_kit.rules import GameError, Json
from sandbox.interface import (
    BuildFailed,
    Ending,
    ExitReport,
    Limits,
    Program,
    Sandbox,
    SandboxError,
)

from .conversation import Transcript
from .publishing import game_files, is_rule_file

LIMITS = Limits(memory_mib=1024, processes=256, scratch_mib=256)
STEP_SECONDS, START_SECONDS = 10, 30
SILENCE = "wrote no whole line in"
_MAX_LINE_MIB = 8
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
            named = read_requirements(bundle.folder, bundle.entry, offered=None).lines
            packages = tuple(named) if bundle.runtime == "python" else ()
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
        (target / NAME).write_text(entry_line(entry), "utf-8")


class RefereeProcess:
    """One run of a referee. Whatever it does wrong raises GameError."""

    def __init__(self, sandbox: Sandbox, program: Program) -> None:
        self._process, self._log, self._asked = sandbox.start(program, LIMITS), LogRecorder(), 0
        self._pipes = BotPipes(self._process, self._log, _whole_line, _MAX_LINE_MIB * 2**20)

    def ask(self, message: Json) -> bytes:
        seconds, self._asked = STEP_SECONDS if self._asked else START_SECONDS, self._asked + 1
        self._pipes.send(sent := msgspec.json.encode(message) + b"\n")
        deadline = time.monotonic() + seconds

        def patience(was_blocked: bool) -> float:
            nonlocal deadline
            if time.monotonic() >= deadline:  # a busy host's time is not the referee's
                deadline += lost if (lost := self._process.host_delay()) > 0.1 else 0
            return max(0, deadline - time.monotonic())

        try:
            line: bytes = self._pipes.await_reply("", patience)["line"]
        except NoAnswer as failure:
            raise self._failed(failure.symptom, seconds, sent) from None
        return line

    def close(self) -> None:
        with contextlib.suppress(SandboxError):
            self._process.finish()

    def _failed(self, symptom: Symptom, seconds: int, sent: bytes) -> GameError:
        self._pipes.log_until_exit(deadline=0)
        report = self._process.finish()
        if report.ending is Ending.OUT_OF_MEMORY or symptom is Symptom.ENDED:
            happened = how_it_ended(report)
        elif symptom is Symptom.LONG_LINE:
            happened = f"wrote a line of more than {_MAX_LINE_MIB} MiB"
        else:
            happened = f"{SILENCE} {seconds} s. It must flush stdout after each line"
        log = last_lines(self._log.passages(), 15)
        return GameError(
            printable(
                f"in place of message {self._asked}, the referee {happened}.\n"
                f"It was sent: {shorten(sent.decode().strip(), 300)}"
                + (f"\nIts log ends:\n{log}" if log else "")
            )
        )


def how_it_ended(report: ExitReport) -> str:
    if report.ending is Ending.OUT_OF_MEMORY:
        return f"used more than {LIMITS.memory_mib} MiB of memory"
    if report.ending is Ending.SIGNALLED:
        return f"was killed: {report.detail or signal.strsignal(report.code)}"
    return f"exited with code {report.code}"


def _whole_line(line: bytes, awaited: str) -> Json | None:
    return {"line": text} if (text := line.removeprefix(b"\xef\xbb\xbf").strip()) else None
