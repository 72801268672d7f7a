"""Finds the file that starts the bot, or says why there is none."""

import re
from dataclasses import dataclass, replace
from posixpath import basename, dirname

from . import engine_settings, projects, prompt_files, settings_file
from .bundle import BundleError, listed, quoted
from .languages import (
    ENTRIES,
    OTHER_LANGUAGES,
    RUNTIMES,
    buried_suffix,
    java_class,
    suffix_by_content,
    suffix_of,
)
from .layout import common_folder, is_paperwork, is_test, links_refused
from .listing import Files, ListedFile
from .sources import is_source, sample

CARGO = "Cargo.toml"
_BLANK_BYTES = 8  # A prompt may be blank: that is the bare model.
_NAME_IT = (
    "Name the file that starts the bot main.py, main.js, main.ts, main.c, main.cpp, main.rs, "
    "main.go or Main.java, or add a Cargo.toml or a run.sh. Name a prompt prompt.md."
)
_USE_RUN_SH = "Upload the source code, or add a run.sh that starts a Linux program."

_NOT_SOURCE = {
    re.compile(pattern): verdict
    for pattern, verdict in {
        r"\s*\Z": "empty. Save the file, and upload it again.",
        r"\x7fELF": f"a compiled program. {_USE_RUN_SH}",
        r"\{\\rtf|%PDF-": "a formatted document. Save the code as plain text.",
        r"(?i)\s*<(!doctype html|html)": "a web page. Download the raw file instead.",
        r'\s*\{\s*"(cells|nbformat|metadata)"\s*:': (
            "a Jupyter notebook. Save the bot's code as main.py "
            "(`jupyter nbconvert --to python` does that), and upload that file."
        ),
        r"version https://git-lfs": "a Git LFS pointer. Run `git lfs pull`, and pack it again.",
        # A script may have a program appended to it.
        r"(?!#!)[^\0]*\0": (
            "neither source code nor a known archive: it holds NUL bytes. "
            "Upload the code, alone or as zip, tar, tar.gz, tar.bz2 or tar.xz."
        ),
    }.items()
}

_VOID = re.compile(
    r"(?i)(?:^|/)(?:tests?|examples?|archive|previous|(?:old|bak|backups?)(?:[-_. \d][^/]*)?)/"
)
_LIKELY_NAME = re.compile(r"(?i)main|bot|agent|play|index|app")
_INPUT = re.compile(r"stdin|readline|input\(|hegemon_kit|(?:open|read|Sync)\(0\b")
_SHELL_CEREMONY = re.compile(r"#.*|set [-\w ]+|cd [\"$(){}%/*0 ]*(dirname)?[\"$(){}%/*0 -]*|")
_PLAIN_START = re.compile(r"(exec )?(python3?( -u)?|node) (\./)?(?P<file>[\w.]+)( \"?\$@\"?)?")


@dataclass(frozen=True)
class EntryPoint:
    path: str
    runtime: str
    name: str
    """What the file is called in the cleaned bundle, without its folder."""
    wrapper: str | None = None
    """A run.sh that does nothing but start it."""
    is_inferred: bool = False
    """Whether it was found by reading the project, and not by its name."""


def find_entry(files: Files) -> EntryPoint | None:
    if program := _engine_program(files):
        return program
    entry = _declared_entry(files) or _prompt(files)
    entry = entry or _speaker(files) or _typescript_or_other_entry(files) or _last_resort(files)
    if not entry:
        return None
    if entry.runtime != prompt_files.RUNTIME or files[entry.path].size > _BLANK_BYTES:
        _check_is_code(entry.path, files[entry.path])
    return replace(entry, runtime="cpp") if entry.runtime == "c" and _needs_cpp(files) else entry


