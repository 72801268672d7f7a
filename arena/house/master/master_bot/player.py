"""Master at the table: it plans once a turn, and again whenever it has seen new cards."""

from collections.abc import Callable
from time import monotonic

from hegemon_kit import Decision

from .network import Network, trained_network
from .planner import Effort, Planner, plan_of

FULL_EFFORT = Effort(width=8, slack=0.05, deals=24, doubt=0.3)


class Master:
    def __init__(self) -> None:
        self._plan: list[str] = []

    def choose(self, decision: Decision) -> str:
        if not self._plan:
            self._plan = self._think(decision)
        return self._plan.pop(0)

    def _think(self, decision: Decision) -> list[str]:
        deadline = monotonic() + (decision.move_ms / 2 + decision.bank_ms / 10) / 1000
        network = trained_network(decision.players)
        planner = start_planning(decision, network, FULL_EFFORT, lambda: monotonic() > deadline)
        return plan_of(planner.best())


def start_planning(
    decision: Decision,
    network: Network,
    effort: Effort,
    out_of_time: Callable[[], bool] = lambda: False,
) -> Planner:
    game = decision.sample()
    hand_sizes = [sum(hand) for hand in game.hands]
    if game.give_to is not None:
        hand_sizes[game.give_to] += len(game.pending)
    game.hands = decision.known
    return Planner(network, effort, game, hand_sizes, decision.sample, out_of_time)
