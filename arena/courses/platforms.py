"""How each learning platform names the files in its "download all submissions"."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from posixpath import commonprefix
from typing import Any, NamedTuple

import yaml

from arena.bundles.bundle import BundleError
from arena.bundles.languages import RUNTIMES, suffix_of
from arena.bundles.listing import Files, ListedFile

from .attempts import Attempt, Person

Found = dict[str, re.Match[str]]
"""The paths that fit a platform's pattern."""

_MAX_READ_BYTES = 1024 * 1024
_MAX_METADATA_BYTES = 32 * 1024 * 1024
_METADATA = "submission_metadata.yml"
_CANVAS_COUNTER = re.compile(r"-\d{1,2}(?=(\.tar)?\.\w+\Z|\Z)")
_ONE_OF_A_KIND = {*RUNTIMES, ".h", ".hpp", ".zip", ".gz", ".tgz", ".tar"}
# How the months begin in English, German, Dutch, French, Spanish and Portuguese.
_MONTHS = [
    *("jan|ene", "feb|fev", "mar|mrt|maa|mrz", "apr|avr|abr", "may|mai|mei", "jun|juin"),
    *("jul|juil", "aug|aou|ago", "sep|set", "oct|okt|out", "nov", "dec|dez|dic"),
]


class Platform(NamedTuple):
    name: str
    pattern: re.Pattern[str]
    attempts: Callable[[Found, Files], Iterator[Attempt]]


def _canvas(found: Found, files: Files) -> Iterator[Attempt]:
    in_order = sorted(found.items(), key=lambda each: int(each[1]["attachment"] or 0))
    for (author,), paths in _grouped(dict(in_order), "author").items():
        given = {match["file"]: files[path] for path, match in paths.items() if match["file"]}
        yield Attempt(
            author,
            [Person(next(iter(paths.values()))["name"] or author)],
            _without_counters(given),
            is_late=any(match["late"] for match in paths.values()),
        )


def _without_counters(files: Files) -> Files:
    """Canvas turns bot.py into bot-1.py if the student has ever uploaded that name before."""
    text = b"".join(_head(member) for name, member in files.items() if suffix_of(name) in RUNTIMES)
    plain = {name: _CANVAS_COUNTER.sub("", name, count=1) for name in files}

    def is_students_own(name: str) -> bool:
        is_in_series = [*plain.values()].count(plain[name]) > 1 and plain[name] not in files
        return name.encode() in text or (is_in_series and suffix_of(name) not in _ONE_OF_A_KIND)

    return {name if is_students_own(name) else plain[name]: files[name] for name in files}


def _moodle(found: Found, files: Files) -> Iterator[Attempt]:
    for (author, name), paths in _grouped(found, "author", "name").items():
        yield Attempt(author, [Person(name)], _own_files(paths, files))


def _blackboard(found: Found, files: Files) -> Iterator[Attempt]:
    # Both the task's title and a username may hold "_". A receipt says where the title ends.
    people, title = {}, commonprefix([match["author"] for match in found.values()])
    title = title[: title.rfind("_") + 1]
    for path, match in found.items():
        receipt = "" if match["file"] else _head(files[path]).decode("utf-8-sig", "replace")
        named = re.match(r"[^:\n]*:\s*(.{1,200}) \((.{1,200})\)\s*$", receipt, re.MULTILINE)
        if named and match["author"].endswith(f"_{named[2]}"):
            people[match["author"]] = Person(named[1], username=named[2])
            title = match["author"].removesuffix(named[2])
    for (author, stamp), paths in _grouped(found, "author", "time").items():
        username = author.removeprefix(title)
        person = people.get(author, Person(username, username=username))
        yield Attempt(username, [person], _own_files(paths, files), _time(*stamp.split("-")))


def _brightspace(found: Found, files: Files) -> Iterator[Attempt]:
    for (author, name, stamp), paths in _grouped(found, "author", "name", "time").items():
        time = _written_time(stamp)
        yield Attempt(author, [Person(name)], _own_files(paths, files), time, time is None)