def _engine_program(files: Files) -> EntryPoint | None:
    """An engine may be a compiled program: the one that is named, or the only code there is."""
    if engine_settings.declared_protocol(files) is None:
        return None
    if settings := settings_file.find(files):
        paths = [settings_file.read_entry(files, settings)]
    else:
        paths = [] if _sources(files) else [path for path in files if ".so" not in basename(path)]
    programs = [
        path
        for path in paths
        if files[path].is_regular and files[path].head(4) == engine_settings.ELF
    ]
    if len(programs) > 1:
        raise BundleError(
            f"More than one program: found {listed(programs)}. Name the engine in "
            f"{settings_file.NAME}, with a line such as: {settings_file.entry_line(programs[0])}"
        )
    return (
        EntryPoint(programs[0], "shell", basename(programs[0]), is_inferred=True)
        if programs
        else None
    )


def _prompt(files: Files) -> EntryPoint | None:
    path = prompt_files.find_prompt(files)
    return EntryPoint(path, prompt_files.RUNTIME, prompt_files.ENTRY) if path else None


def _declared_entry(files: Files) -> EntryPoint | None:
    if not (settings := settings_file.find(files)):
        return None
    path = settings_file.read_entry(files, settings)
    if prompt_files.is_prompt(path):
        return EntryPoint(path, prompt_files.RUNTIME, basename(path))
    runtime = "rust" if basename(path) == CARGO else RUNTIMES.get(suffix_of(path))
    if not runtime:
        raise BundleError(
            f"{quoted(settings)} names the entry {quoted(path)}, in a language with no runtime "
            "here. Name a source file, a Cargo.toml or a .sh file that starts the bot."
        )
    return EntryPoint(path, runtime, basename(path))


def _speaker(files: Files) -> EntryPoint | None:
    """Of several scripts, such as a game for the terminal and a bot, the one for a referee."""
    if any(basename(path) == "run.sh" for path in files):
        return None
    protocol = engine_settings.declared_protocol(files) or "json"
    path = projects.only_speaker(files, common_folder(files), protocol)
    return (
        EntryPoint(path, RUNTIMES[suffix_of(path)], basename(path), is_inferred=True)
        if path
        else None
    )


def _typescript_or_other_entry(files: Files) -> EntryPoint | None:
    """TypeScript comes last: it is often a viewer beside the bot, or comes with its own output."""
    typed = _in_runtimes(files, "typescript")
    others = {path: member for path, member in files.items() if path not in typed}
    if not typed or not others:
        return _undeclared_entry(files)
    try:
        entry = _undeclared_entry(others)
    except BundleError:
        if not _reads_input(typed):
            raise
        entry = None
    scripts = _in_runtimes(files, "python", "javascript")
    is_tool = entry and entry.path in scripts and not _by_name(entry.path)
    if entry and not (is_tool and _reads_input(typed) and not _reads_input(scripts)):
        return entry
    entry = _undeclared_entry({path: files[path] for path in files if path not in scripts})
    return entry and replace(entry, is_inferred=entry.is_inferred or bool(scripts))


def _last_resort(files: Files) -> EntryPoint | None:
    path = projects.node_index(files, common_folder(files))
    return EntryPoint(path, "javascript", basename(path), is_inferred=True) if path else None


def _in_runtimes(files: Files, *runtimes: str) -> Files:
    return {path: files[path] for path in files if RUNTIMES.get(suffix_of(path)) in runtimes}


def _reads_input(files: Files) -> bool:
    paths = sorted(path for path in files if files[path].is_regular)[: projects.MAX_SOURCES_READ]
    return any(_INPUT.search(sample(files[path])) for path in paths)


def _undeclared_entry(files: Files) -> EntryPoint | None:
    try:
        entry = _named_entry(files) or _only_source(files)
    except BundleError:
        if inferred := _inferred_entry(files):
            return inferred
        raise
    if not entry or is_test(entry.path.removeprefix(common_folder(files))):
        return _inferred_entry(files) or entry
    if entry.runtime == "python" and not _by_name(entry.path) and projects.has_script(files):
        return _inferred_entry(files) or entry  # It is imported by its name, so it keeps that.
    if caller := projects.caller_of(entry.path, files):
        return EntryPoint(caller, "python", basename(caller), is_inferred=True)
    return entry


