"""Turns sources into programs, inside the sandbox, and keeps them by their digest."""

import hashlib
import io
import os
import shlex
import shutil
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import IO

from .cache import exclusive, forget_unused, mark_used, store_in
from .interface import BuildFailed, Ending, ExitReport, Process, Program, Source, run_to_end
from .layout import SPARE_PATH, link_by_full_path, link_from_above
from .options import Options
from .runtimes import RUNTIMES

StartCompiler = Callable[[Path, tuple[str, ...]], Process]
Compile = Callable[[Path, str], None]
"""Runs a build script in a folder, and lays its results over it. Raises BuildFailed."""
PACKAGES_FOLDER = ".build/packages"

_MAX_MESSAGE_BYTES = 64 * 1024
_MAX_OUTPUT_BYTES = 256 * 1024 * 1024
_MAX_OUTPUT_FILES = 20_000
_DOES_NOT_COMPILE = "The source does not compile."

# The results leave as an archive on stdout, so a build can write to no folder of the host.
_FRAME = """\
set -e
HERE=$(dirname "./$ENTRY") SPARE_PATH={spare_path}
export TOP="$(printf '%s\\n' "$HERE" | sed 's|/[^/]*|/..|g')" ENTRY="${{ENTRY##*/}}"
export OUT="$TMPDIR/out/$HERE" COPYFILE_DISABLE=1
list_files() {{ (cd "$TOP" && find . -type f | sed 's|^\\./||' | sort); }}
enter_copy() {{ cp -R "$TOP/." "$TMPDIR/source" && cd "$TMPDIR/source/$HERE"; }}
mkdir -p "$OUT/.build"
cd "$HERE"
(
{script}
) >&2
tar -C "$TMPDIR/out" -cf - .
"""


def compile_with(
    start_compiler: StartCompiler, options: Options, folder: Path, script: str
) -> None:
    _compile(start_compiler(folder, ("sh", "-c", _framed(script))), folder, options)


def _framed(script: str) -> str:
    return _FRAME.format(script=script, spare_path=shlex.quote(SPARE_PATH))


def find_or_build(
    source: Source,
    toolchain: str,
    options: Options,
    start_compiler: StartCompiler,
    link_packages: Callable[[Sequence[str], Path], None] | None = None,
) -> Program:
    """The source's packages are exact versions by now."""
    script = RUNTIMES[source.runtime].build_script

    def compile_in(folder: Path) -> None:
        compile_with(start_compiler, options, folder, script)

    digest = _digest(source, " ".join([toolchain, *source.packages]), _framed(script))
    store = store_in(options.cache)
    program = Program(digest, store / digest, source.runtime, source.entry, source.packages)
    if not program.folder.is_dir():
        store.mkdir(mode=0o700, parents=True, exist_ok=True)
        with exclusive(options.cache, digest):
            if not program.folder.is_dir():
                forget_unused(store)
                with tempfile.TemporaryDirectory(dir=store, prefix="unfinished-") as workshop:
                    folder = _build(source, Path(workshop), compile_in)
                    if link_packages:
                        home = (folder / source.entry).parent
                        link_packages(source.packages, home / PACKAGES_FOLDER)
                    folder.rename(program.folder)
    mark_used(program.folder)
    return program


def _build(source: Source, workshop: Path, compile_in: Callable[[Path], None]) -> Path:
    folder, home = workshop / "program", PurePosixPath(source.entry).parent
    _copy(source, folder)
    try:
        compile_in(folder)
    except BuildFailed as failure:
        if not home.parts or failure.summary != _DOES_NOT_COMPILE:
            raise
        # The code may expect the files from above in its own folder while it is built, too.
        link_from_above(folder, source.entry)
        tree, folder = folder, workshop / "merged"
        _copy(Source(tree / home, source.runtime, PurePosixPath(source.entry).name), folder, home)
        try:
            compile_in(folder)
        except BuildFailed:
            raise failure from None
    link_from_above(folder, source.entry)
    link_by_full_path(folder, source.entry, (name for name, _ in _files(source)))
    return folder


