"""Source code as fingerprints that renaming, reformatting and comments do not change."""

import re
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name, Number, Operator, Punctuation, String, _TokenType

from arena.bundles.languages import RUNTIMES, suffix_of
from arena.bundles.prompt_files import is_prompt

RUN_LENGTH = 12
"""A fingerprint stands for this many tokens in a row."""

_LANGUAGES = RUNTIMES | {".h": "cpp", ".hpp": "cpp"}
_PROSE = "text"
# A run of these is about five words, in scripts with spaces or without.
_PIECE_OF_A_WORD = re.compile(r"[a-z]{1,2}|[^\W_]", re.IGNORECASE)
_LAYOUT = frozenset("(){},;\\")  # formatters add and remove these
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Fingerprints(NamedTuple):
    """One for each token that starts a whole run."""

    values: NDArray[np.int64]
    lines: NDArray[np.int64]
    """Of every token, from 0."""


def language_of(path: str) -> str:
    """The lexer's name, or nothing for a file that is not compared."""
    return _PROSE if is_prompt(path) else _LANGUAGES.get(suffix_of(path), "")


@lru_cache(256)  # many entries hold the same files
def fingerprints(text: str, language: str) -> Fingerprints:
    """A name counts only by how far back it was last used within the run.

    So `a = a + b` matches `x = x + y` and not `x = y + z`, which one symbol for all names would.
    """
    rows, last_use = [], dict[tuple[str, str], int]()
    for number, (offset, symbol, name) in enumerate(_tokens(text, language)):
        distance = number - last_use.get((symbol, name), number) if name else 0
        last_use[symbol, name] = number
        rows.append((offset, zlib.crc32(symbol.encode()), distance))
    offsets, symbols, distances = np.array(rows, dtype=np.uint64).reshape(-1, 3).T

    runs = max(0, len(rows) - RUN_LENGTH + 1)
    values = np.zeros(runs, np.uint64)
    for step in range(RUN_LENGTH):
        back = distances[step : step + runs]
        values = (values + symbols[step : step + runs] + back * (back <= step)) * _MIXER
        values ^= values >> np.uint64(29)
    ends = np.cumsum([len(line) + 1 for line in text.split("\n")])
    lines = np.searchsorted(ends, offsets.astype(np.int64), side="right")
    return Fingerprints((values >> np.uint64(1)).astype(np.int64), lines)


def _tokens(text: str, language: str) -> Iterator[tuple[int, str, str]]:
    """Each token's offset and symbol, and for a name or a string, what it is called."""
    if language == _PROSE:
        yield from ((at.start(), at[0].lower(), "") for at in _PIECE_OF_A_WORD.finditer(text))
        return
    string, start, symbol = "", 0, ""
    for offset, kind, value in _lexer(language).get_tokens_unprocessed(text + "\n"):
        group = _group(kind)
        if group is String:  # a lexer gives one in parts
            string, start = string + value, start if string else offset
            continue
        if string:
            yield start, (symbol := "string"), string.strip("\"'`")
            string = ""
        if group is Name:
            yield offset, (symbol := "member" if symbol == "." else "name"), value
        elif group is Number:
            yield offset, (symbol := "number"), ""
        elif group is Operator and not value.isalpha():
            for sign in "".join(value.split()):
                if sign not in _LAYOUT:
                    yield offset, (symbol := sign), ""
        elif group is not Comment and (word := value.strip()) and word not in _LAYOUT:
            yield offset, (symbol := word), ""


@cache
def _group(kind: _TokenType) -> object:
    kinds = kind.split()  # with all that it belongs to
    if String.Doc in kinds:
        return Comment
    groups = (group for group in (String, Name, Number, Operator, Comment) if group in kinds)
    return Operator if Punctuation in kinds else next(groups, None)


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)
