"""Loading a learning platform's download into a contest, as an upload for each attempt."""

import secrets
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from arena.bundles import settings_file
from arena.bundles.bundle import Bundle, BundleError
from arena.bundles.unpacking import unpack
from arena.courses.attempts import Attempt, Person
from arena.courses.downloads import Download, read_zip
from arena.text import counted
from hegemon.accounts.models import User
from hegemon.bots import languages, sources
from hegemon.bots.models import Bot, Version
from hegemon.jobs.models import Trust
from hegemon.lib.refusals import Refused
from hegemon.lib.storage import open_zip
from hegemon.lib.times import as_utc_text
from hegemon.uploads import checks

from . import arrivals, entering, practice, teams
from .changes import changing
from .joining import team_of
from .matching import Directory, Identification
from .models import UNTIMED, Contest, Member, PendingDownload, Submission, Timing
from .previews import Change, Consent

KEPT_FOR = timedelta(days=1)
_BOT_NAME = "submission"  # other entrants see it, so it cannot be a roster's name

Choices = Mapping[int, int]
"""The organiser's own matches: a member's id by the number of a row."""


class Answers(NamedTuple):
    """What the organiser knows, and a download without times does not say."""

    is_on_time: bool = False
    is_older: bool = False
    """Than the one that was loaded before."""


@dataclass
class LoadedAttempt:
    """One attempt, for one of its authors."""

    number: int
    """The same for all of that person's attempts."""
    person: Person
    attempt: Attempt
    note: str
    is_in_doubt: bool
    """If so, the organiser can choose the person."""
    submission: Submission
    """Unsaved, unless the contest has it already."""
    bundle: Bundle | None = None
    model: str = ""
    """None if there is no new code to check."""
    is_news: bool = False
    replaces: Submission | None = None
    """Another of this person's. Neither has a time that says which is the later."""

    @property
    def member(self) -> Member | None:
        return self.submission.member

    @property
    def is_too_late(self) -> bool:
        arrival, team = self.submission.stated_arrival(), self.member and self.member.registration
        deadline = (team or self.submission.contest).deadline
        return isinstance(arrival, datetime) and arrival > deadline

    @property
    def lacks_time(self) -> bool:
        """Whether it may be late, and the download does not say."""
        terms = (self.member and self.member.registration) or self.submission.contest
        return self.submission.stated == Timing.UNKNOWN and timezone.now() > terms.on_time_until


class _Known(NamedTuple):
    content: str
    """A digest, or the problem that it had."""
    submission: Submission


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
def planning(
    download: PendingDownload, choices: Choices
) -> Iterator[tuple[str, list[LoadedAttempt]]]:
    """Gives the platform's name, and a row for each attempt. The bundles last until it ends."""
    contest = download.contest
    members = contest.members.select_related(
        "user", "registration__team", "registration__contest"
    ).in_bulk()
    directory, rows = Directory(members.values(), with_teams=True), list[LoadedAttempt]()
    now = timezone.now()
    with (
        open_zip(download.file.name, "The download", test_members=False) as file,
        tempfile.TemporaryDirectory(prefix="hegemon-") as scratch,
    ):
        platform, attempts = _read(cast(BinaryIO, file))
        people = [(attempt, person) for attempt in attempts for person in attempt.people]
        guesses = directory.find_all(person for _, person in people)
        for number, ((last, person), guess) in enumerate(zip(people, guesses, strict=True)):
            chosen = None if guess.member else members.get(choices.get(number, 0))
            member, note = Identification(chosen) if chosen else guess
            for attempt in (*last.earlier, last) if member else (last,):
                facts = Submission(
                    contest=contest, member=member, loaded=now, stated=_stated(attempt)
                )
                rows.append(
                    row := LoadedAttempt(number, person, attempt, note, not guess.member, facts)
                )
                if member:
                    _unpack(contest, row, Path(scratch, str(len(rows))))
        _compare_with_loaded(contest, rows)
        yield platform, rows


def load(
    who: User,
    contest: Contest,
    rows: list[LoadedAttempt],
    answers: Answers,
    consent: Consent | None = None,
) -> None:
    """Each attempt is then checked like an upload. The terms decide later which ones count."""
    news = [row for row in rows if row.is_news]
    loaded = [row for row in news if row.bundle]
    is_dry_run, versions = consent and consent.is_dry_run, []
    try:
        for row in () if is_dry_run else loaded:  # before the lock, as it is the slow part
            versions.append(sources.store(cast(Bundle, row.bundle), row.model))
        # New code changes no grade before its check. A corrected arrival does.
        with changing(
            who, contest, consent, compare=any(row.submission.pk for row in news)
        ) as change:
            change.contest.require_unconcluded()
            _warn(change, loaded)
            for row, version in zip(loaded, versions, strict=False):
                is_older = answers.is_older and row.replaces
                version.becomes_current = not (row.is_too_late or is_older)
                _add_version(change, row, version)
            for row in news:
                if not (is_dry_run and row.bundle):
                    _record(change, row, answers)
    except BaseException:
        for version in versions:
            default_storage.delete(version.source.name or "")
        raise


