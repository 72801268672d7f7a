"""Loading a learning platform's download into a contest, as an upload for each team."""

import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import BinaryIO, cast
from zoneinfo import ZoneInfo

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from arena.bundles import Bundle, BundleError, unpack
from arena.courses.attempts import Attempt, Person
from arena.courses.downloads import Download, read_zip
from arena.text import counted
from hegemon.accounts.models import User
from hegemon.bots import sources
from hegemon.bots.models import Bot, Version
from hegemon.jobs.models import Trust
from hegemon.lib.refusals import Refused
from hegemon.lib.storage import open_zip
from hegemon.lib.times import as_utc_text
from hegemon.uploads import checks, old_sources
from sandbox import RUNTIMES

from . import entering, practice, teams
from .changes import changing
from .joining import team_of
from .matching import Directory, Match
from .models import Contest, Member, PendingDownload, Registration
from .previews import Change, Consent

KEPT_FOR = timedelta(days=1)
_BOT_NAME = "submission"  # other entrants see it, so it cannot be a roster's name

Choices = Mapping[int, int]
"""The organiser's own matches: a member's id by the number of a row."""


@dataclass
class Row:
    number: int
    attempt: Attempt
    person: Person
    member: Member | None
    note: str
    is_in_doubt: bool
    """If so, the organiser can choose the person."""
    bundle: Bundle | None = None
    """None if nothing is loaded, and then the note says why."""
    arrived: datetime | None = None

    def leave_out(self, why: str) -> None:
        self.bundle, self.note = None, why


def receive(contest: Contest, file: BinaryIO) -> PendingDownload:
    """Keep it for the preview."""
    contest.require_unconcluded()
    if not _read(file).attempts:
        raise Refused("The zip holds no submissions. Download them again.")
    file.seek(0)
    name = default_storage.save(f"downloads/{secrets.token_hex(16)}.zip", File(file))
    return PendingDownload.objects.create(contest=contest, file=name)


@transaction.atomic
def discard(download: PendingDownload) -> None:
    sources.delete_on_commit(download.file.name or "")
    download.delete()


def discard_old() -> None:
    for download in PendingDownload.objects.filter(created__lt=timezone.now() - KEPT_FOR):
        discard(download)


@contextmanager
def planning(download: PendingDownload, choices: Choices) -> Iterator[tuple[str, list[Row]]]:
    """Gives the platform's name, and a row for each student. The bundles last until it ends."""
    contest = download.contest
    members = contest.members.select_related("user", "registration__team").in_bulk()
    directory, rows = Directory(members.values()), list[Row]()
    with (
        open_zip(download.file.name, "The download", test_members=False) as file,
        tempfile.TemporaryDirectory(prefix="hegemon-") as scratch,
    ):
        platform, attempts = _read(cast(BinaryIO, file))
        people = [(attempt, person) for attempt in attempts for person in attempt.people]
        guesses = directory.find_all(person for _, person in people)
        for number, ((attempt, person), guess) in enumerate(zip(people, guesses, strict=True)):
            chosen = None if guess.member else members.get(choices.get(number, 0))
            match = Match(chosen) if chosen else guess
            rows.append(row := Row(number, attempt, person, *match, guess.member is None))
            if row.member:
                _prepare(contest, row, row.member, Path(scratch, str(number)))
        _keep_one_for_each_team(rows)
        _skip_unchanged(rows)
        yield platform, rows


def load(who: User, contest: Contest, rows: list[Row], consent: Consent | None = None) -> int:
    """Returns how many uploads were made. Each is then checked like any other."""
    loaded = [row for row in rows if row.bundle]
    is_dry_run, versions = consent and consent.is_dry_run, []
    try:
        for row in () if is_dry_run else loaded:  # before the lock, as it is the slow part
            versions.append(sources.store(cast(Bundle, row.bundle)))
        with changing(who, contest, consent) as change:
            change.contest.require_unconcluded()
            _warn(change, loaded)
            for row, version in zip(loaded, versions, strict=False):
                _add(change, row, version)
    except BaseException:
        for version in versions:
            default_storage.delete(version.source.name or "")
        raise
    return len(loaded)


