"""A change to a contest, what it would do, and the consent to it. See `changes.changing`."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from hegemon.accounts.models import User

from .models import Contest, Member

ENTRY, EXTENSION = "entry", "extension"


class Consent(NamedTuple):
    """What a page sends with a change. A script may pass none, and then gets no preview."""

    seen: str = ""
    """The fingerprint of the preview that was confirmed."""
    reason: str = ""
    """Needed once the contest is concluded."""
    is_dry_run: bool = False


class GradeChange(NamedTuple):
    """One cell of the grade sheet that changes."""

    member_id: int
    person: str
    aspect: str
    before: str
    after: str


class Preview(NamedTuple):
    effects: list[GradeChange]
    warnings: list[str]
    needs_reason: bool

    @property
    def fingerprint(self) -> str:
        # Without ids: a new row gets another one each time that it is rolled back.
        content = [effect[1:] for effect in self.effects], self.warnings
        return hashlib.sha256(repr(content).encode()).hexdigest()[:32]

    def for_entrant(self, user: User, claimed: Member | None = None) -> "Preview":
        """Without scores, which may be frozen, and without the roster's names of other people."""
        people = Member.objects.filter(pk__in=[effect.member_id for effect in self.effects])
        names = {
            each.pk: "You"
            if each.user == user or each == claimed
            else str(each.user or "A teammate")
            for each in people.select_related("user")
        }
        effects = [
            effect._replace(person=names.get(effect.member_id, "You"))
            for effect in self.effects
            if effect.aspect in (ENTRY, EXTENSION)
        ]
        return self._replace(effects=effects)


class Unconfirmed(Exception):
    """Nothing has changed. Show the preview, and ask again with its fingerprint."""

    def __init__(self, preview: Preview) -> None:
        self.preview = preview


@dataclass
class Change:
    who: User
    contest: Contest
    """Locked until the change ends."""
    warnings: list[str] = field(default_factory=list)
    """What must be confirmed besides the effects."""
    merged: dict[int, int] = field(default_factory=dict)
    """For a person who had two rows: by the id of the one that stays, the other's."""
    expected: set[tuple[int, str | None]] = field(default_factory=set)

    def record(self, what: str) -> None:
        self.contest.record(self.who, what)

    def expect(self, members: Iterable[Member], aspect: str | None = None) -> None:
        """The button itself has said what happens to these people, so that needs no preview."""
        self.expected.update((member.pk, aspect) for member in members)

    def expects(self, effect: GradeChange) -> bool:
        return any((effect.member_id, each) in self.expected for each in (None, effect.aspect))
