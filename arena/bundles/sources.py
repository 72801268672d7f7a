"""Brings source text to one form: UTF-8, with no byte-order mark and with Unix line ends."""

import codecs
import re
from pathlib import Path

from arena.encodings import decoded, legacy_encoding, wide_encoding

from .bundle import MIB
from .junk import is_vendored
from .languages import RUNTIMES, suffix_of
from .listing import ListedFile

LARGEST_SOURCE = 8 * MIB  # anything larger was generated, and is left as it is
SAMPLE = 128 * 1024

_HEADERS = {".h", ".hh", ".hpp", ".hxx"}
_MANIFESTS = {"Cargo.toml": "rust", "Cargo.lock": "rust", "go.mod": "go", "go.sum": "go"}
_DECLARED_ENCODING = re.compile(rb"(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*(?![ \t]|(?i:utf))[-\w.]+")


def is_source(path: str, runtime: str) -> bool:
    """Whether the runtime reads this file as code. All else is data, whatever its name."""
    suffix = suffix_of(path)
    if runtime == "rust" and is_vendored(path):
        return False
    if runtime == "prompt":
        return suffix in (".md", ".txt")
    if runtime == "shell":
        return suffix in RUNTIMES
    if runtime in ("c", "cpp"):
        return suffix in _HEADERS or RUNTIMES.get(suffix) in ("c", "cpp")
    return runtime in (RUNTIMES.get(suffix), _MANIFESTS.get(path.rpartition("/")[2]))


def is_script(path: str, head: bytes) -> bool:
    return not suffix_of(path) and head.removeprefix(codecs.BOM_UTF8).startswith(b"#!/")


def clean_source(data: bytes) -> bytes:
    """Leaves alone what is not text, such as a script with a program appended to it."""
    if encoding := wide_encoding(data):
        text = decoded(data, encoding)
        if text is None or "\0" in text:
            return data
        data = text.encode()
    elif b"\0" in data:
        return data
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = re.sub(rb"\A(?:\xef\xbb\xbf)++", b"", data)
    if decoded(data, "utf-8") is None and not _DECLARED_ENCODING.match(data[:400]):
        data = data.decode(legacy_encoding(data, "cp1252"), "replace").encode()
    return data


def sample(member: ListedFile) -> str:
    """The start of a file, as text to be judged."""
    return clean_source(member.head(SAMPLE)).decode(errors="replace")


def read_sample(path: Path) -> str:
    with path.open("rb") as file:
        return clean_source(file.read(SAMPLE)).decode(errors="replace")
