"""Master at the table: it plans once a turn, and again whenever it has seen new cards."""

from collections.abc import Callable
from time import monotonic

from hegemon_kit import Decision

from .network import Network, trained_network
from .planner import Effort, Planner, plan_of

# Effort is counted in positions and not in seconds, so that a `bot_seed` repeats its game. The
# deadline is for a short clock or a busy machine.
FULL_EFFORT = Effort(width=8, slack=0.05, deals=24, doubt=0.3)
HURRIED_EFFORT = Effort(width=2, slack=0.005, deals=4, doubt=0.06)
_HURRIED_BELOW_MS = 40


class Master:
    """Plays one game."""

    def __init__(self, effort: Effort = FULL_EFFORT, network: Network | None = None) -> None:
        self._effort, self._network = effort, network
        self._plan: list[str] = []

    def choose(self, decision: Decision) -> str:
        if decision.view["pending"][:1] in (["keep"], ["pick"]):  # the draft: collect one domain
            legal: list[str] = decision.legal
            return max(legal, key=lambda name: decision.view["hand"].count(name.split()[1]))
        if not self._plan:
            self._plan = self._think(decision)
        return self._plan.pop(0)

    def _think(self, decision: Decision) -> list[str]:
        # A tenth of what is left never empties the bank, however long the game.
        allowed_ms = decision.move_ms / 2 + decision.bank_ms / 10
        deadline = monotonic() + allowed_ms / 1000
        effort = HURRIED_EFFORT if allowed_ms < _HURRIED_BELOW_MS else self._effort
        network = self._network or trained_network(decision.players)
        planner = start_planning(decision, network, effort, lambda: monotonic() > deadline)
        return plan_of(planner.best())


def start_planning(
    decision: Decision, network: Network, effort: Effort, out_of_time: Callable[[], bool]
) -> Planner:
    game = decision.sample()
    hand_sizes = [sum(hand) for hand in game.hands]
    if game.give_to is not None:
        hand_sizes[game.give_to] += len(game.pending)
    game.hands = decision.known
    return Planner(network, effort, game, hand_sizes, decision.sample, out_of_time)
