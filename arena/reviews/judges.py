"""A game's judge of moves. For a Python folder, it runs in the sandbox."""

from pathlib import Path
from typing import Any, Protocol

from hegemon_kit.decision import Decision
from hegemon_kit.game import Game
from hegemon_kit.rules import Json
from hegemon_kit.traits import module_beside

from .search import SearchJudge

JUDGE_FILE = "review/judge.py"


class MoveJudge(Protocol):
    def assess(self, decision: Decision, action: Any) -> Json | None:
        """Has "best" and "loss", and maybe more. See docs/reviews.md."""


def has_own_judge(rules: type[Game]) -> bool:
    return rules.folder is not None and Path(rules.folder, JUDGE_FILE).is_file()


class Judging:
    """Shows a judge each seat's messages, as a bot is shown them."""

    def __init__(self, rules: type[Game], players: int, judge: MoveJudge | None = None) -> None:
        self._rules, self._decisions = rules, dict[int, Decision]()
        if not judge and has_own_judge(rules):
            judge = module_beside(rules, "review.judge").Judge(players)
        self._judge = judge or SearchJudge(players)

    def state(self) -> None:
        """There is none to tell."""

    def assess(self, start: Json, question: Json, action: Any) -> Json | None:
        if (seat := start["seat"]) not in self._decisions:
            self._decisions[seat] = Decision(start, self._rules)
        self._decisions[seat].update(question)
        return self._judge.assess(self._decisions[seat], action)
