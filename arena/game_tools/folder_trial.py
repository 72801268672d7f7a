"""A trial of a Python folder, which runs in the sandbox, and what is inspected from outside."""

import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any

import msgspec

from arena.games import find_game
from arena.games.files import files_to_run
from arena.games.process import Remote, RulesProcess
from arena.games.watchdog import GameCode
from arena.replays.files import dump_replay, load_replay
from arena.replays.format import InvalidReplay, Participant
from arena.replays.replay import Replay
from arena.replays.story import narrate
from arena.rules.publishing import files_to_download
from hegemon_kit.games import is_name
from hegemon_kit.playthrough import Move
from hegemon_kit.rules import GameError, Json, Result

from . import inspections
from .trial import Case, OutOfTime, Round, Trial, digest

_LONGEST_SECONDS = 3600  # where no time is set
_SECONDS_FOR_FILES = 2


class _Told(msgspec.Struct):
    place: str
    message_bytes: list[int]
    picture_bytes: list[int]
    fault: str = ""
    is_late: bool = False
    rounds: list[Round] = []
    setup: Json = {}
    result: Result | None = None


@dataclass(kw_only=True)
class FolderTrial(Trial):
    process: RulesProcess

    def play(self, to_follow: bool = True, most_rounds: float = inf) -> None:
        self._remote, self.place = Remote(self.process), "while it was played"
        self._remote.make(inspections.Examined, self.case, returns=None)
        told = self._have("play", to_follow, None if most_rounds == inf else most_rounds)
        self.rounds, self.setup, self.result = told.rounds, told.setup, told.result
        self._remote.log.append(("play", (None, to_follow, len(self.rounds) - 1), _LONGEST_SECONDS))

    def inspect(self, inspection: Callable[[Any], None]) -> None:
        if inspection.__module__ == inspections.__name__:
            self._have("inspect", inspection.__name__)
        else:
            inspection(self)

    def _have(self, method: str, *arguments: object) -> _Told:
        left = None if self.deadline == inf else max(0, self.deadline - time.monotonic())
        seconds = _LONGEST_SECONDS if left is None else left
        with self.code:
            told: _Told = self._remote.ask(method, left, *arguments, returns=_Told, seconds=seconds)
        self.place = told.place
        self.message_bytes += told.message_bytes
        self.picture_bytes += told.picture_bytes
        if told.fault:
            raise GameError(self.process.explained(told.fault))
        if told.is_late:
            raise OutOfTime
        return told


def replay(trial: Trial) -> None:
    """Nobody asks for a view while a replay is verified, so this too finds views that write."""
    players = [Participant(f"seat {seat}", 0) for seat in range(trial.case.players)]
    moves = [Move(move.seat, move.action, 10.25, 5000) for move in trial.moves]
    trial.place, result = "in its replay", trial.result.to_json() if trial.result else {}
    written = Replay(trial.rules.name, players, trial.setup, moves, [], result, record=trial.record)
    with trial.code:
        try:
            loaded = load_replay(dump_replay(written), trial.case.game)
        except InvalidReplay as error:
            raise GameError(
                f"the replay could not be opened: {error}. Make games shorter, or actions smaller."
            ) from None
        advice = "`view`, `actions`, `check` and `example` must only read the state."
        try:
            game = loaded.verify(must_end=bool(result))
        except InvalidReplay as error:
            raise GameError(f"the replay does not verify. {advice}\n{error}") from None
        if digest(game) != trial.rounds[-1].position:
            raise GameError(f"the replay ends in another position. {advice}")


def story(trial: Trial) -> None:
    players = [Participant(f"seat {seat}", 0) for seat in range(trial.case.players)]
    trial.place, rules = "when it was told in words", trial.rules
    told = Replay(rules.name, players, trial.setup, trial.moves, [], {}, None, trial.case.game)
    with trial.code:
        narrate(told, game=told.verify(rules, must_end=False))


def same_in_other_processes(trial: Trial) -> None:
    trial.place, rounds = "in a new process", len(trial.rounds) - 1
    expected = [played.position for played in trial.rounds]
    for hash_seed in (1, 2):
        trial.mind_the_time()
        if _positions(trial.case, hash_seed, rounds) != expected:
            raise GameError(
                "The same deal gave a different game. The order of a set, and `hash` of text, "
                "change from one process to the next. Use sorted(...) wherever you go through "
                "a set."
            )
    if trial.rules.perfect_information and (missing := files_not_public(trial.case)):
        trial.place = "in a bot's copy of the game"
        raise GameError(missing)


def files_not_public(case: Case) -> str:
    """Says so if the game plays differently from only the files that anyone may have."""
    if is_name(case.game):
        return ""
    public = files_to_download(case.game)
    names = files_to_run(Path(case.game))
    if all(name in public or name.startswith(("review/", "bots/")) for name in names):
        return ""
    expected = _positions(case, 1, seconds=_SECONDS_FOR_FILES / 2)
    try:
        if _positions(case, 1, len(expected) - 1, files=public) == expected:
            return ""
        cause = "the same deal gives another game"
    except GameError as error:
        cause = str(error).replace(f"{case.game}/", "")
    return (
        "The rules need a file that is not public. If anyone may have it, keep it in data/, and "
        f'add a line such as public_files = ("data",) to the class. Without it: {cause}'
    )


def _positions(
    case: Case,
    hash_seed: int,
    rounds: float = inf,
    seconds: float = inf,
    files: Mapping[str, Path] | None = None,
) -> list[str]:
    rules = find_game(case.game)
    with closing(RulesProcess(case.game, files, hash_seed)) as process:
        trial = FolderTrial(rules, case, GameCode(rules.name), process=process)
        trial.deadline = time.monotonic() + seconds
        trial.play(most_rounds=rounds)
    return [played.position for played in trial.rounds]
