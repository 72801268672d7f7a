"""Plays a trial in a new process, as a worker, a viewer or a bot's copy of the game would."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from arena.rules.watchdog import watching
from hegemon_kit.folders import rule_files
from hegemon_kit.game import GameError
from hegemon_kit.games import find_game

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
    if rules.perfect_information and rules.folder and _has_other_files(rules.folder):
        trial.place = "in a bot's copy, which has only data/ and the files beside game.py"
        with tempfile.TemporaryDirectory(prefix="hegemon-") as copy:
            for name in rule_files(rules.folder):
                Path(copy, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(Path(rules.folder, name), Path(copy, name))
            if _positions(trial.case._replace(game=copy), 1) != expected:
                raise GameError("The same deal gave a different game.")


def _has_other_files(folder: str) -> bool:
    usual = {"game.py", "rules.md", "bots", "starters", "__pycache__"}
    return any(path.name not in usual for path in Path(folder).iterdir())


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
