"""Monte Carlo tree search of a game with no secrets, for `house:mcts` and for reviews.

A node stands for the actions that led to it, not for a position, so chance needs no special care.
Where several seats move at once, each chooses from its own counts, and cannot see the others'.
"""

from math import inf, log, sqrt
from time import monotonic
from typing import Any, NamedTuple

from .decision import Decision, at_random
from .game import Game, value
from .rules import IllegalAction

GAMES_FOR_A_MOVE = 400
_PLAYOUT_MOVES = 200  # a longer game counts as it stands
_EXAMPLES = 12  # tried for each seat, where the actions are not listed
_STEPS_FOR_A_COPY = 8


class Budget(NamedTuple):
    """The first limit to be reached ends a search. Only seconds keep it from repeating itself."""

    games: float = inf
    steps: float = inf
    """Moves tried."""
    seconds: float = inf
    least_games: int = 0


class _Choice:
    def __init__(self, action: Any) -> None:
        self.action, self.visits, self.total = action, 0, 0.0


class _Node:
    def __init__(self) -> None:
        self.choices: dict[tuple[int, str], _Choice] = {}
        self.children: dict[tuple[_Choice, ...], _Node] = {}

    def choice(self, seat: int, action: Any) -> _Choice:
        key = seat, repr(action)
        return self.choices.get(key) or self.choices.setdefault(key, _Choice(action))

    def choices_of(self, seat: int) -> list[_Choice]:
        return [choice for (mover, _), choice in self.choices.items() if mover == seat]


class TreeSearch:
    def __init__(self, decision: Decision) -> None:
        self._decision, self._random, self._root = decision, decision.random, _Node()
        self.ranked_by = decision.sample().contest_shape.ranked_by
        self._worst, self._best = (0.0, 1.0) if self.ranked_by == "wins" else (inf, -inf)

    @property
    def stakes(self) -> float:
        """From the worst outcome to the best: a win, or the range of the scores met so far."""
        return self._best - self._worst if self._best > self._worst else 1.0

    def run(self, budget: Budget, daring: float, *first: Any) -> list[float]:
        """What each game tried was worth to the seat. `first` is an action to start them with."""
        outcomes: list[float] = []
        steps, deadline = 0, monotonic() + budget.seconds
        while len(outcomes) < budget.least_games or (
            len(outcomes) < budget.games and steps < budget.steps and monotonic() <= deadline
        ):
            game = self._decision.sample()
            made = self._descend(game, daring, list(first))
            steps += _STEPS_FOR_A_COPY + len(made) + self._play_out(game)
            values = {seat: value(game, seat) for seat in {seat for seat, _ in made}}
            self._worst = min(self._worst, *values.values())
            self._best = max(self._best, *values.values())
            for seat, choice in made:
                choice.visits += 1
                choice.total += values[seat]
            outcomes.append(values[self._decision.seat])
        return outcomes

    def favourite(self) -> Any:
        tried = self._root.choices_of(self._decision.seat)
        return max(tried, key=lambda choice: (choice.visits, choice.total)).action

    def _descend(self, game: Game, daring: float, forced: list[Any]) -> list[tuple[int, _Choice]]:
        """Play by the tree until it has grown a node."""
        node, made, is_new = self._root, [], False
        while game.result is None and not is_new:
            together = []
            for seat in game.to_move():
                if forced:
                    choice = node.choice(seat, game.accept(seat, forced.pop()))
                else:
                    choice = self._choose(self._offered(node, game), daring * self.stakes)
                together.append(choice)
                made.append((seat, choice))
                game.apply(choice.action)
            is_new = tuple(together) not in node.children
            node = node.children.setdefault(tuple(together), _Node())
        return made

    def _play_out(self, game: Game) -> int:
        moves = 0
        while game.result is None and moves < _PLAYOUT_MOVES:
            game.apply(game.example(game.seat, self._random))
            moves += 1
        return moves

    def _offered(self, node: _Node, game: Game) -> list[_Choice]:
        seat, actions = game.seat, game.legal()
        if actions is None:
            tried = node.choices_of(seat)[:_EXAMPLES]
            actions = [choice.action for choice in tried if _is_legal(game, choice.action)]
            if len(actions) < _EXAMPLES:
                actions.append(game.example(seat, self._random))
        return [node.choice(seat, action) for action in actions]

    def _choose(self, offered: list[_Choice], daring: float) -> _Choice:
        if untried := [choice for choice in offered if not choice.visits]:
            return self._random.choice(untried)
        doubt = log(sum(choice.visits for choice in offered))
        return max(
            offered, key=lambda one: one.total / one.visits + daring * sqrt(doubt / one.visits)
        )


def _is_legal(game: Game, action: Any) -> bool:
    try:
        game.accept(game.seat, action)
    except IllegalAction:
        return False
    return True


def by_tree_search(decision: Decision) -> Any:
    """How `house:mcts` chooses."""
    if decision.legal is not None and len(decision.legal) == 1:
        return decision.legal[0]
    if not decision.can_sample:
        print("These options give the game secrets, so there is nothing to search.")
        return at_random(decision)
    # A twentieth of what is left never empties the bank, however long the game.
    deadline = monotonic() + (decision.move_ms / 2 + decision.bank_ms / 20) / 1000
    search = TreeSearch(decision)
    tried = search.run(Budget(GAMES_FOR_A_MOVE, seconds=deadline - monotonic()), daring=1.0)
    return search.favourite() if tried else at_random(decision)
