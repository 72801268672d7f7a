"""The sandbox in which this process runs Python games, and the program that it runs there.

The program holds no game, so it is built once for each set of packages, and not after each edit.
"""

import hashlib
import os
import shutil
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from multiprocessing.util import Finalize
from pathlib import Path

from arena.bundles.requirements import missing_from
from hegemon_kit.rules import GameError
from sandbox.choice import open_sandbox
from sandbox.interface import BuildFailed, Process, Program, Sandbox, Source
from sandbox.options import Options

from .lines import LIMITS

SHIPPED = (
    *("arena.deals", "arena.game_tools.inspections", "arena.game_tools.trial"),
    *("arena.games.inside", "arena.games.watchdog", "arena.games.examinations"),
    *("arena.reviews.judges", "arena.reviews.search", "sandbox.interface"),
)
"""Beside the kit. They import only each other, msgspec and the standard library."""
_TOP = Path(__file__).parents[2]
# The imports at the top let the sandbox load those modules once for all its runs.
_MAIN = "import copy, hashlib, traceback\nfrom arena.games.inside import serve\nserve()\n"
_WITH_HASH_SEED = (
    "import os, sys; os.environ['PYTHONHASHSEED'] = '{}'; os.execvp(sys.argv[1], sys.argv[1:])"
)

_lock = threading.Lock()
_choice: tuple[str, Options] | None = None
_opened: dict[tuple[str, Options], Sandbox] = {}
_built: dict[tuple[Sandbox, tuple[str, ...]], Program] = {}
# A sandbox may die with the thread that started it, so one that stays starts them all.
_starter = ThreadPoolExecutor(1, "games")


def use_sandbox(kind: str, options: Options) -> None:
    """Until this is called, HEGEMON_SANDBOX chooses."""
    global _choice
    _choice = kind, options


def sandbox_for_games() -> Sandbox:
    """Raises SandboxError."""
    choice = _choice or (os.environ.get("HEGEMON_SANDBOX") or "auto", Options.from_environment())
    with _lock:
        if choice not in _opened:
            _opened[choice] = sandbox = open_sandbox(*choice, progress=_say)
            Finalize(None, sandbox.close, exitpriority=0)  # unlike atexit, also in a child process
            if not sandbox.confined:
                _say("Warning: the game's code can read your files and use your network.")
        return _opened[choice]


def close_sandboxes() -> None:
    with _lock:
        while _opened:
            _opened.popitem()[1].close()


def start(packages: tuple[str, ...], hash_seed: int | None = None) -> Process:
    """Raises GameError if a package cannot be had, or SandboxError."""
    sandbox = sandbox_for_games()
    program = _built.get((sandbox, packages))
    if program is None or not program.folder.exists():
        _built[sandbox, packages] = program = _build(sandbox, packages)
    if hash_seed is not None:
        program = replace(program, supervisor=_WITH_HASH_SEED.format(hash_seed))
    return _starter.submit(sandbox.start, program, LIMITS).result()


@cache
def edition() -> str:
    """It changes with the code that answers for a game."""
    return hashlib.sha256(b"".join(map(Path.read_bytes, _files().values()))).hexdigest()[:16]


def _files() -> dict[str, Path]:
    own = (_TOP / f"{module.replace('.', '/')}.py" for module in SHIPPED)
    paths = sorted([*own, *(_TOP / "hegemon_kit").glob("*.py")])
    return {path.relative_to(_TOP).as_posix(): path for path in paths}


def _build(sandbox: Sandbox, packages: tuple[str, ...]) -> Program:
    with tempfile.TemporaryDirectory(prefix="hegemon-") as scratch:
        for name, path in _files().items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(scratch, name))
        for name, text in ("main.py", _MAIN), ("hegemon_kit/bundled/__init__.py", ""):
            Path(scratch, name).parent.mkdir(exist_ok=True)
            Path(scratch, name).write_text(text)
        try:
            program = sandbox.build(Source(Path(scratch), "python", "main.py", packages))
        except BuildFailed as error:
            raise GameError(f"Its packages cannot be installed. {error}\n{error.output}") from None
    if missing := missing_from(program.packages, packages):
        raise GameError(
            f"It needs {', '.join(missing)}, which has no wheel for the sandbox's Python. Correct "
            "its requirements.txt."
        )
    return program


def _say(text: str) -> None:
    print(text, file=sys.stderr)
