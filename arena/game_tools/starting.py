"""Tries whether a game starts with some options.

Odd options can make its code hang, so they are tried in another process.
"""

import json
import subprocess
import sys

from arena.games import find_game
from arena.games.examinations import start_once
from arena.games.stand_in import SandboxedGame, run_with
from arena.games.watchdog import HANG_SECONDS, GameCode, watching
from engine.openspiel.traits import PREFIX
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rules import GameError, InvalidSetup, Json

_SECONDS = 2 * HANG_SECONDS  # the watchdog cannot interrupt native code


def require_start(game: str, options: Json, players: int) -> None:
    """Raises InvalidSetup. The defaults are left to `hegemon game check`."""
    rules = find_game(game)
    is_default = rules.all_options(options) == rules.all_options()
    # OpenSpiel's `all_options` has tried them, and a referee program runs only in a sandbox.
    if is_default or game.startswith(PREFIX) or issubclass(rules, RefereedGame):
        return
    refusal = f"a game of {players} players does not start with them"
    if issubclass(rules, SandboxedGame):
        try:
            with GameCode(rules.name):
                run_with(rules, start_once, players, options)
        except GameError as error:
            raise InvalidSetup(f"{refusal}. {_first_line(error)[:300].rstrip('.')}") from None
        return
    try:
        run = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps([game, players, options]),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise InvalidSetup(f"{refusal} in {_SECONDS} s") from None
    if run.returncode:
        cause = run.stderr.strip().rpartition("\n")[2][:300].rstrip(".")
        raise InvalidSetup(f"{refusal}. {cause or 'It crashed'}")


def _first_line(error: GameError) -> str:
    """The traceback would show a visitor the site's paths."""
    return str(error).partition("\n")[0]


def _main() -> None:
    game, players, options = json.load(sys.stdin)
    try:
        with watching(GameCode(game)) as code, code:
            start_once(find_game(game), players, options)
    except GameError as error:
        sys.exit(f"\n{_first_line(error)}")  # the game may have left a line open


if __name__ == "__main__":
    _main()
