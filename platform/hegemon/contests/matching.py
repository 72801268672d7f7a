"""Finding the person in a contest whom a learning platform's file means."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from arena.courses.attempts import Person
from arena.courses.rosters import Student

from .membership import IDENTITIES, comparable_name
from .models import Member


class Identification(NamedTuple):
    member: Member | None
    note: str = ""
    """Why there is none, or why this one should be checked."""


class Directory:
    def __init__(self, members: Iterable[Member], *, with_teams: bool = False) -> None:
        """`with_teams` is for submissions, where a group may stand for its members."""
        self._with_teams = with_teams
        self._known: dict[tuple[str, str], set[Member]] = defaultdict(set)
        for member in members:
            words = _words(member.name)
            keys = [(kind, comparable_name(getattr(member, kind))) for kind in IDENTITIES]
            keys.append(("number", _number(member.student_id)))
            # In any order: "One, Student", "Student One" and Canvas's "onestudent" are one name.
            keys += [("name", "".join(words[at:] + words[:at])) for at in range(len(words))]
            keys += [("word", word) for word in words if member.name != member.email]
            if member.user and member.is_off_roster:
                own = (member.user.username, member.user.email)
                keys += [("account", comparable_name(value)) for value in own]
            if with_teams and (team := member.registration):
                keys.append(("team", "".join(_words(team.roster_name or team.team.name))))
            for key in keys:
                if key[1]:
                    self._known[key].add(member)

    def find_all(self, people: Iterable[Person | Student]) -> list[Identification]:
        """Nobody is matched twice, except by an ID, an email or a username."""
        matches = list(map(self._find, people))
        claims = Counter(match.member for match in matches)
        return [
            Identification(None, f"Another row could be {member} too.")
            if member and note and claims[member] > 1
            else Identification(member, note)
            for member, note in matches
        ]

    def _find(self, person: Person | Student) -> Identification:
        given = {kind: comparable_name(getattr(person, kind)) for kind in IDENTITIES}
        # A platform's username may be what the roster calls an ID, and a folder may have any name.
        values = [given["username"], *([] if any(given.values()) else [person.name])]
        crossed = ((kind, comparable_name(value)) for kind in IDENTITIES for value in values)
        number, words = [("number", _number(person.student_id))], _words(person.name)
        named = self._having([("name", "".join(words))])
        for keys in (given.items(), number, crossed):
            if found := self._having(keys):
                # A platform's own numbers can be mistaken for student IDs, and a sheet missorted.
                meant = named or self._closest(words)
                if meant and not found & meant:
                    return Identification(
                        None, f"It mixes the details of {_listed(found | meant, 'and')}."
                    )
                return _only(found, person)
        if named:
            return _only(named, person, "Matched by name alone.")
        own = (given["username"], given["email"], comparable_name(person.name))
        if found := self._having(("account", value) for value in own):
            if self._with_teams:  # the account would get to read the submission
                doubt = "but anyone can choose an account's name"
                return Identification(None, f"It may be {_listed(found, 'or')}, {doubt}.")
            return _only(found, person, "Matched by an account's own username or email.")
        # Moodle and Brightspace put a group's name and a hyphen before its member's.
        _, *parts = person.name.split("-")
        tails = ("".join(_words(" ".join(parts[at:]))) for at in range(len(parts)))
        if self._with_teams and (found := self._having(("name", tail) for tail in tails)):
            return _only(found, person, "Matched by name alone.")
        found = self._having([("team", "".join(words))])
        if len(teams := {member.registration for member in found}) == 1:
            first = min(found, key=lambda member: member.pk)
            return Identification(first, f"Matched by the name of the team {teams.pop()}.")
        return Identification(None, "Nobody in the contest has these details.")

    def _closest(self, words: list[str]) -> set[Member]:
        """Those who share most words with a name, if that is two or more."""
        shared = Counter(each for word in {*words} for each in self._having([("word", word)]))
        most = max([2, *shared.values()])
        return {member for member, count in shared.items() if count == most}

    def _having(self, keys: Iterable[tuple[str, str]]) -> set[Member]:
        return {member for key in keys for member in self._known.get(key, ())}


def _only(found: set[Member], person: Person | Student, doubt: str = "") -> Identification:
    if len(found) > 1:
        return Identification(None, f"It could be {_listed(found, 'or')}.")
    [member] = found
    ids = {_number(each.student_id) for each in (member, person) if each.student_id}
    emails = {comparable_name(each.email) for each in (member, person) if each.email}
    if len(ids) > 1:
        return Identification(None, f"{member} has another student ID here, {member.student_id}.")
    if doubt and len(emails) > 1:
        return Identification(None, f"{member} has another email here, {member.email}.")
    return Identification(member, doubt)


def _listed(members: set[Member], joint: str) -> str:
    names = (f"{each} {each.student_id or each.email}".strip() for each in members)
    return f" {joint} ".join(sorted(names))


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", bare)


def _number(student_id: str) -> str:
    """Without what a spreadsheet adds or drops: separators, and zeros at the start."""
    return "".join(_words(student_id)).lstrip("0")
