"""What the staff should mend in a game that still plays."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from arena.games.examinations import HIDDEN_CHANCE
from arena.games.files import game_files
from arena.rules import fairness
from hegemon.games.models import GameVersion
from hegemon.ladders.models import Ladder
from hegemon.lib.storage import UnreadableFile
from hegemon_kit.rules import GameError

_FIX = "Then run `hegemon game add --keep-ratings`, with `--contest SLUG` for a contest."


def game_warnings() -> Iterator[str]:
    in_use = Ladder.objects.filter(retired=False).exclude(practice_for__concluded=True)
    for version in GameVersion.objects.filter(pk__in=in_use.values("game_version")):
        if version.minor_fault:
            yield f"The code of {version} has a fault. Fix it. {_FIX} {version.minor_fault}"
        if version.predates_public_files:
            with suppress(GameError, UnreadableFile):  # such faults are shown as problems
                yield from _of_an_old_folder(version, version.source)


@cache
def _of_an_old_folder(version: GameVersion, source: str) -> list[str]:
    rules, warnings = version.rules, []
    if any(name.startswith("data/") for name in game_files(Path(source))):
        bots = " Python bots can still read it." if rules.perfect_information else ""
        warnings.append(
            f"The folder data/ of {version} is not in its download, so authors may be unable to "
            f"play it at home.{bots} Name what anyone may have in `public_files`. {_FIX}"
        )
    if fairness.has_hidden_chance(source, rules.table_sizes, version.options):
        warnings.append(f"{version} gives a secret away. {HIDDEN_CHANCE} {_FIX}")
    return warnings
