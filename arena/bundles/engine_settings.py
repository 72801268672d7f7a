"""The lines of `hegemon.toml` that say that a bot is a UCI or GTP engine."""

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
_LAUNCHER = "hegemon-engine.sh"


class EngineSettings(NamedTuple):
    protocol: str
    options: dict[str, Any]
    """UCI's."""
    arguments: list[str]
    """For a compiled program."""


def is_declared(files: Files) -> bool:
    found = (files[path] for path in files if basename(path) == NAME and files[path].is_regular)
    return any(has_line(sample(member), "protocol") for member in found)


def read_engine(bundle: Bundle, protocols: Container[str]) -> EngineSettings | None:
    """From the file beside the entry, or above it. None for a bot of our own protocol."""
    if text := nearest(bundle.folder, bundle.entry, "protocol"):
        return _parse(text, protocols, _is_compiled(bundle))
    if _is_compiled(bundle):
        raise BundleError(f"The {NAME} that names the protocol must be beside the engine.")
    return None


def entry_to_build(bundle: Bundle, engine: EngineSettings) -> str:
    """The bundle's entry, or a new script that starts its compiled program."""
    if not _is_compiled(bundle):
        return bundle.entry
    arguments = engine.arguments
    if not arguments and engine.protocol == "gtp" and "gnugo" in basename(bundle.entry).lower():
        arguments = ["--mode", "gtp"]  # by default it speaks an older protocol
    if (script := bundle.folder / _LAUNCHER).exists():
        raise BundleError(f"Hegemon needs the name {_LAUNCHER} for itself. Rename that file.")
    script.write_text(f"exec {shlex.join([f'./{bundle.entry}', *arguments])}\n", "utf-8")
    return _LAUNCHER


def _is_compiled(bundle: Bundle) -> bool:
    with (bundle.folder / bundle.entry).open("rb") as entry:
        return entry.read(len(ELF)) == ELF


def _parse(text: str, protocols: Container[str], is_compiled: bool) -> EngineSettings:
    settings = parse(text, "protocol", _EXAMPLE)
    if (protocol := str(settings["protocol"]).strip().lower()) not in protocols:
        raise BundleError(f"{NAME} names the unknown protocol {quoted(protocol)}. {_EXAMPLE}")
    options, arguments = settings.get("options", {}), settings.get("arguments", [])
    if not isinstance(options, dict) or not all(map(_is_plain, [*options, *options.values()])):
        raise BundleError(
            f'In {NAME}, write options below the heading [options], as in "Skill Level" = 5. '
            "Each is a number, true, false or one line of text."
        )
    if options and protocol != "uci":
        raise BundleError(f"GTP has no options. In {NAME}, give the engine `arguments` instead.")
    if not isinstance(arguments, list) or not all(map(_is_plain, arguments)):
        raise BundleError(f'In {NAME}, write a list, as in arguments = ["--level", "1"].')
    if arguments and not is_compiled:
        raise BundleError(
            f"In {NAME}, `arguments` are only for a compiled program. Put them in the script or "
            "the source instead."
        )
    return EngineSettings(protocol, options, [str(argument) for argument in arguments])


def _is_plain(value: object) -> bool:
    return isinstance(value, int | float) or (isinstance(value, str) and value.isprintable())
