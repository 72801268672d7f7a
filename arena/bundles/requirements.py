"""The Python packages that a bot names, in `requirements.txt` or `pyproject.toml`."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from .bundle import listed, quoted
from .sources import read_sample

_MAX_LINE_LENGTH = 300
_LIST_NAME = re.compile(r"(?i)requirements?\.txt(\.txt)?")
_COMMENT_OR_HASH = re.compile(r"(?:^|\s)(?:#.*|--hash[= ]\S+)")
_IMPORT_NAMES = {"sklearn": "scikit-learn", "pyspiel": "open-spiel"}


@dataclass
class Requirements:
    accepted: dict[str, list[Requirement]] = field(default_factory=dict)
    """By canonical name."""
    unlisted: dict[str, str] = field(default_factory=dict)
    """Packages that the operator does not offer: each one's line, by canonical name."""
    refused: list[str] = field(default_factory=list)
    """Lines that are not a plain package."""
    unreadable: list[str] = field(default_factory=list)

    @property
    def lines(self) -> list[str]:
        return [str(one) for several in self.accepted.values() for one in several]

    def notes(self, offered: Iterable[str], pins: Iterable[str]) -> tuple[str, ...]:
        """Sentences for the author, once it is known which versions were installed."""
        versions = dict(pin.split("==") for pin in pins)
        notes = list(self.unreadable)
        if self.refused:
            notes.append(
                f"Ignored in the requirements: {listed(self.refused)}. A line may give only a "
                "package and its version, such as scipy>=1.14: no path, URL, option or extra."
            )
        if unlisted := [line for name, line in self.unlisted.items() if name not in versions]:
            notes.append(
                f"Not installed: {listed(unlisted)}. Offered here: {', '.join(offered) or 'none'}. "
                "Whoever runs the games can add more with HEGEMON_BOT_PACKAGES."
            )
        for name, several in self.accepted.items():
            for one in (one for one in several if not one.marker):
                if name not in versions:
                    notes.append(f"Not installed: {name}, which has no wheel for this Python.")
                elif not one.specifier.contains(versions[name], prereleases=True):
                    notes.append(
                        f"{name} {versions[name]} is installed, because {quoted(str(one))} has no "
                        "wheel that fits this Python and the other packages."
                    )
        return tuple(dict.fromkeys(notes))


def with_defaults(lines: Sequence[str], defaults: Iterable[str]) -> tuple[str, ...]:
    """A package that the lines name keeps the versions that they give it."""

    def name(line: str) -> str:
        return canonicalize_name(Requirement(line).name)

    return (*lines, *(line for line in defaults if name(line) not in map(name, lines)))


def missing_from(installed: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """The names that are wanted on every machine, and are not among the others."""
    names = {canonicalize_name(Requirement(line).name) for line in installed}
    needed = (one.name for one in map(Requirement, wanted) if not one.marker)
    return [name for name in needed if canonicalize_name(name) not in names]


def read_requirements(folder: Path, entry: str, offered: Sequence[str] | None) -> Requirements:
    """From the entry's folder, or the nearest one above it that names any. None offers all."""
    found = Requirements()
    for above in Path(entry).parents:
        lines = list(_lines(folder / above, found))
        for line in lines:
            requirement = _parse(line)
            if requirement is None:
                found.refused.append(line)
                continue
            if requirement.extras:
                found.refused.append(f"[{','.join(sorted(requirement.extras))}]")
                requirement.extras = set()
            name = canonicalize_name(requirement.name)
            name = canonicalize_name(_IMPORT_NAMES.get(name, name))
            if name in offered if offered is not None else not name.startswith("hegemon"):
                requirement.name = name
                found.accepted[name] = [*found.accepted.get(name, [])[-3:], requirement]
            elif name not in ("hegemon", "hegemon-kit"):  # Every bot has the kit.
                found.unlisted[name] = line
        if lines:
            break
    return found


def _parse(line: str) -> Requirement | None:
    # A build such as +cu121 is the operator's choice. pip may take what follows === for a path.
    if len(line) > _MAX_LINE_LENGTH or "===" in line:
        return None
    try:
        requirement = Requirement(re.sub(r"(?<=\d)\+[\w.-]+", "", line))
        if requirement.marker:
            requirement.marker.evaluate({"extra": ""})
    except (ValueError, KeyError, RecursionError):
        return None
    is_file = requirement.name.lower().endswith((".whl", ".zip", ".gz"))
    return None if requirement.url or is_file else requirement


def _lines(folder: Path, found: Requirements) -> Iterator[str]:
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        if _LIST_NAME.fullmatch(path.name):
            lines = read_sample(path).replace("\\\n", " ").split("\n")
            yield from filter(None, (_COMMENT_OR_HASH.sub("", line).strip() for line in lines))
        elif path.name == "pyproject.toml":
            try:
                project = tomllib.loads(read_sample(path))
                named = project.get("project", {}).get("dependencies", [])
                poetry = project.get("tool", {}).get("poetry", {}).get("dependencies", {})
                yield from map(str.strip, [named] if isinstance(named, str) else named)
                yield from sorted(poetry.keys() - {"python"})
            except (ValueError, RecursionError, AttributeError, TypeError) as error:
                found.unreadable.append(
                    f"The dependencies in pyproject.toml cannot be read: {quoted(str(error))}."
                )
