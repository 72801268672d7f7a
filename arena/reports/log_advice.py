"""Advice for the crashes that a bot's log explains."""

import os
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from posixpath import normpath, relpath

from arena.text import printable
from sandbox.interface import Limits, Program
from sandbox.layout import mentions
from sandbox.options import bot_packages
from sandbox.runtimes import RUNTIMES

_MISSING_MODULE = re.compile(
    r"(?:No module named|Cannot find (?:module|package)) '([^'\n]{1,100})'"
)
_MISSING_FILE = re.compile(r"(?i)no such file or directory(?::|, open) '([^'\n]{1,200})'")
_MISSING_COMMAND = re.compile(r"([^\s:]{1,100}): (?:command )?not found")
_MISSING_LIBRARY = re.compile(
    r"loading shared libraries: ([^\s:]{1,100})|version `(GLIBC[\w.]{1,20})' not found"
)
_WRITES_A_FILE = re.compile(rb"""f(?:re)?open\([^;]{1,200}"[wa][b+]*"|ofstream|\w\.log\0""")
_NOT_FOUND = re.compile(
    r"(?i)no such file|NoSuchFile|not ?found|(?:cannot|could not|can't) (?:open|find)"
)
_BACKSLASH_IN_PATH = re.compile(r"[\w.]\\+\w")
_NETWORK = (
    r"(?i)Network (is )?unreachable|ENETUNREACH|name resolution|resolve host|EAI_AGAIN"
    r"|UnknownHostException|UnresolvedAddressException|dial (tcp|udp)"
)
_LFS_POINTER = b"version https://git-lfs"
_MAX_LFS_POINTER_BYTES = 1024
_WITH_ITS_FILES = "give the bot's whole folder, or an archive of it"
_WITHOUT_RUN_SH = "Remove run.sh to have the libraries of the bot's own language."
_NO_NODE_MODULES = (
    "node_modules is left out of an upload, and nothing is installed from package.json. Copy the "
    "package into a folder of your own, such as lib, and import it by a relative path. Or join all "
    "the code into one file: "
    "`npx esbuild YOUR_ENTRY --bundle --platform=node --outfile=out/main.js`."
)
_BUILD_ADVICE = {
    r'Could not resolve "[^./]': _NO_NODE_MODULES,
    r"no matching package named|failed to select a version for the requirement": (
        'A build has no network. In Docker it has the crates serde = "1", serde_json = "1" and '
        'rand = "0.8". For another crate or version, or without Docker, run `cargo vendor`.'
    ),
}


def advice_from_build(output: str) -> str:
    known = (advice for clue, advice in _BUILD_ADVICE.items() if re.search(clue, output))
    return next(known, "Fix the first error; the later ones often follow from it.")


def advice_from_log(log: str, program: Program, limits: Limits) -> str | None:
    if any(_NOT_FOUND.search(line) and _BACKSLASH_IN_PATH.search(line) for line in log.split("\n")):
        return (
            "It asks for a path with a backslash, which separates folders only on Windows. "
            "Write / instead, which works everywhere, and give the path from the bot's folder."
        )
    if found := _MISSING_LIBRARY.search(log):
        return (
            f"It needs {found[1] or found[2]}, which the sandbox does not have. Use a static "
            "build, or give its source."
        )
    if modules := _MISSING_MODULE.findall(log):
        return _missing_module_advice(modules[-1], program)
    if program.runtime == "shell" and (commands := _MISSING_COMMAND.findall(log)):
        return f"It runs {_not_installed(commands[-1], program)} {_WITHOUT_RUN_SH}"
    if (files := _MISSING_FILE.findall(log)) and (advice := _case_advice(program, files[-1])):
        return advice
    advice_by_clue = {
        _NETWORK: "A bot has no network. Upload what it needs with its code.",
        "Read-only file system|Permission denied": (
            "A bot can read its own files, by relative path, and write only in the folder that "
            "$TMPDIR names."
        ),
        "No space left on device|File too large": (
            f"It may keep at most {limits.scratch_mib} MiB of files in $TMPDIR."
        ),
        "can't start new thread|Resource temporarily unavailable|unable to create native thread": (
            f"It may run at most {limits.processes} processes and threads."
        ),
        "FileNotFoundError|ENOENT": (
            f"Open its data files by relative path, and {_WITH_ITS_FILES}."
        ),
    }
    for clue, advice in advice_by_clue.items():
        if re.search(clue, log):
            return advice
    return lfs_advice(program.folder, log)