def _inferred_entry(files: Files) -> EntryPoint | None:
    top = common_folder(files)
    named = [entry for path in files if (entry := _by_name(path))]
    paths = projects.candidates(files, top) or ([] if named else projects.own_sources(files, top))
    if len(paths) != 1:
        return None
    [path] = paths
    runtime = RUNTIMES[suffix_of(path)]
    # Of main.py and run.sh, only one has a main. That does not make it the entry.
    if any(one.runtime != runtime and not projects.is_spare(one.path, top) for one in named):
        return None
    return EntryPoint(path, runtime, basename(path), is_inferred=True)


def _needs_cpp(files: Files) -> bool:
    """Whether a C program has parts in C++. Only the C runtime has cJSON."""
    top = common_folder(files)
    paths = [path for path in files if is_source(path, "c") and not projects.is_spare(path, top)]
    if not any(RUNTIMES.get(suffix_of(path)) == "cpp" for path in paths):
        return False
    signs = {
        sign
        for path in sorted(paths)[: projects.MAX_SOURCES_READ]
        for sign in re.findall(r'extern "C"|<cjson/', sample(files[path]))
    }
    return signs == {'extern "C"'}


def _declare_it(files: Files) -> str:
    top = common_folder(files)
    paths = projects.candidates(files, top) or projects.own_sources(files, top)
    if not paths:
        return ""
    likeliest = min(paths, key=lambda path: (not _LIKELY_NAME.search(basename(path)), path))
    line = settings_file.entry_line(likeliest.removeprefix(top))
    return f" Or add a file {settings_file.NAME} at the top, with a line such as: {line}"


def no_entry(files: Files, left_out: set[str]) -> BundleError:
    if not files:
        only = f" but {listed(left_out)}, which is left out" if left_out else ""
        return BundleError(f"The upload holds no files{only}. Pack the bot's source code.")
    found = listed(files)
    suffixes = {suffix_of(path) for path in files if not projects.is_config(path)}
    if "[Content_Types].xml" in files or {"mimetype", "content.xml"} <= files.keys():
        return BundleError("The upload is an office document. Save the code as plain text.")
    if suffixes.isdisjoint(RUNTIMES):
        if suffixes & OTHER_LANGUAGES:
            return BundleError(
                f"No entry file: found {found}, in a language with no runtime here. "
                "Add a run.sh that starts the bot, with all that it needs to run on Linux."
            )
        if suffixes & {".class", ".jar", ".exe", ".pyc"}:
            return BundleError(f"No entry file: found {found}, with no source. {_USE_RUN_SH}")
        notebooks = [path for path in files if suffix_of(path) == ".ipynb"]
        if notebooks or len(files) == 1:
            path = min(notebooks or files)
            _check_is_code(path, files[path])
            return BundleError(f"No entry file: the language of {found} is not clear. {_NAME_IT}")
    return BundleError(f"No entry file: found {found}. {_NAME_IT}{_declare_it(files)}")


def _check_is_code(path: str, member: ListedFile) -> None:
    if not member.is_regular:
        raise links_refused([path])
    text = sample(member)
    for pattern, verdict in _NOT_SOURCE.items():
        if pattern.match(text):
            raise BundleError(f"{quoted(path)} is {verdict}")


def _named_entry(files: Files) -> EntryPoint | None:
    entries = [entry for path in files if (entry := _by_name(path))]
    if [entry.runtime for entry in entries] == ["java"] and _sources(files) == [entries[0].path]:
        return None  # it is named after its class
    entries = [entry for entry in entries if not is_test(entry.path)] or entries
    # An entry below another one is a part of that bot, like Cargo's src/main.rs.
    folders = {dirname(entry.path) for entry in entries}
    entries = [entry for entry in entries if not _is_below(dirname(entry.path), folders)]
    if len({dirname(entry.path) for entry in entries}) == 1:
        entries = _settle_rivals(entries, files)
    if len(entries) > 1:
        raise BundleError(
            f"More than one entry file: found {listed(entry.path for entry in entries)}. "
            f"Keep the one that starts the bot, and remove or rename the rest.{_declare_it(files)}"
        )
    if entries:
        _check_is_not_set_aside(entries[0].path, files)
    return entries[0] if entries else None


