"""The project's docs/ folder, as the site serves it."""

import functools
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from django.urls import reverse

from hegemon.lib import markdown

# Inside the package when installed from a wheel, else at the top of the checkout.
FOLDER = Path(__file__).parents[2] / "docs"
if not FOLDER.is_dir():
    FOLDER = Path(__file__).parents[4] / "docs"

_EXAMPLE_SITE = "https://hegemon.example"
_SHELVES = {
    "Write a bot": (
        "authors",
        "playing",
        "reviews",
        "kit",
        "native",
        "learning",
        "engines",
        "protocol",
        "bundles",
        "sandbox",
        "house",
        "glossary",
    ),
    "Run a contest": ("games", "openspiel", "organisers", "tournaments"),
    "Run a site": ("operators", "threat-model", "performance"),
}
ABOUT_THE_DEFAULT_GAME = ("house", "native")
_LAST_SHELF = "Reference"
_LINK_TO_A_PAGE = re.compile(r"(?:[\w./-]*/)?([\w-]+)\.md(#.*)?")


class ManualPage(NamedTuple):
    name: str
    title: str
    summary: str
    source: str

    @property
    def url(self) -> str:
        return reverse("manual-page", args=[self.name])

    def document(self, site_url: str) -> markdown.Document:
        """Its examples name this site, so that they can be pasted."""
        return _document(self.source.replace(_EXAMPLE_SITE, site_url))


@functools.cache
def pages() -> dict[str, ManualPage]:
    found = {}
    for path in sorted(FOLDER.glob("*.md")):
        source = path.read_text(encoding="utf-8")
        title = source.partition("\n")[0].lstrip("# ")
        found[path.stem] = ManualPage(path.stem, title, markdown.first_sentence(source), source)
    return found


def shelves(without: Collection[str] = ()) -> dict[str, list[ManualPage]]:
    """Every page, by who reads it."""
    left = {name: page for name, page in pages().items() if name not in without}
    shelved = {
        shelf: [left.pop(name) for name in names if name in left]
        for shelf, names in _SHELVES.items()
    }
    shelved[_LAST_SHELF] = list(left.values())
    return {shelf: on_it for shelf, on_it in shelved.items() if on_it}


@functools.lru_cache(maxsize=64)
def _document(source: str) -> markdown.Document:
    return markdown.document(source, address_of=address)


def address(target: str) -> str | None:
    """The repository's other files are not on the site."""
    if target.startswith(("http://", "https://", "mailto:")):
        return target
    link = _LINK_TO_A_PAGE.fullmatch(target)
    if link and link[1] == "rules":
        return reverse("rules") + (link[2] or "")
    return pages()[link[1]].url + (link[2] or "") if link and link[1] in pages() else None