def read_only_advice(program: Program) -> str:
    """A file that could not be opened often shows only as a crash."""
    files = (path for path in _own_paths(program.folder) if path.is_file())
    names = [str(path.relative_to(program.folder)) for path in files]
    if not mentions(program.folder, names, _WRITES_A_FILE):
        return ""
    return (
        " It may be writing a file, such as a log. Its folder is read-only: write to stderr, or "
        "in the folder that $TMPDIR names."
    )


def entry_advice(program: Program) -> str:
    """A bot that ends at once may be a stub, such as the main.py that `uv init` writes."""
    entry = program.folder / program.entry
    if not any(
        path.suffix == entry.suffix and path != entry for path in _own_paths(program.folder)
    ):
        return ""
    return (
        f"The file that was run is {printable(program.entry)}. If another file starts the bot, "
        'name it in a file hegemon.toml at the top, as entry = "PATH". '
    )


def lfs_advice(folder: Path, log: str = "") -> str | None:
    """What reads a pointer fails in its own way, so ask whether the bot names that kind of file."""
    files = [path for path in _own_paths(folder) if path.is_file()]
    pointers = {
        path
        for path in files
        if path.stat().st_size <= _MAX_LFS_POINTER_BYTES
        and path.read_bytes().startswith(_LFS_POINTER)
    }
    others = [str(path.relative_to(folder)) for path in files if path not in pointers]

    def is_used(kind: str) -> bool:
        return kind in log or mentions(folder, others, re.compile(re.escape(os.fsencode(kind))))

    used = set(filter(is_used, sorted({path.suffix or path.name for path in pointers})[:10]))
    if not used:
        return None
    names = ", ".join(
        sorted({one.name for one in pointers if (one.suffix or one.name) in used})[:5]
    )
    return (
        f"The upload has a Git LFS pointer, not the real file, for {names}. "
        "If the bot needs that file, run `git lfs pull`, and pack the bot again."
    )


def _own_paths(folder: Path) -> Iterator[Path]:
    """Without the kit, the packages and what the build made."""
    for parent, folders, names in os.walk(folder):
        folders[:] = set(folders) - {".build", "__pycache__", "hegemon_kit"}
        yield from (Path(parent, name) for name in (*folders, *names))


def _missing_module_advice(module: str, program: Program) -> str:
    is_node = program.runtime in ("javascript", "typescript")
    path = module if is_node else module.replace(".", "/")
    if advice := _case_advice(program, path, f"{path}.py", f"{path}.js"):
        return advice
    if is_node and not module.startswith((".", "/")):
        return f"It imports {_not_installed(module, program)} {_NO_NODE_MODULES}"
    advice = f"It imports {_not_installed(module, program)} If it is your own, {_WITH_ITS_FILES}."
    if program.runtime == "python":
        return f"{advice} If it is a package, name it in requirements.txt. {_offer()}"
    return f"{advice} {_WITHOUT_RUN_SH}" if program.runtime == "shell" else advice


def _offer() -> str:
    return f"These can be named: {', '.join(bot_packages()) or 'none'}."


def _not_installed(name: str, program: Program) -> str:
    installed = list(RUNTIMES[program.runtime].libraries)
    if program.runtime == "python":
        names = (pin.partition("==")[0] for pin in program.packages)
        installed += ["hegemon_kit", *(name for name in names if name not in installed)]
    return f"{name}, which is not installed; these are: {', '.join(installed)}."


def _case_advice(program: Program, *paths: str) -> str | None:
    """Windows and macOS forgive it, so the bot worked on its author's machine."""
    home = (program.folder / program.entry).parent
    names = [relpath(path, home) for path in _own_paths(program.folder)]
    for wanted, name in product(map(normpath, paths), names):
        if name != wanted and name.casefold() == wanted.casefold():
            return f"It asks for {wanted}, but the name is {name}. On Linux, letter case counts."
    return None
