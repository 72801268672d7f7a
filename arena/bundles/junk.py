"""What tools leave in a working folder, and no bot needs."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from .bundle import BundleError

_JUNK = re.compile(
    r"""
    (?:^|/)
    (?: (?: __MACOSX | \.DS_Store | \._[^/]* | Icon\r | Thumbs\.db | desktop\.ini
          | [^/]*[:\uf03a]Zone\.Identifier
          | \.git | \.gitignore | \.gitattributes | \.github | \.hg | \.svn
          | \.idea | \.vscode | \.vs | \.gradle | \.ipynb_checkpoints | CMakeFiles
          | __pycache__ | \.(?:mypy|pytest|ruff)_cache | \.hypothesis | \.tox
          | \.venv | node_modules
          | [^/]*~ | \.[^/]*\.sw[op] | \.\#[^/]*
          | (?: \d{4,} | game-\d+ ) \.seat\d\.log
        ) (?:/|\Z)
      | (?: venv/(?:bin|lib|lib64|include|share|Scripts) | lib/(?:python[\d.]+/)?site-packages
          | target/(?:debug|release)
        ) /
      | replays/(?=\d{4,}\.json\Z) | fetched/(?=game-\d+\.json\Z)
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)

NEVER_READ = rf"(?isx) (?!.*vendor/) .*? {_JUNK.pattern}"
"""Matches only paths that `by_name` rules out."""

_SHIPPED_IN_CRATES = {".github", ".vscode", ".idea"}

# What a tool puts in a folder that it generates.
_MARKS = {"pyvenv.cfg", "conda-meta", "CMakeCache.txt", "CACHEDIR.TAG"}

# Not the whole folder: people keep bots inside environments, and make environments around bots.
_VIRTUAL_ENVIRONMENT = {
    *("bin", "etc", "include", "lib", "lib64", "man", "share"),
    *("Include", "Lib", "Scripts"),
}


def by_name(path: str) -> str | None:
    """The start of the path that marks it as junk. A folder's path ends in a slash."""
    match = _JUNK.search(path)
    if not match or (match[0].strip("/") in _SHIPPED_IN_CRATES and is_vendored(path)):
        return None
    return path[: match.end()]


def is_vendored(path: str) -> bool:
    """Cargo holds each file of a vendored crate to a checksum, so none may change or go missing."""
    return "/vendor/" in f"/{path}"


def among(names: Collection[str]) -> set[str]:
    """Which of the names in one folder are junk, judged by the others."""
    # The markers go too. Left in a bundle, they would mark their new neighbours as junk.
    unwanted = _MARKS.intersection(names)
    if "pyvenv.cfg" in names:
        unwanted |= _VIRTUAL_ENVIRONMENT
    elif unwanted and "CMakeLists.txt" not in names:
        return set(names)
    if "Cargo.toml" in names or "pom.xml" in names:
        unwanted.add("target")
    return unwanted.intersection(names)


def by_neighbours(paths: Collection[str], most_folders: int) -> dict[str, str]:
    """The paths that `among` rules out, each with the file or folder that takes it along."""
    folders: defaultdict[str, set[str]] = defaultdict(set)
    for path in paths:
        for folder, name in _steps(path):
            folders[folder].add(name)
        if len(folders) > most_folders + 1:
            raise BundleError(
                f"The upload holds more than the limit of {most_folders:,} folders. "
                "Leave out what the bot does not need to play."
            )
    unwanted = {folder: among(names) for folder, names in folders.items()}
    causes = {}
    for path in paths:
        for folder, name in _steps(path):
            if name in unwanted[folder]:
                causes[path] = path[: len(folder + name) + 1]
                break
    return causes


def _steps(path: str) -> Iterator[tuple[str, str]]:
    folder = ""
    for name in path.split("/"):
        yield folder, name
        folder += name + "/"
