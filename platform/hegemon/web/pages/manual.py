"""The manual as a site serves it: docs/, and the pages in the bundled games' folders.

The pages are written for the default game. A site puts its own game in their examples. Text between
`<!-- only: NAME -->` and `<!-- end -->` is for that bundled game alone, or for any `folder`.
"""

import functools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from django.urls import reverse

from hegemon.lib import markdown
from hegemon_kit.games import BUNDLED

from .examples import Examples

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
        "tuning",
        "learning",
        "engines",
        "models",
        "remote",
        "protocol",
        "bundles",
        "sandbox",
        "glossary",
    ),
    "Run a contest": ("games", "referees", "openspiel", "gymnasium", "organisers", "tournaments"),
    "Run a site": ("operators", "threat-model", "performance"),
}
_ABOUT_A_LIBRARYS_GAMES = {
    "openspiel": "openspiel:.*",
    "gymnasium": "gymnasium:.*",
    "engines": "openspiel:(chess|go)",
}
# The other pages' examples are about one game in particular, or about none.
_WITH_THE_SITES_GAME = ("authors", "bundles", "kit", "learning", "organisers", "playing", "reviews")
_ONLY = re.compile(r"^<!-- only: (\S+) -->\n(.*?)^<!-- end -->\n", re.MULTILINE | re.DOTALL)
_LAST_SHELF = "Reference"
_LINK_TO_A_PAGE = re.compile(r"(?:[\w./-]*/)?([\w-]+)\.md(#.*)?")


class ManualPage(NamedTuple):
    name: str
    title: str
    summary: str
    source: str
    games: str = ".*"
    """A pattern for the names of the games that it concerns."""

    @property
    def url(self) -> str:
        return reverse("manual-page", args=[self.name])

    def text(self, site_url: str, examples: Examples) -> str:
        """Its examples name this site and its game, so that they can be pasted."""
        text = _ONLY.sub(lambda only: only[2] if only[1] == examples.kind else "", self.source)
        text = examples.put_into(text) if self.name in _WITH_THE_SITES_GAME else text
        return text.replace(_EXAMPLE_SITE, site_url)


@functools.cache
def pages() -> dict[str, ManualPage]:
    general = {path: _ABOUT_A_LIBRARYS_GAMES.get(path.stem, ".*") for path in FOLDER.glob("*.md")}
    of_games = {path: path.parent.name for path in Path(BUNDLED).glob("*/*.md")}
    found = {}
    for path, games in sorted((general | of_games).items()):
        if path.stem != "rules":  # those have a page of their own
            source = path.read_text(encoding="utf-8")
            title = source.partition("\n")[0].lstrip("# ")
            summary = markdown.first_sentence(source)
            found[path.stem] = ManualPage(path.stem, title, summary, source, games)
    return found


def shelves(titles: Mapping[str, str]) -> dict[str, list[ManualPage]]:
    """The pages that concern these games, by who reads them. A game's own stand under its title."""
    left = {
        name: page
        for name, page in pages().items()
        if any(re.fullmatch(page.games, game) for game in titles)
    }
    shelved = {
        shelf: [left.pop(name) for name in names if name in left]
        for shelf, names in _SHELVES.items()
    }
    for page in left.values():
        shelved.setdefault(titles.get(page.games, _LAST_SHELF), []).append(page)
    return shelved


@functools.lru_cache(maxsize=64)
def document(source: str) -> markdown.Document:
    return markdown.document(source, address_of=address)


def address(target: str) -> str | None:
    """The repository's other files are not on the site."""
    if target.startswith(("http://", "https://", "mailto:")):
        return target
    link = _LINK_TO_A_PAGE.fullmatch(target)
    if link and link[1] == "rules":
        return reverse("rules") + (link[2] or "")
    return pages()[link[1]].url + (link[2] or "") if link and link[1] in pages() else None
