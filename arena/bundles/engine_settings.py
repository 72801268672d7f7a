"""The lines of `hegemon.toml` that say how a bot is started, and whether it is an engine."""

import re
import shlex
from collections.abc import Container
from posixpath import basename
from typing import Any, NamedTuple

from .bundle import Bundle, BundleError, quoted
from .listing import Files
from .settings_file import NAME, has_line, nearest, parse
from .sources import sample

ELF = b"\x7fELF"
_EXAMPLE = 'Write protocol = "uci" for chess, or protocol = "gtp" for Go, at its top.'
# By default these speak older protocols.
_USUAL_ARGUMENTS = {"gnugo": ("--mode", "gtp"), "gnuchess": ("--uci",)}
_LAUNCHER = "hegemon-engine.sh"


class EngineSettings(NamedTuple):
    protocol: str
    options: dict[str, Any]
    """UCI's."""


def declared_protocol(files: Files) -> str | None:
    """As far as it can be read before the entry is known."""
    found = (files[path] for path in files if basename(path) == NAME and files[path].is_regular)
    texts = [text for text in map(sample, found) if has_line(text, "protocol")]
    if not texts:
        return None
    named = re.search(r"(?im)^[ \t]*protocol\W+(\w+)", texts[0])
    return named[1].lower() if named else ""


def read_engine(bundle: Bundle, protocols: Container[str]) -> EngineSettings | None:
    """From the file beside the entry, or above it. None for a bot of our own protocol."""
    if text := nearest(bundle.folder, bundle.entry, "protocol"):
        return _parse(text, protocols)
    if _is_compiled(bundle):
        raise BundleError(f"The {NAME} that names the protocol must be beside the engine.")
    return None


def read_arguments(bundle: Bundle) -> tuple[str, ...]:
    """Those that the bot is started with."""
    if (text := nearest(bundle.folder, bundle.entry, "arguments")) is None:
        name = basename(bundle.entry).lower() if _is_compiled(bundle) else ""
        return next((usual for known, usual in _USUAL_ARGUMENTS.items() if known in name), ())
    example = 'Write a list at its top, as in arguments = ["--level", "1"].'
    arguments = parse(text, "arguments", example)["arguments"]
    if not isinstance(arguments, list) or not all(map(_is_plain, arguments)):
        raise BundleError(f'In {NAME}, write a list, as in arguments = ["--level", "1"].')
    return tuple(map(str, arguments))


def entry_to_build(bundle: Bundle) -> str:
    """The bundle's entry, or a new script that starts its compiled program."""
    if not _is_compiled(bundle):
        return bundle.entry
    if (script := bundle.folder / _LAUNCHER).exists():
        raise BundleError(f"Hegemon needs the name {_LAUNCHER} for itself. Rename that file.")
    script.write_text(f'exec {shlex.quote(f"./{bundle.entry}")} "$@"\n', "utf-8")
    return _LAUNCHER


def _is_compiled(bundle: Bundle) -> bool:
    with (bundle.folder / bundle.entry).open("rb") as entry:
        return entry.read(len(ELF)) == ELF


def _parse(text: str, protocols: Container[str]) -> EngineSettings:
    settings = parse(text, "protocol", _EXAMPLE)
    if (protocol := str(settings["protocol"]).strip().lower()) not in protocols:
        raise BundleError(f"{NAME} names the unknown protocol {quoted(protocol)}. {_EXAMPLE}")
    options = settings.get("options", {})
    if not isinstance(options, dict) or not all(map(_is_plain, [*options, *options.values()])):
        raise BundleError(
            f'In {NAME}, write options below the heading [options], as in "Skill Level" = 5. '
            "Each is a number, true, false or one line of text."
        )
    if options and protocol != "uci":
        raise BundleError(f"GTP has no options. In {NAME}, give the engine `arguments` instead.")
    return EngineSettings(protocol, options)


def _is_plain(value: object) -> bool:
    return isinstance(value, int | float) or (isinstance(value, str) and value.isprintable())
