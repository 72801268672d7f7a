"""Judges chess and Go with the machine's UCI or GTP engine. It runs in the sandbox, as a bot does.

An engine's effort is fixed, and not set by a clock, so that a busy machine gives the same review.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from math import exp
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from arena import contestants
from arena.games.program import sandbox_for_games
from arena.players.engines import Engine
from arena.players.engines.gtp import GtpPlayer
from arena.players.engines.uci import UciPlayer
from arena.players.faults import Forfeited
from arena.players.player import Conditions
from arena.players.stopwatch import Stopwatch
from arena.replays.replay import Replay
from arena.reports.report import Report
from hegemon_kit.decision import Decision
from hegemon_kit.game import value
from hegemon_kit.playthrough import Clock
from hegemon_kit.rules import GameError, Json

from .search import habit

NO_ENGINE = "none"
_CLOCK = Clock(60_000, 0)
_NODES = 10_000
_MOST_MS = 2000  # for an engine that does not count nodes
_CENTIPAWNS_FOR_ODDS, _MOST_CENTIPAWNS = 270, 1000
_UCI_SCORE = re.compile(r"\bscore (cp|mate) (-?\d{1,9})\b")
_GTP_SCORE = re.compile(r"([BW])\+(\d{1,4}(\.\d+)?)")
_LEAST_POINTS = 3


class _EngineJudge:
    """Mixed into a protocol's player, which already follows a game."""

    usual_program: ClassVar[str]
    usual_arguments: ClassVar[list[str]] = []
    name = ""
    _followed = 0

    def _catch_up(self: Any, decision: Decision) -> Stopwatch:
        for event in decision.events[self._followed :]:
            self._note_move(event["seat"], event["action"])
            self._copy.apply(event["action"])
        self._followed = len(decision.events)
        self._question = {**self._start, "view": decision.view, "legal": decision.legal}
        self._sent.clear()
        stopwatch: Stopwatch = self._start_clock(_CLOCK.move_ms)
        return stopwatch


class _Opinion(NamedTuple):
    """For the side to move."""

    score: float
    best: str = ""
    mate_in: int = 0


class UciJudge(_EngineJudge, UciPlayer):
    usual_program = "stockfish"
    _latest: tuple[list[str], _Opinion] | None = None

    def _parse(self, line: bytes, awaited: str) -> Json | None:  # type: ignore[override]
        text = line.decode(errors="replace").strip()
        if text.startswith("id name "):
            self.name = text.removeprefix("id name ")
        is_main_line = " multipv " not in text or " multipv 1 " in text
        if text.startswith("info") and is_main_line and (score := _UCI_SCORE.search(text)):
            return {score[1]: int(score[2])}
        return super()._parse(line, awaited)

    def assess(self, decision: Decision, action: int) -> Json:
        stopwatch, seat = self._catch_up(decision), decision.seat
        before, game = self._opinion(self._played, stopwatch), decision.sample()
        [written] = (name for name, one in self._moves() if one == action)
        game.apply(action)
        if game.result:
            reply = _Opinion(value(game, 1 - seat))
        else:
            reply = self._opinion([*self._played, written], stopwatch)
        after, reason = 1 - reply.score, ""
        if before.mate_in > 0:
            reason = f"There is a mate in {before.mate_in}."
        elif reply.mate_in > 0:
            reason = f"It allows a mate in {reply.mate_in}."
        elif game.result:
            reason = "It ends the game in a draw."
        elif answers := [one for one, name in game.choices(1 - seat).items() if name == reply.best]:
            reason = f"The opponent's best answer is {game.state.action_to_string(answers[0])}."
        return {
            "best": self._action(before.best),
            "loss": before.score - after,
            "chances": [after, reply.score] if seat == 0 else [reply.score, after],
            "reason": reason,
            "habit": habit(before.score, after),
        }

    def _opinion(self, moves: list[str], stopwatch: Stopwatch) -> _Opinion:
        if self._latest and self._latest[0] == moves:
            return self._latest[1]
        # With a new game, what it saw in other positions cannot sway it.
        position = " ".join([self._position, "moves", *moves]) if moves else self._position
        self._send("ucinewgame", position, f"go nodes {_NODES} movetime {_MOST_MS}")
        said: Json = {}
        while "bestmove" not in (line := self._await_line("bestmove", stopwatch)):
            said = line
            if not stopwatch.patience(was_blocked=True):
                raise GameError(f"The engine {self.name} did not stop thinking.")
        if not said:
            raise GameError(f"The engine {self.name} gives no score, so it cannot judge a game.")
        lead = max(-_MOST_CENTIPAWNS, min(_MOST_CENTIPAWNS, said.get("cp", 0)))
        score = float(said["mate"] > 0) if "mate" in said else _share(lead / _CENTIPAWNS_FOR_ODDS)
        self._latest = [*moves], _Opinion(score, line["bestmove"], said.get("mate", 0))
        return self._latest[1]