def _read(file: BinaryIO) -> Download:
    try:
        return read_zip(file)
    except BundleError as error:
        raise Refused(f"The download cannot be read. {error}") from None


def _stated(attempt: Attempt) -> str:
    if attempt.time:
        return attempt.time.isoformat()
    return {True: Timing.LATE, False: Timing.ON_TIME, None: Timing.UNKNOWN}[attempt.is_late]


def _unpack(contest: Contest, row: LoadedAttempt, folder: Path) -> None:
    limits = entering.limits_of(contest)
    try:
        row.attempt.write(folder, limits)
        bundle = unpack(folder, folder.with_suffix(".bot"), limits)
        settings_file.require_game(bundle, contest.ladder.game)
        row.model = languages.admit(bundle, contest.languages, contest.ladder.model_names)
        row.bundle = bundle
    except BundleError as error:
        row.note = row.submission.problem = str(error).replace(str(folder), "the submission")


def _compare_with_loaded(contest: Contest, rows: list[LoadedAttempt]) -> None:
    """Decides which rows are news. Teammates often hand in the same files."""
    by_team: dict[object, list[_Known]] = defaultdict(list)
    stored = contest.submissions.select_related("version__bot", "member__registration")
    for each in stored.order_by("loaded", "pk"):
        if each.version:
            by_team[each.version.bot.owner_id].append(_Known(each.version.digest, each))
        elif each.member:
            by_team[_owner(each.member)].append(_Known(each.problem, each))
    for row in rows:
        if row.member:
            _compare(row, by_team[_owner(row.member)])


def _compare(row: LoadedAttempt, known: list[_Known]) -> None:
    new, content = row.submission, row.bundle.digest if row.bundle else row.submission.problem
    same = [each.submission for each in known if each.content == content]
    # Without times, only a person's last is a repeat: they may have gone back to earlier code.
    last = {
        each.member_id: each for _, each in known if each.stated in UNTIMED and not each.problem
    }
    if row.bundle and new.stated in UNTIMED:
        twin = next((each for each in same if each in last.values()), None)
    else:
        twin = next((each for each in same if each.stated == new.stated), None)
    twin = twin or next((each for each in same if each.stated is None), None)
    if twin is None:
        known.append(_Known(content, new))
        row.is_news = True
        row.replaces = last.get(new.member_id) if row.bundle and new.stated in UNTIMED else None
        return
    row.bundle, row.note = None, new.problem or "The team has this submission already."
    # An earlier release kept no facts, and a platform's extension takes its "late" away.
    if twin.stated is None or (twin.stated, new.stated) == (Timing.LATE, Timing.ON_TIME):
        twin.member, twin.stated = new.member, new.stated
        if twin.pk:
            row.submission, row.is_news, row.note = twin, True, "Only its arrival is new."


def _owner(member: Member) -> object:
    return member.registration.team_id if member.registration else member


def _warn(change: Change, rows: list[LoadedAttempt]) -> None:
    """An entry changes only when its check has passed, which the grade sheet cannot show yet."""
    entries = entering.entries(change.contest)
    change.warnings.append(
        f"{counted(len(rows), 'submission')} will be checked. A team's entry is its last that "
        "passes and is in time."
    )
    for member in dict.fromkeys(row.member for row in rows if row.member and not row.is_too_late):
        team = teams.reloaded_member(change.contest, member).registration
        if team and (entry := entries.get(team)):
            fate = "is pinned, and stays" if team.chosen_id == entry.pk else "this may replace"
            change.warnings.append(f"{member} has the entry {entry}, which {fate}.")


def _add_version(change: Change, row: LoadedAttempt, version: Version) -> None:
    assert row.member
    ladder = change.contest.ladder
    team = team_of(change, teams.reloaded_member(change.contest, row.member))
    bot = team.team.bots.filter(withdrawn=False).order_by("pk").first()
    bot = bot or Bot.objects.get_or_create(owner=team.team, name=_BOT_NAME, game_id=ladder.game)[0]
    # It is a student's code, whoever loads it.
    version.uploaded_by, version.trust = change.who, Trust.ANYONE
    sources.add_version(bot.lock(), version)
    practice.update_ladder(team)
    checks.queue_check(version)
    row.submission.version = version


def _record(change: Change, row: LoadedAttempt, answers: Answers) -> None:
    assert row.member
    submission = copy(row.submission)  # the row must outlast a preview, which is rolled back
    submission.contest = change.contest
    if answers.is_older and row.replaces:
        submission.loaded = row.replaces.loaded - timedelta.resolution
    if submission.is_answered:
        submission.save()
    else:
        submission.is_answered = answers.is_on_time and row.lacks_time
        submission.set_arrival(
            Timing.ON_TIME if submission.is_answered else submission.stated_arrival()
        )
    what = f"loaded the submission of {row.person.name} for {row.member}"
    if submission.version:
        arrival = arrivals.of(submission.version)
        told = as_utc_text(arrival) if isinstance(arrival, datetime) else arrival
        change.record(f"{what}, as {submission.version}. Its arrival: {told}")
    else:
        team_of(change, teams.reloaded_member(change.contest, row.member))  # its line tells of it
        change.record(f"{what}, which is no bot: {submission.problem}")
