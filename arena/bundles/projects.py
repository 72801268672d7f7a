"""Finds a project's entry as its language's own tools would, when no file has an entry's name."""

import re
from collections.abc import Callable, Iterator
from posixpath import basename, dirname, join, normpath

from sandbox.layout import SPARE_PATH

from .junk import is_vendored
from .languages import RUNTIMES, suffix_of
from .listing import Files
from .sources import sample

MAX_SOURCES_READ = 500
MAX_MANIFESTS_READ = 10

_SPARE = re.compile(SPARE_PATH)
_CONFIG = re.compile(
    r"""(?:^|/) (?: (?: [^/]*\.(?:config|conf|setup) | \.[^/]*rc | (?:gulp|Grunt)file ) \.[cm]?[jt]s
                  | [^/]*\.d\.[cm]?ts
                  | (?: setup | conftest | noxfile | conanfile ) \.py | build\.rs
                  | \.mvn/wrapper/MavenWrapperDownloader\.java ) \Z""",
    re.VERBOSE,
)
_SETUPTOOLS_OUTPUT = re.compile(r"(.*/)?build/lib/(.*\.py)")
_C_MAIN = r"(?m)^[ \t]*(?:(?:int|void|auto|signed|int32_t)[ \t]+)?main[ \t]*\("
_MAINS = {
    "python": r"(?m)^if[ (]+__name__ *== *.__main__",
    "javascript": r"require\.main *===? *module|import\.meta\.main",
    "typescript": r"require\.main *===? *module|import\.meta\.main",
    "c": _C_MAIN,
    "cpp": _C_MAIN,
    "rust": r"(?m)^(?:pub )?(?:async )?fn main\(",
    "go": r"(?m)^func main\(",
    "java": r"\bstatic +(?:public +|final +)?void +main *\(",
}
_READS_INPUT = re.compile(r"\b(?:sys|process)\.stdin\b|\binput\(\)|(?m:^(?:\w+\.)?run\()")
_IMPORTS_MAIN = re.compile(r"(?m)^[ \t]*from (?:[\w.]{0,200}\.)?main import ")
_RUNS_BY_ITSELF = re.compile(r"(?m)__main__|^(?:[\w.]+\(|(?:for|while|with|try|raise)\b)")
_IMPORT = re.compile(r"(?m)(?:^[ \t]*(?:from|import) |\brequire\(|\bfrom ['\"]).{0,200}")

# What each manifest says is run, in falling order of weight.
_NODE_TARGETS = (
    r'"start"\s*:\s*"[^"]{0,200}?\b(?:node|tsx|bun)'
    r'(?: +(?:-[^ "]+|tsx|ts-node/\w+|run|watch)){0,9} +([^ "]+)',
    r'"main"\s*:\s*"([^"]+)',
    r'"bin"\s*:\s*(?:\{\s*"[^"]*"\s*:\s*)?"([^"]+)',
)
_JAVA_TARGET = r"""(?i)main[-.]?class(?:name)?(?:\.set)?[>=:("'\s]{1,40}([\w.]{1,200})"""
_PYTHON_TARGET = (
    r"(?m)^\[(?:project|tool\.poetry)\.scripts\](?:\s|#.*\n)+"
    r"""[-\w"]+ *= *["']([\w.]{1,200}):"""
)
_SCRIPTS_TABLE = r"(?ms)^\[(?:project|tool\.poetry)\.scripts\](.*?)(?=^\[|\Z)"
_SCRIPT = r"""(?m)^[-\w"]+ *= *["']([\w.]{1,200}):"""
_ANSWERS_START = r"""(?s)['"]ready\\?['"] *:|hegemon_kit.*\brun\("""
_SPEECH = {"uci": "uciok", "gtp": "genmove", "json": r"""hegemon_kit|\bready\b['"\\]*\s*[:=]"""}


def is_config(path: str) -> bool:
    return bool(_CONFIG.search(path))


def own_sources(files: Files, top: str) -> list[str]:
    """The code of the project in the folder `top`, without its tests, tools and libraries."""
    return [
        path
        for path in files
        if RUNTIMES.get(suffix_of(path), "shell") != "shell"
        and files[path].is_regular
        and not (is_config(path) or is_vendored(path) or is_spare(path, top))
        and not _is_built_copy(path, files)
    ]


def _is_built_copy(path: str, files: Files) -> bool:
    """`pip install .` leaves a copy of each module in build/lib."""
    match = _SETUPTOOLS_OUTPUT.fullmatch(path)
    return bool(match and any(join(match[1] or "", at, match[2]) in files for at in ("", "src")))


def candidates(files: Files, top: str) -> list[str]:
    """The files that may start the project, by the strongest sign there is."""
    sources = own_sources(files, top)
    return (
        _from_manifests(files, sources, top)
        or [path for path in sources if basename(path) == "__main__.py"]
        or _with_main(files, sources)
    )