def _read(file: BinaryIO) -> Download:
    try:
        return read_zip(file)
    except BundleError as error:
        raise Refused(f"The download cannot be read. {error}") from None


def _prepare(contest: Contest, row: Row, member: Member, folder: Path) -> None:
    team, limits = member.registration, entering.limits_of(contest)
    if team and team.disqualified:
        return row.leave_out(f"{team} is disqualified.")
    try:
        row.attempt.write(folder, limits)
        bundle = unpack(folder, folder.with_suffix(".bot"), limits)
    except BundleError as error:
        return row.leave_out(str(error).replace(str(folder), "the submission"))
    if bundle.runtime not in contest.languages:
        return row.leave_out(f"The contest does not allow {RUNTIMES[bundle.runtime].title}.")

    row.bundle = bundle
    return _date(contest, row, team or contest)


def _date(contest: Contest, row: Row, terms: Registration | Contest) -> None:
    time, deadline, due = row.attempt.time, terms.deadline, terms.due
    if time and not time.tzinfo:
        time = time.replace(tzinfo=ZoneInfo(contest.time_zone))
    if time and time > deadline:
        row.note += f" It came after the deadline, and counts as of {as_utc_text(deadline)}."
    elif row.attempt.is_marked_late and due and due == contest.due:
        time = due + timedelta(seconds=1)
        row.note += " The platform marks it as late but gives no time, so it counts as a day late."
    elif row.attempt.is_marked_late:
        row.note += " The platform marks it as late."
    elif due and not time:
        row.note += " The platform gives no time, so it counts as on time."
    row.arrived = min(time or due or deadline, deadline, timezone.now())


def _keep_one_for_each_team(rows: list[Row]) -> None:
    latest: dict[object, Row] = {}
    loadable = sorted((row for row in rows if row.bundle), key=lambda row: row.arrived or 0)
    for row in reversed(loadable):
        assert row.member
        if (kept := latest.setdefault(row.member.registration or row.member, row)) is not row:
            row.leave_out(f"The submission of {kept.person.name} counts for this team.")


def _skip_unchanged(rows: list[Row]) -> None:
    for row in rows:
        if row.bundle:
            own = Version.objects.filter(bot__owner__registration__members=row.member)
            # The last by each uploader, so that an old download does not undo a later upload.
            last = dict(own.order_by("pk").values_list("uploaded_by", "digest"))
            if row.bundle.digest in last.values():
                row.leave_out("The contest has this upload already.")


def _warn(change: Change, rows: list[Row]) -> None:
    """An entry changes only when its check has passed, which the grade sheet cannot show yet."""
    entries = entering.entries(change.contest)
    change.warnings.append(
        f"{counted(len(rows), 'submission')} will be checked. Each that passes becomes an entry."
    )
    for row in rows:
        assert row.member
        assert row.arrived
        team = teams.reloaded_member(change.contest, row.member).registration
        if team and (entry := entries.get(team)):
            if team.chosen_id == entry.pk or entry.uploaded > row.arrived:
                fate = "keeps the entry {}, which is pinned or arrived later"
            else:
                fate = "has the entry {}, which this replaces if it passes"
            change.warnings.append(f"{row.member} {fate.format(entry)}.")


def _add(change: Change, row: Row, version: Version) -> None:
    assert row.member
    assert row.arrived
    ladder = change.contest.ladder
    team = team_of(change, teams.reloaded_member(change.contest, row.member))
    bot = team.team.bots.filter(withdrawn=False).order_by("pk").first()
    bot = bot or Bot.objects.get_or_create(owner=team.team, name=_BOT_NAME, game_id=ladder.game)[0]
    # It is a student's code, whoever loads it.
    version.uploaded, version.uploaded_by, version.trust = row.arrived, change.who, Trust.ANYONE
    sources.add_version(bot := bot.lock(), version)
    practice.update_ladder(team)
    checks.queue_check(version)
    old_sources.prune(bot)
    change.record(f"loaded the submission of {row.person.name} for {row.member}, as {version}")