def _gradescope(found: Found, files: Files) -> Iterator[Attempt]:
    records = _gradescope_records(files)
    for (folder,), paths in sorted(_grouped(found, "folder").items(), key=_by_number):
        people, time = [], None
        with suppress(LookupError, TypeError, AttributeError, ValueError):
            people = [
                Person(*(str(each.get(key, "")) for key in (":name", ":sid", ":email")))
                for each in records[folder][":submitters"]
            ]
            time = datetime.fromisoformat(re.sub(r" (?=[-+Z])", "", records[folder][":created_at"]))
        author = ", ".join(sorted(each.email or each.student_id or folder for each in people))
        yield Attempt(author or folder, people or [Person(folder)], _own_files(paths, files), time)


def _gradescope_records(files: Files) -> Any:
    if _METADATA not in files:
        return {}
    try:
        # This loader makes only text, so an ID keeps its zeros.
        return yaml.load(files[_METADATA].head(_MAX_METADATA_BYTES), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        raise BundleError(
            f"{_METADATA}, which names the students, is damaged. Download the submissions again."
        ) from None


def _by_number(group: tuple[tuple[str, ...], Found]) -> tuple[int, str]:
    return len(group[0][0]), group[0][0]


def _grouped(found: Found, *parts: str) -> dict[tuple[str, ...], Found]:
    groups: dict[tuple[str, ...], Found] = defaultdict(dict)
    for path, match in found.items():
        groups[tuple(match[part] for part in parts)][path] = match
    return groups


def _own_files(found: Found, files: Files) -> Files:
    return {match["file"]: files[path] for path, match in found.items() if match["file"]}


def _head(member: ListedFile) -> bytes:
    """Damage is reported later, for that student alone."""
    with suppress(BundleError):
        return member.head(_MAX_READ_BYTES)
    return b""


def _written_time(stamp: str) -> datetime | None:
    """Such as "Nov 29, 2026 900 AM" or "29 novembre 2026 21h00". None if it is ambiguous."""
    plain = unicodedata.normalize("NFKD", stamp.lower().replace(".", "")).encode("ascii", "ignore")
    clock = re.search(r"(\d\d?)[ :_h]*?(\d\d) ?(?:([ap]) ?m)?\Z", plain.decode())
    if not clock:
        return None
    date, hour = clock.string[: clock.start()], int(clock[1])
    hour = hour % 12 + 12 * (clock[3] == "p") if clock[3] else hour
    months = [n for n, start in enumerate(_MONTHS, 1) if re.search(rf"\b({start})", date)]
    match sorted(numbers := re.findall(r"\d+", date), key=len):
        case [day, year] if months:
            return _time(year, months[-1], day, hour, clock[2])
        case [_, _, year] if year == numbers[0]:
            return _time(*numbers, hour, clock[2])
    return None


def _time(*parts: str | int) -> datetime | None:
    with suppress(ValueError, OverflowError):
        return datetime(*map(int, parts))  # type: ignore[arg-type]
    return None


PLATFORMS = [
    Platform(name, re.compile(pattern, re.DOTALL), attempts)
    for name, pattern, attempts in (
        (
            "Moodle",
            r"(?P<name>[^/]*?)_(?P<author>\d+)_assignsubmission_(file(_?/|_)(?P<file>.+)|.+)",
            _moodle,
        ),
        (
            "Blackboard",
            r"(?P<author>[^/]+?)_[^_/]+_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))",
            _blackboard,
        ),
        (
            "Brightspace",
            r"(?P<author>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<time>((?! - )[^/])*?20\d\d[^/]*?)"
            r"(/| - )(?P<file>.+)",
            _brightspace,
        ),
        (
            "Canvas",
            r"((?P<name>[^/]+?)_)??(?P<late>(LATE|late)_)?(?P<author>\d{1,18})_"
            r"((?P<attachment>\d{3,18})_(?P<file>.+)|(text|link)\.html)",
            _canvas,
        ),
        (
            "Gradescope",
            r"(?P<folder>submission_\d+)/(metadata\.yml|(?P<file>.+))",
            _gradescope,
        ),
    )
]
OWN_PAGES = {"index.html", _METADATA}
"""What platforms put beside the students' files."""
