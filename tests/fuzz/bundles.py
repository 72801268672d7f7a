"""Fuzz uploads with atheris: `python -m tests.fuzz.bundles -max_total_time=300`."""

import warnings

import atheris

from .driver import fuzz

with atheris.instrument_imports(include=["arena"]):
    from tests.arena.bundles.archives import BOT, PROJECT, inside, tarred, zipped
    from tests.arena.bundles.promises import check_upload

AS_IT_IS, AS_TAR, AS_FILES = b"\0", b"\1", b"\2"

TREES = [
    inside("bot/", PROJECT | {"env/pyvenv.cfg": b"", "env/bin/a": b"", "README.md": b"a"}),
    {"run.sh": b'cd "$(dirname "$0")"\r\nexec python3 main.py\r\n', "main.py": BOT},
    {"Cargo.toml": b"[package]", "src/main.rs": b"fn main() {}", "target/a": b""},
    {"src/Bot.java": b"/* a */ public class Bot { static void main(String[] a) {} }", "b/c": b""},
    {"bot.txt": "#include <iostream>\n// ボット".encode("cp932")},
    {"bot.py.txt": "# coding: latin-1\r\n".encode("utf-16")},
    {"bot.zip": zipped({"main.js": b"1"}), "a.pdf": b"%PDF-"},
]


def seeds():
    for files in TREES:
        yield from (AS_IT_IS + zipped(files, method) for method in (0, 8, 12, 14))
        yield from (AS_IT_IS + tarred(files, compression) for compression in ("gz", "bz2", "xz"))
        yield AS_TAR + tarred(inside("é/", files)).rstrip(b"\0")
        yield AS_FILES + b"|".join(name.encode() + b"=" + data for name, data in files.items())


def with_checksums(data):
    """Mend the blocks that look like tar headers, or nearly every change would stop there."""
    data = bytearray(data + bytes(1024))
    for start in range(0, len(data) - 512, 512):
        if data[start + 257 : start + 262] == b"ustar":
            data[start + 148 : start + 156] = b" " * 8
            data[start + 148 : start + 155] = b"%06o\0" % sum(data[start : start + 512])
    return bytes(data)


def check(data):
    form, rest = data[:1], data[1:]
    if form == AS_TAR:
        check_upload(with_checksums(rest))
    elif form == AS_FILES:
        check_upload(zipped([file.partition(b"=")[::2] for file in rest.split(b"|")]))
    else:
        check_upload(rest)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Duplicate name")
    fuzz(check, seeds())
