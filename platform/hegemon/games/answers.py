"""What a Python game's class says, for a process that has no sandbox: a worker asks it, once."""

import multiprocessing
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connections

from arena.games import examinations, inside, process, program
from arena.games.process import name_of, process_for
from hegemon.jobs import errands
from hegemon.lib.refusals import Refused
from hegemon.lib.storage import UnreadableFile
from hegemon_kit import openings
from hegemon_kit.rules import GameError, InvalidSetup
from sandbox.choice import needs_image
from sandbox.interface import SandboxError
from sandbox.options import Options

from .models import GameVersion


def leave_games_to_workers() -> None:
    """From now on, this process runs no game's code, not even in a sandbox."""
    process.elsewhere = _ask_a_worker


@contextmanager
def left_to_workers() -> Iterator[None]:
    """For a while, and without waiting for one."""
    before = process.elsewhere, errands.may_wait
    process.elsewhere, errands.may_wait = _ask_a_worker, False
    try:
        yield
    finally:
        process.elsewhere, errands.may_wait = before


def prepare_missing() -> None:
    """After an upgrade or a restore, if this machine has a sandbox."""
    missing = []
    for version in GameVersion.objects.exclude(file=""):
        try:
            if version.has_python_folder:
                _answer.if_ready(*_errand(version.source, name_of(inside.declarations), []))
        except errands.Unanswered:
            missing.append(version)
        except (GameError, Refused, UnreadableFile):
            pass  # which the status page shows
    if missing:  # in a child, as this process may fork later, which a sandbox does not survive
        connections.close_all()
        child = multiprocessing.get_context("fork").Process(target=_prepare_all, args=[missing])
        child.start()
        child.join()


def _prepare_all(versions: list[GameVersion]) -> None:
    options = Options.from_environment(settings.DATA / "builds", [settings.DATA])
    is_slow = settings.SANDBOX == "auto" and needs_image(options)
    program.use_sandbox("local" if is_slow else settings.SANDBOX, options)
    with suppress(SandboxError):
        for version in versions:
            with suppress(GameError, InvalidSetup):
                prepare(version)


def prepare(version: GameVersion) -> None:
    """In a process that has a sandbox: store what pages will ask, so that they need not wait."""
    rules = version.rules
    chosen = rules.defaults, rules.all_options(version.options)
    for function, *arguments in (
        (inside.declarations,),
        *((inside.terms, dict(sorted(options.items()))) for options in chosen),
        *((openings.usual_length, size, chosen[1]) for size in rules.table_sizes),
        (examinations.example_picture,),
        (examinations.example_message,),
    ):
        with suppress(GameError):  # `hegemon game check` names the fault
            _answer.do_now(*_errand(version.source, name_of(function), arguments))


def _errand(
    folder: str, function: str, arguments: Sequence[Any]
) -> tuple[str, str, list[Any], str]:
    return Path(folder).name, function, list(arguments), program.edition()


def _ask_a_worker(folder: str, function: str, arguments: Sequence[Any]) -> Any:
    refusal, answer = _answer(*_errand(folder, function, arguments))
    if refusal:
        raise InvalidSetup(refusal)
    return answer


@errands.task(keep=timedelta(days=365))
def _answer(copy: str, function: str, arguments: list[Any], edition: str) -> tuple[str, Any]:
    """`copy` names the version's folder, which is the same on every machine."""
    versions = GameVersion.objects.filter(digest=copy.partition("-")[0])
    source = next(each.source for each in versions if Path(each.source).name == copy)
    try:
        return "", process_for(source).call(None, function, arguments, Any)
    except InvalidSetup as error:
        return str(error), None
