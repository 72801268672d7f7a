"""Markdown as HTML that is safe whoever wrote it, and that a strict content policy accepts.

Raw HTML stays text, links go only to the web or to mail, and an image becomes a link to it.
"""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import pygments
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name

# Some of Pygments' other lexers take exponential time on odd input, so only these are used, and
# only on code of a sensible length.
_LANGUAGES = {
    "python",
    "javascript",
    "typescript",
    "c",
    "cpp",
    "rust",
    "go",
    "java",
    "sh",
    "json",
    "toml",
    "yaml",
}
_MAX_HIGHLIGHTED = 5000
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str


class Document(NamedTuple):
    html: SafeString
    headings: list[Heading]


def highlight(code: str, language: str) -> SafeString:
    """What goes inside a `<pre><code>`."""
    if language not in _LANGUAGES or len(code) > _MAX_HIGHLIGHTED:
        return escape(code)
    formatter = HtmlFormatter(nowrap=True, classprefix="code-")
    return mark_safe(pygments.highlight(code, get_lexer_by_name(language), formatter))


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        scheme = _SCHEME.match(url.strip())
        return scheme is None or scheme[0].lower() in ("http:", "https:", "mailto:")


_PARSER = _Parser(
    "js-default", {"html": False, "highlight": lambda code, language, _: highlight(code, language)}
)
_PARSER.add_render_rule(
    "table_open",
    lambda *_: (
        '<div class="scrolls" tabindex="0" role="group" aria-label="Table"><table class="table">'
    ),
)
_PARSER.add_render_rule("table_close", lambda *_: "</table></div>")


def render(text: str) -> SafeString:
    """A user's text, to stand in a page that has a title and ids of its own."""
    return document(text, top_level=2, anchor_prefix="section-").html


def document(
    text: str,
    *,
    top_level: int = 1,
    anchor_prefix: str = "",
    address_of: Callable[[str], str | None] = lambda target: target,
) -> Document:
    """`address_of` says where a link leads. For None, only its words are left."""

    def address(target: str) -> str | None:
        return f"#{anchor_prefix}{target[1:]}" if target.startswith("#") else address_of(target)

    tokens = _PARSER.parse(text)
    headings = list(_name_headings(tokens, top_level, anchor_prefix))
    for token in tokens:
        if alignment := token.attrs.pop("style", None):
            token.attrs["class"] = str(alignment).replace("text-align:", "align-")
        if token.children:
            token.children = list(_linked(_without_images(token.children), address))
    return Document(mark_safe(_PARSER.renderer.render(tokens, _PARSER.options, {})), headings)


def first_sentence(text: str) -> str:
    """Of the first paragraph, without its formatting."""
    for start, words in itertools.pairwise(_PARSER.parse(text)):
        if start.type == "paragraph_open":
            return re.split(r"(?<=[.?!]) ", _plain(words))[0]
    return ""


def _plain(words: Token) -> str:
    parts = words.children or ()
    return "".join(" " if part.type == "softbreak" else part.content for part in parts)


def _name_headings(tokens: Sequence[Token], top_level: int, prefix: str) -> Iterator[Heading]:
    """The anchors are GitHub's, so that links within the manual work in both places."""
    starts = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    highest = min((int(tokens[index].tag[1]) for index in starts), default=1)
    seen = Counter[str]()
    for index in starts:
        start, words, end = tokens[index : index + 3]
        level = min(6, int(start.tag[1]) - highest + top_level)
        text = _plain(words)
        slug = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
        anchor = f"{prefix}{slug}-{seen[slug]}" if seen[slug] else prefix + slug
        seen[slug] += 1
        start.tag = end.tag = f"h{level}"
        start.attrs["id"] = anchor
        yield Heading(level, text, anchor)


def _without_images(parts: Sequence[Token]) -> Iterator[Token]:
    is_in_link = False
    for part in parts:
        if part.type in ("link_open", "link_close"):
            is_in_link = part.type == "link_open"
        if part.type != "image":
            yield part
            continue
        words = Token("text", "", 0, content=part.content or "image")
        if is_in_link:
            yield words
        else:
            yield Token("link_open", "a", 1, attrs={"href": part.attrs["src"]})
            yield words
            yield Token("link_close", "a", -1)


def _linked(parts: Iterator[Token], address: Callable[[str], str | None]) -> Iterator[Token]:
    target = None
    for part in parts:
        if part.type == "link_open" and (target := address(str(part.attrs["href"]))):
            part.attrs["href"] = target
            if _SCHEME.match(target) or target.startswith("//"):
                part.attrs["rel"] = "nofollow noopener"
        if target or part.type not in ("link_open", "link_close"):
            yield part