def only_speaker(files: Files, top: str, protocol: str) -> str | None:
    """If a project of one language has several scripts, and one alone reaches that protocol."""
    sources = own_sources(files, top)
    runtimes = {RUNTIMES[suffix_of(path)] for path in sources}
    if runtimes not in ({"python"}, {"javascript"}) or not 1 < len(sources) <= MAX_SOURCES_READ:
        return None
    texts = {path: sample(files[path]) for path in sources}
    manifests = [path for path in files if basename(path) == "pyproject.toml"][:MAX_MANIFESTS_READ]
    tables = (re.search(_SCRIPTS_TABLE, sample(files[path])) for path in manifests)
    modules = [name for table in tables if table for name in re.findall(_SCRIPT, table[1])]
    scripts = {path for name in modules for path in sources if re.search(_module_file(name), path)}
    scripts = scripts or {
        *_with_main(files, sources),
        *(path for path in sources if _stem(path) == "main"),
    }
    speaking = {path for path in sources if re.search(_SPEECH.get(protocol, r"\Z."), texts[path])}
    direct = scripts & speaking
    imports = {path: _imported_by(texts[path]) for path in sources}
    while more := {p for p in sources if imports[p] & set(map(_stem, speaking))} - speaking:
        speaking |= more
    found = scripts & speaking
    if len(found) > 1 and modules:  # No name says which is meant, so the nearest one is.
        found = direct or {path for path in found if protocol in _stem(path)}
    is_plain = not modules and any(_stem(path) == "main" for path in found)
    if protocol == "json" and not modules:  # A bot of plain text has none of those words.
        found = {path for path in found if re.search(_ANSWERS_START, texts[path])}
    return min(found) if len(scripts) > 1 and len(found) == 1 and not is_plain else None


def _stem(path: str) -> str:
    name = basename(path).partition(".")[0]
    return basename(dirname(path)) if name in ("__init__", "index") else name.lower()


def _imported_by(text: str) -> set[str]:
    return set(re.findall(r"[-\w]+", " ".join(_IMPORT.findall(text)).lower()))


def _module_file(name: str) -> str:
    return rf"(\A|/){name.replace('.', '/')}(/__init__)?\.py\Z"


def has_script(files: Files) -> bool:
    """Whether a pyproject.toml names a function to call."""
    paths = sorted(path for path in files if basename(path) == "pyproject.toml")
    return any(
        re.search(_PYTHON_TARGET, sample(files[path])) for path in paths[:MAX_MANIFESTS_READ]
    )


def caller_of(path: str, files: Files) -> str | None:
    """The __main__.py that starts a main.py which only defines things."""
    caller = join(dirname(path), "__main__.py")
    if basename(path) != "main.py" or caller not in files or has_script(files):
        return None
    if not (files[path].is_regular and files[caller].is_regular):
        return None
    is_called = _IMPORTS_MAIN.search(sample(files[caller]))
    return caller if is_called and not _RUNS_BY_ITSELF.search(sample(files[path])) else None


def node_index(files: Files, top: str) -> str | None:
    """`npm init` writes index.js as `main`, and that stays when the code goes into src."""
    path = f"{top}src/index.js"
    return path if f"{top}package.json" in files and path in files else None


def is_spare(path: str, top: str) -> bool:
    """The folders that the whole project is packed in say nothing about a file."""
    return bool(_SPARE.search(path.removeprefix(top)))


def _from_manifests(files: Files, sources: list[str], top: str) -> list[str]:
    manifests = [
        path
        for path in files
        if basename(path) in _READERS
        and files[path].is_regular
        and not (is_vendored(path) or is_spare(path, top))
    ]
    for path in sorted(manifests, key=lambda path: (path.count("/"), path))[:MAX_MANIFESTS_READ]:
        for wanted in _READERS[basename(path)](sample(files[path]), dirname(path)):
            if found := [source for source in sources if re.search(wanted, source)]:
                return found
    return []


def _node_targets(text: str, folder: str) -> Iterator[str]:
    named = [match[1] for pattern in _NODE_TARGETS if (match := re.search(pattern, text))]
    for target in (*named, "index.js"):
        path = normpath(join(folder, target[:200]))
        if path != (folder or "."):
            yield rf"\A{re.escape(path)}(\.js|/index\.js)?\Z"
            # What TypeScript would compile to that file.
            stem = re.sub(r"\A(?:dist|build|out|lib)/|\.[cm]?[jt]s\Z", "", normpath(target[:200]))
            yield rf"\A{re.escape(join(folder, ''))}(src/)?{re.escape(stem)}\.[cm]?ts\Z"


def _java_targets(text: str, folder: str) -> Iterator[str]:
    for name in re.findall(_JAVA_TARGET, text)[:10]:
        yield rf"(\A|/){name.replace('.', '/')}\.java\Z"


def _python_targets(text: str, folder: str) -> Iterator[str]:
    if match := re.search(_PYTHON_TARGET, text):
        yield _module_file(match[1])


def _go_targets(text: str, folder: str) -> Iterator[str]:
    if match := re.search(r"(?m)^module +(\S{1,200})", text):
        yield rf"\A{re.escape(join(folder, 'cmd', basename(match[1]), 'main.go'))}\Z"


_READERS: dict[str, Callable[[str, str], Iterator[str]]] = {
    "package.json": _node_targets,
    "pom.xml": _java_targets,
    "build.gradle": _java_targets,
    "build.gradle.kts": _java_targets,
    "MANIFEST.MF": _java_targets,
    "pyproject.toml": _python_targets,
    "go.mod": _go_targets,
}


def _with_main(files: Files, sources: list[str]) -> list[str]:
    if len(sources) > MAX_SOURCES_READ:
        return []
    mains, scripts, imported = [], [], set()
    for path in sources:
        text, runtime = sample(files[path]), RUNTIMES[suffix_of(path)]
        if re.search(_MAINS[runtime], text):
            mains.append(path)
        elif runtime in ("python", "javascript", "typescript") and _READS_INPUT.search(text):
            scripts.append(path)
        imported.update(re.findall(r"[-\w]+", " ".join(_IMPORT.findall(text))))
    # A script needs no main, but one that is imported is only a part of the bot.
    return mains + [path for path in scripts if basename(path).partition(".")[0] not in imported]
