"""A replay, played again by its rules."""

import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from arena.games import find_game
from arena.games.stand_in import SandboxedGame
from arena.rules.conversation import Transcript
from arena.rules.program import conversation
from engine.openspiel.traits import PREFIX
from hegemon_kit.declarations import refereed_game
from hegemon_kit.game import Caveat, Game, explain_error
from hegemon_kit.games import GAMES, is_name
from hegemon_kit.playthrough import Asking, Forfeit, Move, Playthrough, Step
from hegemon_kit.refereed import RefereedGame
from hegemon_kit.rounds import FORMER_MAX_MOVES, MAX_MOVES, MOVE_LIMIT
from hegemon_kit.rules import GameError, IllegalAction, InvalidSetup, Json
from sandbox.interface import Sandbox, SandboxError

from .format import InvalidReplay, ReplayData
from .recorded import rules_for


class Replay(ReplayData):
    """Its methods raise InvalidReplay at the first fault."""

    @property
    def rules(self) -> type[Game]:
        is_its_own = self.source in (None, self.game)
        if is_its_own and self.is_refereed and not self.can_confirm:
            try:
                declared = msgspec.convert((self.record or {}).get("declared"), Json)
                return refereed_game({**declared, "name": self.game})
            except (GameError, msgspec.ValidationError) as error:
                raise InvalidReplay(f"record: {error}") from None
        if is_its_own and not is_name(self.game):
            raise InvalidReplay(
                f"the game {reprlib.repr(self.game)} is not one of: {', '.join(GAMES)}; "
                "name its folder with --game"
            )
        if is_its_own and self.game not in GAMES:
            try:
                is_recorded = self.record is not None and self.game.startswith(PREFIX)
                return rules_for(self, self._fault_under) if is_recorded else find_game(self.game)
            except GameError as error:
                raise InvalidReplay(str(error)) from None
        rules = find_game(self.source or self.game)
        if rules.name != self.game:
            raise InvalidReplay(f"this is a game of {reprlib.repr(self.game)}, not {rules.name}")
        return rules

    @property
    def is_refereed(self) -> bool:
        """Whether a referee program played it. It then opens with no rules at hand."""
        if "referee" not in (self.record or ()):
            return False
        # A record must not stand in for installed rules that have no referee.
        return not self.can_confirm or issubclass(find_game(self.source or self.game), RefereedGame)

    @property
    def can_confirm(self) -> bool:
        """Whether the game itself is at hand, and not only what its replay says of it."""
        source = self.source or (self.game if is_name(self.game) else "")
        with suppress(GameError):
            return bool(source and find_game(source))
        return False

    @property
    def bot_seeds(self) -> list[int]:
        return [player.bot_seed or 0 for player in self.players]

    def start(self, rules: type[Game] | None = None, referee: Transcript | None = None) -> Game:
        """The game before its first move."""
        rules = rules or self.rules
        with _as_invalid(lambda: "set-up"):
            return self.new_game(rules, referee)

    def new_game(self, rules: type[Game], referee: Transcript | None = None) -> Game:
        """Like `start`, for a replay of our own: an error is the game's, and is left as it is."""
        setup = {key: self.setup[key] for key in self.setup if key != "former_move_limit"}
        is_cut_short = self.result.get("reason") == MOVE_LIMIT and len(self.moves) < MAX_MOVES
        has_usual_limit = getattr(rules, "max_moves", None) == MAX_MOVES
        if is_cut_short and has_usual_limit and len(self.moves) >= FORMER_MAX_MOVES:
            setup["former_move_limit"] = True
        if issubclass(rules, RefereedGame):
            referee = referee or Transcript((self.record or {}).get("referee"))
            return rules(len(self.players), setup, referee)
        return rules.from_record(len(self.players), setup, self.record)

    def walk(
        self,
        rules: type[Game] | None = None,
        referee: Transcript | None = None,
        *,
        must_end: bool = True,
    ) -> Iterator[tuple[Playthrough, Step | None]]:
        """Each step with the playthrough just before it, and then None for the end.

        The playthrough is one object, changed in place: copy its game to keep a position.
        """
        game = self.start(rules, referee)
        playthrough = Playthrough(game, self.bot_seeds, self.known_clock)
        with _as_invalid(lambda: f"move {len(playthrough.moves)}"):
            for step in playthrough.follow(self.moves, self.forfeits):
                if type(step) is not Asking or len(playthrough.moves) >= self.opening:
                    yield playthrough, step
        if must_end:
            self._check_result(playthrough)
        yield playthrough, None

    def positions(self) -> Iterator[Game]:
        """The game before each move, and then at its end."""
        return (at.game for at, step in self.walk() if step is None or type(step) is Move)

    def verify(
        self,
        rules: type[Game] | None = None,
        referee: Transcript | None = None,
        *,
        must_end: bool = True,
    ) -> Game:
        """The game at its end, if every move is legal and the result follows from them."""
        playthrough = Playthrough(self.start(rules, referee), self.bot_seeds, self.known_clock)
        with _as_invalid(lambda: f"move {len(playthrough.moves)}"):
            catch_up(playthrough, self.moves, self.forfeits)
        if must_end:
            self._check_result(playthrough)
        return playthrough.game

    def caveat(self) -> Caveat | None:
        """Verifies it, and says what the rules at hand left open."""
        return self.verify().check_record()

    def confirm(self, sandbox: Sandbox) -> None:
        """Verifies it with its referee program, which must say again all that is recorded."""
        assert self.can_confirm
        with conversation(sandbox, self.source or self.game, self.record, grows=False) as referee:
            self.verify(referee=referee)

    def _fault_under(self, rules: type[Game]) -> str | None:
        try:
            self.verify(rules)
        except InvalidReplay as error:
            return str(error)
        return None

    def _check_result(self, playthrough: Playthrough) -> None:
        if len(playthrough.forfeits) != len(self.forfeits):
            raise InvalidReplay("forfeits: one that the referee declared is missing")
        if (game := playthrough.game).result is None:
            raise InvalidReplay(f"result: the game is not over after its {len(self.moves)} moves")
        for key, right in game.result.to_json().items():
            if self.result.get(key) != right:
                written = reprlib.repr(self.result.get(key))
                raise InvalidReplay(f'result: "{key}" is {written}, but the moves give {right!r}')
        try:
            game.check_record()
        except IllegalAction as error:
            raise InvalidReplay(f"record: {error}") from None


def catch_up(playthrough: Playthrough, moves: Sequence[Move], forfeits: Sequence[Forfeit]) -> None:
    """All of `follow` at once, which for a game in the sandbox is one call."""
    if not isinstance(game := playthrough.game, SandboxedGame):
        for _ in playthrough.follow(moves, forfeits):
            pass
    elif moves or forfeits:
        made, left, problem = game.follow(moves, forfeits)
        playthrough.take_as_followed(moves, made, left)
        if problem:
            raise problem


@contextmanager
def _as_invalid(when: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except (IllegalAction, InvalidSetup) as error:
        raise InvalidReplay(f"{when()}: {error}") from None
    except SandboxError:
        raise
    except Exception as error:
        cause = explain_error(error, f"{when()}: the game's own code failed")
        raise InvalidReplay(str(cause)) from error