class GtpJudge(_EngineJudge, GtpPlayer):
    """It gives no chances, as GTP has only a lead in points."""

    usual_program = "gnugo"
    usual_arguments = [
        *("--mode", "gtp", "--chinese-rules", "--never-resign", "--seed", "1"),
        *("--level", "0", "--max-level", "0"),
    ]

    def _set_up(self, stopwatch: Stopwatch) -> None:
        super()._set_up(stopwatch)
        self.name = self._ask("name", stopwatch) or ""
        estimates = self._ask("known_command estimate_score", stopwatch) == "true"
        self._counting = "estimate_score" if estimates else "final_score"

    def assess(self, decision: Decision, action: Any) -> Json:
        stopwatch, color = self._catch_up(decision), "BW"[decision.seat]
        for command in self._untold:
            self._require(command, stopwatch)
        self._untold = []
        if (advised := self._require(f"genmove {color}", stopwatch).lower()) != "resign":
            self._require("undo", stopwatch)
        points = {one: name for name, one in self._moves()}
        best = next((one for one, name in points.items() if name == advised), action)
        if best == action or action not in points:  # to resign is no move on the board
            return {"best": action, "loss": 0}
        leads = [self._lead(color, points[one], stopwatch) for one in (best, action)]
        before, after = (_share(lead / decision.rules["board_size"]) for lead in leads)
        lost = round(leads[0] - leads[1])
        return {
            "best": best,
            "loss": before - after if lost >= _LEAST_POINTS else 0,
            "reason": f"It loses about {lost} points.",
            "habit": habit(min(before, 0.99), after),
        }

    def _lead(self, color: str, point: str, stopwatch: Stopwatch) -> float:
        self._require(f"play {color} {point}", stopwatch)
        found = _GTP_SCORE.match(self._require(self._counting, stopwatch).upper())
        self._require("undo", stopwatch)
        return float(found[2]) * (1 if found[1] == color else -1) if found else 0


def _share(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 50)))


_JUDGES: dict[str, type[UciJudge | GtpJudge]] = {kind.game: kind for kind in (UciJudge, GtpJudge)}


@contextmanager
def engine_judge(replay: Replay) -> Iterator[UciJudge | GtpJudge | None]:
    """None if the game has no engines, or this machine has none. Raises GameError."""
    kind = _JUDGES.get(replay.game)
    setting = f"HEGEMON_{kind.protocol.upper()}_ENGINE" if kind else ""
    named = os.environ.get(setting, "").strip()
    places = f"{os.environ.get('PATH', '')}{os.pathsep}/usr/games"
    if not kind or named.lower() == NO_ENGINE:
        yield None
        return
    path = shutil.which(named or kind.usual_program, path=places) or named
    with ExitStack() as cleanup:
        try:
            judge = _start(kind, Path(path), replay, cleanup) if path else None
        except (contestants.Unplayable, Forfeited) as error:
            if named:
                raise _failure(setting, path, error) from None
            judge = None  # nobody asked for this program, which may be for another system
        try:
            yield judge
        except Forfeited as error:
            raise _failure(setting, path, error) from None


def _failure(setting: str, path: str, error: contestants.Unplayable | Forfeited) -> GameError:
    cause = (
        error.report.summary
        if isinstance(error, contestants.Unplayable)
        else "It stopped, or gave no usable answer."
    )
    return GameError(
        f"The engine {path} cannot judge this game. {cause}\nSet {setting} to an engine's "
        f"program or folder, or to {NO_ENGINE}."
    )


def _start(
    kind: type[UciJudge | GtpJudge], path: Path, replay: Replay, cleanup: ExitStack
) -> UciJudge | GtpJudge:
    sandbox, conditions = sandbox_for_games(), Conditions(replay.game, _CLOCK)
    with tempfile.TemporaryDirectory(prefix="hegemon-") as folder:
        if path.is_file() and os.access(path, os.X_OK):
            shutil.copy(path, folder)
            arguments = kind.usual_arguments if kind.usual_program in path.name else []
            settings = f'protocol = "{kind.protocol}"\narguments = {arguments}\n'
            (path := Path(folder)).joinpath("hegemon.toml").write_text(settings)
        engine = contestants.load(sandbox, path, replay.game)
    if not isinstance(engine, Engine):
        problem = f'Its hegemon.toml must say protocol = "{kind.protocol}".'
        raise contestants.Unplayable(Report("bundle", problem))
    process = sandbox.start(engine.program_with_parameters, conditions.limits)
    judge = kind(process, conditions, engine.options | engine.parameters)
    cleanup.enter_context(closing(judge))
    playthrough, _ = next(iter(replay.walk()))
    judge.greet(playthrough.greeting(0) | {"clock": _CLOCK.to_json()})
    judge.await_ready()
    return judge
