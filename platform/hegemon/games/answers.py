"""What a Python game's class says, for a process that has no sandbox: a worker asks it, once."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from arena.games import examinations, inside, process, program
from arena.games.process import name_of
from arena.games.stand_in import stand_in_for
from hegemon.jobs import errands
from hegemon_kit.rules import GameError, InvalidSetup

from .models import GameVersion


def leave_games_to_workers() -> None:
    """From now on, this process runs no game's code, not even in a sandbox."""
    process.elsewhere = _ask_a_worker


def prepare(version: GameVersion) -> None:
    """In a process that has a sandbox: store what pages will ask, so that they need not wait."""
    rules = version.rules
    chosen = rules.defaults, rules.all_options(version.options)
    for function, *arguments in (
        (inside.declarations,),
        *((inside.terms, dict(sorted(options.items()))) for options in chosen),
        (examinations.example_picture,),
        (examinations.example_message,),
    ):
        with suppress(GameError):  # `hegemon game check` names the fault
            _answer.do_now(
                Path(version.source).name, name_of(function), arguments, program.edition()
            )


def _ask_a_worker(folder: str, function: str, arguments: Sequence[Any]) -> Any:
    refusal, answer = _answer(Path(folder).name, function, list(arguments), program.edition())
    if refusal:
        raise InvalidSetup(refusal)
    return answer


@errands.task(keep=timedelta(days=365))
def _answer(copy: str, function: str, arguments: list[Any], edition: str) -> tuple[str, Any]:
    """`copy` names the version's folder, which is the same on every machine."""
    versions = GameVersion.objects.filter(digest=copy.partition("-")[0])
    source = next(each.source for each in versions if Path(each.source).name == copy)
    try:
        return "", stand_in_for(source).process.call(None, function, arguments, Any)
    except InvalidSetup as error:
        return str(error), None
