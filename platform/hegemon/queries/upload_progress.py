"""How far an upload has come, from its arrival to its first rating."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from django.utils.text import get_text_list

from arena.text import counted
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Check, Version
from hegemon.jobs.models import Presence, Status
from hegemon.matches.models import Game
from hegemon.queries.game_lists import with_seats

from .bot_activity import activity_of

_BUILD, _CHECK, _PLAY = range(3)
_TITLES = ("Build", "Check", "First game")
_NEVER_RAN = ("bundle", "build", "model")


class StepState(StrEnum):
    DONE = "done"
    UNDER_WAY = "under-way"
    FAILED = "failed"
    AHEAD = "ahead"


class UploadStep(NamedTuple):
    title: str
    state: StepState
    note: str = ""


@dataclass(frozen=True)
class UploadProgress:
    steps: list[UploadStep]
    first_games: list[Game]
    """The first, once there is one."""
    is_live: bool
    """Whether the page should refresh."""


def progress_of(visitor: Visitor, version: Version) -> UploadProgress:
    seats = access.seats(visitor).filter(version=version).order_by("game_id")
    first = list(with_seats(Game.objects.filter(pk__in=[seat.game_id for seat in seats[:1]])))
    job = version.checks.order_by("id").last()
    reached, state, note = _where(visitor, version, job, has_played=bool(first))

    sizes = get_text_list([str(size) for size in version.passed_sizes], "and")
    done = (version.language, f"Played whole games with {sizes} player{'s' * (sizes != '1')}")
    passed = range(0 if version.is_remote else reached)  # It is neither built nor checked here.
    steps = [UploadStep(_TITLES[index], StepState.DONE, done[index]) for index in passed]
    steps.append(UploadStep(_TITLES[reached], state, note))
    steps += [UploadStep(title, StepState.AHEAD) for title in _TITLES[reached + 1 :]]
    is_checking = job is not None and job.status in (Status.WAITING, Status.RUNNING)
    return UploadProgress(steps, first, is_live=state is StepState.UNDER_WAY or is_checking)


def _where(
    visitor: Visitor, version: Version, job: Check | None, *, has_played: bool
) -> tuple[int, StepState, str]:
    if version.status == Version.Verdict.FAILED:
        never_ran = version.report is not None and version.report.reason in _NEVER_RAN
        return _BUILD if never_ran else _CHECK, StepState.FAILED, "It did not pass"
    if version.status == Version.Verdict.CHECKING:
        return _where_in_check(version, job)
    if has_played:
        return _PLAY, StepState.DONE, "Played"
    activity = activity_of(visitor, version.bot)
    if not activity.plays(version):
        return _PLAY, StepState.AHEAD, str(activity)
    is_frozen = all(access.is_frozen(visitor, entry.ladder) for entry in activity.entries)
    if is_frozen and not access.owns(visitor, version.bot):
        return _PLAY, StepState.AHEAD, "Hidden while the table is frozen"
    if all(entry.ladder.game_errors_in_a_row for entry in activity.entries):
        note = "The game's own code is failing, so this may wait until the operator fixes it"
        return _PLAY, StepState.UNDER_WAY, note
    if all(entry.ladder.lacks_rivals for entry in activity.entries):
        return _PLAY, StepState.UNDER_WAY, "It waits for other people's bots, or a house bot"
    return _PLAY, StepState.UNDER_WAY, "Playing its first match"


def _where_in_check(version: Version, job: Check | None) -> tuple[int, StepState, str]:
    if job is None or job.status == Status.CANCELLED:
        return _BUILD, StepState.AHEAD, "It was never checked"
    if job.is_failed_by_game:
        note = "The game's own code failed, through no fault of the bot's. Once the operator fixes"
        return _CHECK, StepState.AHEAD, f"{note} the game, the check runs again."
    if job.status == Status.FAILED:
        note = "The site could not run it. This is not the bot's fault. Tell the staff."
        return _BUILD, StepState.FAILED, note
    if job.status == Status.WAITING and version.is_waiting:
        return _CHECK, StepState.UNDER_WAY, f"It waits. {version.waits_for}"
    if job.status == Status.WAITING:
        return _BUILD, StepState.UNDER_WAY, _why_waiting(job)
    if job.playing_at is None:
        note = f"Building. A site's first bot in {version.language} can take minutes."
        return _BUILD, StepState.UNDER_WAY, note
    return _CHECK, StepState.UNDER_WAY, f"Playing a game with {counted(job.playing_at, 'player')}"


def _why_waiting(job: Check) -> str:
    if not Presence.objects.ready_workers().filter(least_trust__lte=job.trust).exists():
        return "No worker is ready yet. It keeps its place until one is."
    if job.strikes:
        return "The site had an error, and will try again."
    ahead = Check.objects.due().filter(pk__lt=job.pk).count()
    return f"In the queue, behind {counted(ahead, 'upload')}" if ahead else "Next in the queue"
