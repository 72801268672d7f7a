"""Finds the encoding of a file or a name that does not state one."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence

_WIDE = ("utf_16", "utf_16_le", "utf_16_be", "utf_32")


def decoded(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def legacy_encoding(data: bytes, western: str) -> str:
    """For bytes that are not UTF-8: Shift JIS, or else the given Western code page."""
    return _best(data, ("cp932", western)) or western


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, if the bytes start as no other text does."""
    is_wide = b"\0" in data[:2] or data[:2] in (BOM_UTF16_LE, BOM_UTF16_BE)
    return (_best(data, _WIDE) or "utf-16") if is_wide else None


def _best(data: bytes, candidates: Sequence[str]) -> str | None:
    from charset_normalizer import from_bytes  # only now, as most text is UTF-8

    # At the default threshold, English column titles make a Japanese roster look Western.
    best = from_bytes(data, cp_isolation=list(candidates), language_threshold=0.5).best()
    return best.encoding if best else None
