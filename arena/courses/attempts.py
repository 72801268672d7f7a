"""One student's files, as a learning platform hands them out."""

import os
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from arena.bundles.bundle import BundleError, BundleLimits
from arena.bundles.listing import Files, Listing, collision


class Person(NamedTuple):
    """What the platform does not say is empty."""

    name: str
    student_id: str = ""
    email: str = ""
    username: str = ""


@dataclass
class Attempt:
    author: str
    """The platform's own key, which tells namesakes apart."""
    people: list[Person]
    """Several, if they handed in together."""
    files: Files = field(default_factory=dict)
    """Under the names that the student gave them."""
    time: datetime | None = None
    """Without a zone, it is the course's local time."""
    has_unclear_time: bool = False
    is_late: bool | None = None
    """As the platform marks it. None if it marks nothing."""
    problem: str = ""
    earlier: list["Attempt"] = field(default_factory=list)
    """The author's other attempts, the first first."""

    @property
    def name(self) -> str:
        return " & ".join(person.name for person in self.people)

    def write(self, folder: Path, limits: BundleLimits) -> None:
        """Into a folder that `unpack` then takes. Raises BundleError."""
        if self.problem or not self.files:
            raise BundleError(self.problem or "The submission has no files, only text or a link.")
        listing = Listing(limits)
        for path, member in self.files.items():
            listing.add(path.encode(), member)
        folder.mkdir()
        for path, member in listing.finish(western="cp1252").items():
            target = folder / os.fsdecode(path.encode())  # UTF-8, whatever the locale
            if member.is_regular:
                try:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with target.open("xb") as file:
                        file.writelines(member.chunks())
                except (FileExistsError, NotADirectoryError):
                    raise collision(path) from None
