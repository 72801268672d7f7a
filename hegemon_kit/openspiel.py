"""Lets a bot that was written for OpenSpiel play here."""

from typing import Any

from .decision import Choose, Decision


def openspiel_bot(bot: Any) -> Choose:
    """A `choose` function, from a `pyspiel.Bot` or from a function of (game, seat) that makes one.

    The bot gets the calls that OpenSpiel's own `evaluate_bots` would make.
    """
    from weakref import WeakKeyDictionary  # only now, as it would slow every bot's start

    players: WeakKeyDictionary[Decision, _OpenSpielPlayer] = WeakKeyDictionary()

    def choose(decision: Decision) -> int:
        state = decision.state
        if decision not in players:
            game = state.get_game()
            own = bot if hasattr(bot, "step") else bot(game, decision.seat)
            players[decision] = _OpenSpielPlayer(own, state, decision.seat)
        action = players[decision].step(state)
        # OpenSpiel's Go offers moves that repeat a position. Here the bot passes instead.
        repeats = action in state.legal_actions() and action not in (decision.legal or [action])
        return int(decision.legal[-1]) if repeats else action

    return choose


class _OpenSpielPlayer:
    def __init__(self, bot: Any, state: Any, seat: int) -> None:
        import pyspiel

        self._bot, self._seat, self._seen = bot, seat, state.get_game().new_initial_state()
        if hasattr(bot, "restart"):
            bot.restart()
        # The base class's own only raises an error.
        if getattr(type(bot), "restart_at", None) not in (None, pyspiel.Bot.restart_at):
            if any(step.player == seat for step in state.full_history()):  # as after an opening
                self._seen = state.clone()
            bot.restart_at(self._seen.clone())

    def step(self, state: Any) -> int:
        seen, news = self._seen, state.history()[len(self._seen.history()) :]
        while news:
            if seen.is_simultaneous_node():
                actions, news = news[: seen.num_players()], news[seen.num_players() :]
                self._bot.inform_actions(seen, actions)
                seen.apply_actions(actions)
            else:
                action = news.pop(0)
                if seen.current_player() != self._seat:
                    self._bot.inform_action(seen, seen.current_player(), action)
                seen.apply_action(action)
        return int(self._bot.step(state))  # numpy's integers are not JSON