def _check_is_not_set_aside(entry: str, files: Files) -> None:
    """With bot.py and old/main.py, the name points to one file and the folder to the other."""
    for aside in _VOID.finditer(entry):
        above = dirname(entry[: aside.end() - 1])
        if rivals := [path for path in _sources(files) if dirname(path) == above]:
            raise BundleError(
                f"The entry is not clear: {quoted(entry)} has an entry's name, but it looks like a "
                f"spare copy next to {listed(rivals)}. Remove one of them. {_NAME_IT}"
                + _declare_it(files)
            )


def _by_name(path: str) -> EntryPoint | None:
    name = basename(path).lower().removesuffix(".txt")
    if name == CARGO.lower():
        return EntryPoint(path, "rust", CARGO)
    suffix = suffix_of(name)
    if suffix in RUNTIMES:
        entry = _by_suffix(path, suffix)
        if name.removesuffix(suffix) == entry.name.partition(".")[0].lower():
            return entry
    return None


def _by_suffix(path: str, suffix: str) -> EntryPoint:
    runtime = RUNTIMES[suffix]
    tells_node_the_module_system = suffix in (".mjs", ".cjs")
    name = f"main{suffix}" if tells_node_the_module_system else ENTRIES[runtime]
    return EntryPoint(path, runtime, name)


def _is_below(folder: str, others: set[str]) -> bool:
    while folder:
        folder = dirname(folder)
        if folder in others:
            return True
    return False


def _settle_rivals(entries: list[EntryPoint], files: Files) -> list[EntryPoint]:
    """Of the entries in one folder, drop those that another one accounts for."""
    entries = [entry for entry in entries if suffix_of(entry.path) != ".txt"] or entries
    if any(entry.name == CARGO for entry in entries):
        entries = [entry for entry in entries if entry.name != ENTRIES["rust"]]
    scripts = [entry for entry in entries if entry.runtime == "shell"]
    others = [entry for entry in entries if entry.runtime != "shell"]
    if len(scripts) != 1 or not others:
        return entries
    lines = map(str.strip, sample(files[scripts[0].path]).split("\n"))
    commands = "\n".join(line for line in lines if not _SHELL_CEREMONY.fullmatch(line[:200]))
    start = _PLAIN_START.fullmatch(commands)
    if start and len(others) == 1 and start["file"].lower() == others[0].name:
        return [EntryPoint(others[0].path, others[0].runtime, others[0].name, scripts[0].path)]
    return scripts if re.search(r"(?i)\b(main|cargo|make)\b", commands) else entries


def _sources(files: Files) -> list[str]:
    sources = [path for path in files if suffix_of(path) in RUNTIMES]
    # A build script beside a program is not a second bot.
    return [path for path in sources if RUNTIMES[suffix_of(path)] != "shell"] or sources


def _is_settings(path: str) -> bool:
    return basename(path) == settings_file.NAME


def _only_source(files: Files) -> EntryPoint | None:
    paths = (
        _sources(files)
        or [path for path in files if buried_suffix(path)]
        or [path for path in files if not is_paperwork(path) and not _is_settings(path)]
    )
    if len(paths) != 1:
        return None
    [path] = paths
    if projects.is_config(path) and len(files) > 1:
        return None
    text = sample(files[path])
    suffix = buried_suffix(path)
    if not suffix and "\0" not in text and suffix_of(path) not in OTHER_LANGUAGES:
        suffix = suffix_by_content(text)
    if suffix == ".java":
        return EntryPoint(path, "java", f"{java_class(text)}.java")
    return _by_suffix(path, suffix) if suffix else None