def trial_folder(cache: Path) -> Path:
    folder = cache.absolute() / "trial"
    with exclusive(cache, "trial"):
        if not (folder / "trial.py").is_file() or not (folder / "trial.py").stat().st_size:
            _store(io.BytesIO(b"print('ok')\n"), folder, "trial.py")
    return folder


def _files(source: Source) -> Iterator[tuple[str, Path]]:
    for parent, folders, names in os.walk(source.folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            path = Path(parent, name)
            if path.is_file() and not path.is_symlink():
                yield path.relative_to(source.folder).as_posix(), path


def _digest(source: Source, toolchain: str, script: str) -> str:
    digest = hashlib.sha256(os.fsencode("\0".join([toolchain, script, source.entry, ""])))
    for name, path in _files(source):
        with path.open("rb") as file:
            digest.update(os.fsencode(name) + b"\0" + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _copy(source: Source, folder: Path, inside: PurePosixPath | str = "") -> None:
    for name, path in _files(source):
        with path.open("rb") as file:
            _store(file, folder, str(PurePosixPath(inside, name)))
    if not (folder / inside / source.entry).is_file():
        raise BuildFailed(f"The entry, {source.entry}, is not among the files.", "")


def _store(content: IO[bytes], folder: Path, name: str) -> None:
    """Anyone may read and run the result, whatever the umask: a container has its own user."""
    for parent in reversed(PurePosixPath(name).parents):
        (folder / parent).mkdir(exist_ok=True)
        (folder / parent).chmod(0o755)
    with (folder / name).open("wb") as file:
        shutil.copyfileobj(content, file)
    (folder / name).chmod(0o755)


def _compile(compiler: Process, folder: Path, options: Options) -> None:
    messages = bytearray()

    def keep_message(chunk: bytes) -> None:
        messages.extend(chunk[: _MAX_MESSAGE_BYTES - len(messages)])

    def keep_output(chunk: bytes) -> None:
        if archive.tell() + len(chunk) > _MAX_OUTPUT_BYTES:
            raise BuildFailed(f"The build made more than {_MAX_OUTPUT_BYTES >> 20} MiB.", "")
        archive.write(chunk)

    with tempfile.TemporaryFile(dir=folder.parent) as archive:
        report = run_to_end(compiler, options.build_seconds, keep_output, keep_message)
        if report != ExitReport(Ending.EXITED, 0):
            output = messages.decode(errors="replace").replace("\0", "")
            if len(messages) == _MAX_MESSAGE_BYTES:
                output += "\n[further messages were cut]"
            raise BuildFailed(_summary(report, options), output)
        archive.seek(0)
        try:
            unpack_output(archive, folder)
        except (tarfile.TarError, ValueError, FileExistsError, IsADirectoryError) as error:
            raise BuildFailed("The build's results cannot be used.", str(error)) from error


def unpack_output(archive: IO[bytes], folder: Path) -> None:
    """A build may run its author's code, so its archive is trusted no more than an upload."""
    size = 0
    with tarfile.open(fileobj=archive, mode="r:") as members:
        for count, member in enumerate(members):
            path = PurePosixPath(member.name)
            size += member.size
            if count >= _MAX_OUTPUT_FILES or size > _MAX_OUTPUT_BYTES:
                raise ValueError("They are too many or too large.")
            if path.is_absolute() or ".." in path.parts:
                raise ValueError(f"{member.name!r} lies outside the program's folder.")
            if len(path.parts) > 64 or len(os.fsencode(member.name)) > 800:
                raise ValueError(f"The path {member.name[:80]!r}... is too long.")
            if any(len(os.fsencode(part)) > 255 for part in path.parts):
                raise ValueError(f"A name in {member.name!r} is too long.")
            if member.isfile() and (content := members.extractfile(member)):
                _store(content, folder, str(path))


def _summary(report: ExitReport, options: Options) -> str:
    if report.ending is Ending.STOPPED:
        return f"The build took more than {options.build_seconds:g} seconds."
    if report.ending is Ending.OUT_OF_MEMORY:
        return f"The build used more than {options.build_limits.memory_mib} MiB of memory."
    if report.detail:
        return f"The build was stopped: {report.detail}."
    return _DOES_NOT_COMPILE
