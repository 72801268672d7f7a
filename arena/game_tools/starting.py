"""Tries whether a game starts with some options.

Odd options can make its code hang, so they are tried in a process of their own.
"""

import json
import subprocess
import sys

from arena.rules.watchdog import HANG_SECONDS, watching
from engine.openspiel.traits import PREFIX
from hegemon_kit.games import find_game
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rules import GameError, InvalidSetup, Json

from .trial import Case, Trial

_SECONDS = 2 * HANG_SECONDS  # the watchdog cannot interrupt native code


def require_start(game: str, options: Json, players: int) -> None:
    """Raises InvalidSetup. The defaults are left to `hegemon game check`."""
    rules = find_game(game)
    is_default = rules.all_options(options) == rules.all_options()
    # OpenSpiel's `all_options` has tried them, and a referee program runs only in a sandbox.
    if is_default or game.startswith(PREFIX) or issubclass(rules, RefereedGame):
        return
    refusal = f"a game of {players} players does not start with them"
    try:
        run = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=json.dumps(Case(game, options, players, 0)),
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


def _main() -> None:
    case = Case(*json.load(sys.stdin))
    try:
        with watching(find_game(case.game).name) as code:
            game = Trial(case, code).start()
            with code:
                for seat in game.to_move():
                    game.view(seat)
                    game.legal_for(seat)
    except GameError as error:
        # The game may have left a line open. The traceback would show a visitor the site's paths.
        sys.exit("\n" + str(error).partition("\n")[0])


if __name__ == "__main__":
    _main()
