"""Text from bots and their authors, made fit for a terminal or a database."""

import re

# Controls (but tab and newline), lone surrogates, and the marks that reverse a line's direction.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out, as in `\\x1b`, whatever a terminal would obey or PostgreSQL refuse."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def shorten(text: str, most: int) -> str:
    """Keep both ends: that is where a message's causes are."""
    if len(text) <= most:
        return text
    kept = most // 2
    return f"{text[:kept]} … {len(text) - 2 * kept:,} characters left out … {text[-kept:]}"


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith(("ch", "s")) else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"
