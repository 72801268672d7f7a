"""A game whose rules are in another program, its referee. docs/referees.md has the protocol."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Protocol

from .game import Caveat, Confirmation
from .narration import chooses
from .rounds import RoundGame, as_scores
from .rules import FORFEIT, GameError, IllegalAction, Json

_STARTS_BOTS = "This game's referee starts the bots itself, and tells Hegemon only the scores."
NO_PEOPLE = f"{_STARTS_BOTS} So a person cannot play it."
NO_MODELS = f"{_STARTS_BOTS} So its bots cannot ask a model."
NO_MOVES = f"{_STARTS_BOTS} So its replay has no moves to run again or to confirm."


def starts_its_bots(rules: type) -> bool:
    return issubclass(rules, RefereedGame) and rules.arguments is not None


class Conversation(Protocol):
    """With a running referee, or as a replay has recorded it."""

    def reply(self, number: int, message: Json) -> Json | None:
        """To message number `number`, in the protocol's shape. None if it is not known yet."""

    def record(self, replies: int) -> str:
        """Of its first replies, for a replay."""


class RefereedGame(RoundGame):
    """While it has no reply to its last message, nobody is to move, and it is not over."""

    declared: ClassVar[Json]
    """Its game.toml."""
    referee: ClassVar[str] = ""
    arguments: ClassVar[Sequence[str] | None] = None
    """For a referee that starts its bots itself."""
    is_open: ClassVar[bool] = False
    """Whether every seat may see the picture. Even then, bots get no copies."""
    uses_chance: ClassVar[bool] = True
    own_referee: ClassVar[Callable[[], Callable[[Json], bytes]] | None] = None
    """For an installed library's game, in place of a program: it starts what answers a message."""
    page: ClassVar[str | None] = None

    def __init__(self, players: int, setup: Json, conversation: Conversation | None = None) -> None:
        if conversation is None:
            raise GameError(f"{self.name} has a referee program, so only `hegemon` can play it.")
        self._conversation, self._seed = conversation, setup.get("seed", "")
        super().__init__(players, setup)

    def start(self) -> None:
        self._replies = 0
        self._asked: dict[int, Json] = {}
        self._last_asked: dict[int, Json] = {}
        self.answered: list[list[Json]] = [[] for _ in range(self.players)]
        """By seat, the views of a text bot's earlier turns."""
        self._reasons: dict[int, str] = {}
        self._picture: str | None = None
        self._standing: list[float] | None = None
        self.forfeits_by_referee: dict[int, str] = {}
        start = {"seed": self._seed, "players": self.players, "options": self.options}
        self._tell({"type": "start", **start})

    # What a seat is asked

    def view(self, seat: int) -> Json:
        ask = self._last_asked.get(seat, {})
        if self.speaks_text:
            return {key: ask[key] for key in ("text", "lines", "until") if key in ask}
        view: Json = ask.get("view", {})
        return view

    def actions(self, seat: int) -> Sequence[Any] | None:
        ask = self._asked.get(seat, {})
        return [""] if ask.get("lines") == 0 else ask.get("legal")

    def example(self, seat: int, random: Random) -> Any:
        legal = self.legal_for(seat)
        return random.choice(legal) if legal else self._asked[seat].get("example")

    def check(self, seat: int, action: Any) -> None:
        """The referee judges it later."""
        if self.speaks_text and not isinstance(action, str):
            raise IllegalAction("it is not text")

    def accept(self, seat: int, action: Any) -> Any:
        return None if seat in self.forfeited else super().accept(seat, action)

    def stand_in_action(self) -> None:
        """The referee is told the fault again."""

    # Talking to the referee

    def hear_reasons(self, reasons: Mapping[int, str]) -> None:
        self._reasons |= reasons

    def _make_chosen_moves(self, actions: dict[int, Any]) -> None:
        for seat in actions if self.speaks_text else ():
            self.answered[seat].append(self.view(seat))
        self._tell(self._answers(actions))

    def _coming_movers(self) -> Sequence[int]:
        return sorted(self._asked)

    def _wait_for_seats(self, seats: Sequence[int]) -> None:
        self._progress.seat, self._progress.waiting = next(iter(seats), 0), tuple(seats)

    def _stop_early(self, reason: str) -> None:
        """If it owes the referee only faults, the referee has the last word on the scores."""
        if self.result is None and self._asked and self.forfeited >= self._asked.keys():
            reply = self._conversation.reply(
                self._replies, self._answers(dict.fromkeys(self._asked))
            )
            self._replies += reply is not None
            self._standing = as_scores((reply or {}).get("scores"), self.players) or self._standing
        super()._stop_early(reason)

    def _answers(self, actions: dict[int, Any]) -> Json:
        kind, reasons = "text" if self.speaks_text else "action", self._reasons
        answers = {
            str(seat): {"fault": reasons[seat]} if seat in reasons else {kind: action}
            for seat, action in sorted(actions.items())
        }
        return {"type": "answers", "answers": answers}

    def _tell(self, message: Json) -> None:
        self._asked = {}
        if (reply := self._conversation.reply(self._replies, message)) is None:
            return
        self._replies += 1
        self._picture = reply.get("picture", self._picture)
        if "announce" in reply and self._progress.events:
            self.announce(reply["announce"])
        self._standing = self._scores_in(reply, "standing") or self._standing
        accused = self._by_seat(reply.get("faults", {})).items()
        if new := {seat: reason for seat, reason in accused if seat not in self.forfeited}:
            self.forfeits_by_referee |= new
            self._reasons |= dict.fromkeys(new, "illegal")
            self._progress.forfeited = self.forfeited.union(new)
            self._progress.events += [{"seat": seat, "action": FORFEIT} for seat in new]
        is_ended = self.contest_shape.is_ended_by(self.forfeited)
        if scores := self._scores_in(reply, "scores"):
            self.finish(scores, FORFEIT if is_ended else reply.get("reason", "end"))
        elif is_ended:
            self._stop_early(FORFEIT)
        elif asked := self._by_seat(reply.get("ask", {})):
            if any(("text" in ask) != self.speaks_text for ask in asked.values()):
                has = (
                    '"text"' if self.speaks_text else 'no "text", as game.toml has no bots = "text"'
                )
                raise self._broken(f"what it asks of a seat must have {has}")
            self._asked = asked
            self._last_asked |= asked
        else:
            raise self._broken('it must have "ask" with a seat in it, or "scores"')

    def _scores_in(self, reply: Json, key: str) -> list[float] | None:
        if key in reply and (scores := as_scores(reply[key], self.players)) is None:
            raise self._broken(f'"{key}" must have a number for each of {self.players} seats')
        return scores if key in reply else None

    def _by_seat(self, found: dict[str, Any]) -> dict[int, Any]:
        if not found.keys() <= set(map(str, range(self.players))):
            raise self._broken(f"the seats are 0 to {self.players - 1}, not {list(found)!r:.80}")
        return {int(seat): value for seat, value in sorted(found.items())}

    def _broken(self, problem: str) -> GameError:
        return GameError(f"message {self._replies} of the referee breaks the protocol: {problem}.")

    # Showing and recording

    def picture(self, seat: int | None) -> str | None:
        if seat is None or self.is_open:
            return self._picture
        own: str | None = self._last_asked.get(seat, {}).get("picture")
        return own

    def position_text(self, seat: int | None) -> str | None:
        if not self.speaks_text:
            return None
        if self.arguments is not None:
            return _STARTS_BOTS
        if seat is not None:
            return str(self.view(seat).get("text", ""))
        seats = range(self.players)
        return "\n".join(f"Seat {one} was sent:\n{self.view(one).get('text', '')}" for one in seats)

    def current_scores(self) -> list[float] | None:
        return super().current_scores() if self.result else self._standing

    @classmethod
    def action_in_words(cls, action: Any) -> str:
        if action in (None, ""):
            return "gives no answer" if action is None else "reads its input"
        return f"answers {' / '.join(action.splitlines())}" if cls.speaks_text else chooses(action)

    @classmethod
    def rules_page(cls) -> str | None:
        return cls.page

    def has_used_chance(self) -> bool:
        return self.uses_chance

    def replay_record(self) -> Json:
        return {"declared": self.declared, "referee": self._conversation.record(self._replies)}

    def check_record(self) -> Caveat:
        text = "Its moves fit what its referee asked. To run the referee too, give --game."
        return Caveat(Confirmation.UNCHECKED, text if self.arguments is None else NO_MOVES)
