"""Rearranges the files so that the entry is at the top."""

import re
from posixpath import basename, commonpath, dirname

from .errors import BundleError, listed
from .listing import Files

_PAPERWORK = re.compile(
    r"""(?: readme | licen[cs]e | copying | notes? | changelog ) (?:\.\w+)?
      | .*\.(?: md | rst | pdf | docx? | odt | pptx? | ipynb | iml )
      | requirements\.txt | pyproject\.toml | pom\.xml | .*\.gradle(?:\.kts)? | makefile
      | cmakelists\.txt
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_paperwork(path: str) -> bool:
    return bool(_PAPERWORK.fullmatch(basename(path)))


def is_test(path: str) -> bool:
    return not {"test", "tests"}.isdisjoint(path.split("/")[:-1])


def new_paths(files: Files, entry: str) -> dict[str, str]:
    """Where each file goes when the entry's folder becomes the top. Some go nowhere.

    A bot in `src/` is usually run from the folder above and opens `data/weights.bin` from there,
    so what lies outside its folder is brought inside, under that same path.
    """
    paths = {}
    top = dirname(entry)
    for path, member in files.items():
        shared = commonpath([top, dirname(path)])
        inner = path[len(shared) :].lstrip("/")
        if shared == top or (member.is_regular and not is_paperwork(inner) and not is_test(inner)):
            paths[path] = inner
    if links := [path for path in paths if not files[path].is_regular]:
        raise links_refused(links)
    return paths


def links_refused(paths: list[str]) -> BundleError:
    return BundleError(
        f"Links and devices are not accepted: found {listed(paths)}. "
        "Remove each, or put a copy of the real file in its place."
    )
