"""Guesses the encoding of names and source text that do not state one."""

import codecs
import re

_KANA_OR_KANJI = "[\u3041-\u30ff\u4e00-\u9fff]"
# An accented letter and its neighbour often pass for one kanji, but then it sits inside a word.
_JAPANESE = re.compile(f"{_KANA_OR_KANJI}{{2}}|(?<![A-Za-z]){_KANA_OR_KANJI}(?![A-Za-z])")

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def legacy_encoding(data: bytes, western: str) -> str:
    """Shift JIS if the bytes read as Japanese, and otherwise the given Western code page."""
    return "cp932" if _JAPANESE.search(decoded(data, "cp932") or "") else western


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, told by a byte-order mark or by the zero halves of ASCII letters."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if re.match(rb"(?:[\t-~]\0){2}", data):
        return "utf-16-le"
    if re.match(rb"(?:\0[\t-~]){2}", data):
        return "utf-16-be"
    return None
