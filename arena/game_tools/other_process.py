"""Plays a trial in a new process, as a worker, a viewer or a bot's copy of the game would."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

from arena.rules.publishing import files_to_download
from arena.rules.watchdog import watching
from hegemon_kit.games import find_game, is_name
from hegemon_kit.rules import GameError

from .trial import Case, Trial


def same_in_other_processes(trial: Trial) -> None:
    trial.place = "in a new process"
    rules = find_game(trial.case.game)
    expected = [played.position for played in trial.rounds]
    if any(_positions(trial.case, hash_seed) != expected for hash_seed in (1, 2)):
        raise GameError(
            "The same deal gave a different game. The order of a set, and `hash` of text, change "
            "from one process to the next. Use sorted(...) wherever you go through a set."
        )
    if rules.perfect_information and (missing := files_not_public(trial.case)):
        trial.place = "in a bot's copy of the game"
        raise GameError(missing)


def files_not_public(case: Case) -> str:
    """Says so if the game plays differently from only the files that anyone may have."""
    if is_name(case.game):
        return ""
    public = files_to_download(case.game)
    if all(name in public for name in _all_files(case.game)):
        return ""
    with tempfile.TemporaryDirectory(prefix="hegemon-") as copy:
        for name, path in public.items():
            Path(copy, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(copy, name))
        expected = _positions(case, 1)
        try:
            if _positions(case._replace(game=copy), 1) == expected:
                return ""
            cause = "the same deal gives another game"
        except GameError as error:
            cause = str(error).replace(f"{copy}/", "")
    return (
        "The rules need a file that is not public. If anyone may have it, keep it in data/, and "
        f'add a line such as public_files = ("data",) to the class. Without it: {cause}'
    )


def _all_files(folder: str) -> Iterator[str]:
    """But for those that no rules read."""
    for path in Path(folder).rglob("*"):
        name = path.relative_to(folder)
        is_ours = name.parts[0] in ("bots", "review", "starters") or "__pycache__" in name.parts
        if path.is_file() and not is_ours and not name.parts[0].startswith("."):
            yield name.as_posix()


def _positions(case: Case, hash_seed: int) -> object:
    run = subprocess.run(
        [sys.executable, "-P", "-m", __name__, json.dumps(case)],
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if run.returncode:
        raise GameError(run.stderr[-2000:].strip())
    return json.loads(run.stdout)


def _main() -> None:
    case = Case(*json.loads(sys.argv[1]))
    try:
        with redirect_stdout(sys.stderr), watching(find_game(case.game).name) as code:
            trial = Trial(case, code)
            trial.play()
    except GameError as error:
        sys.exit(str(error))
    print(json.dumps([played.position for played in trial.rounds]))


if __name__ == "__main__":
    _main()
