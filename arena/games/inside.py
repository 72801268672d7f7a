"""The program that runs a Python game in the sandbox. `process.py` is its other end.

It reads the game's files, and then calls. A call is a line: `[handle, name, arguments, dropped]`.
A name with a dot is a function or a class, which is given the game's class first. What a class
makes is kept under the handle. Any other name is a method of that. An answer is a letter and JSON.

Only the standard library, msgspec, the kit and the modules in `program.SHIPPED` exist here.
"""

import gc
import os
from collections import deque
from importlib import import_module
from typing import Any, BinaryIO

import msgspec

from hegemon_kit.chance import ExampleChance
from hegemon_kit.folders import load_game
from hegemon_kit.game import Game
from hegemon_kit.playthrough import Forfeit, Move, PackedMove, Playthrough, question_in
from hegemon_kit.rounds import LARGE_ACTION_BYTES, RoundGame
from hegemon_kit.rules import GameError, IllegalAction, InvalidSetup, Json
from hegemon_kit.sides import shape_of
from hegemon_kit.traits import Traits

from . import watchdog

ERRORS = {b"i": IllegalAction, b"s": InvalidSetup, b"g": GameError}
FOLDER = "<the game's folder>"
_CHOOSING = ("all_options", "default_clock", "ranking_in_force", "seats_by_side")


def declarations(rules: type[Game]) -> Json:
    told = {*Traits.__annotations__, "max_moves", "public_actions"}
    return {name: getattr(rules, name) for name in told if hasattr(rules, name)} | {
        "page": rules.rules_page(),
        "has_default_action": rules.default_action is not None,
        "has_own_setup": rules.new_setup.__func__ is not RoundGame.new_setup.__func__,  # type: ignore[attr-defined]
        "has_own_terms": any(
            getattr(getattr(rules, name), "__func__", None) is not getattr(Game, name).__func__
            for name in _CHOOSING
        ),
    }


def terms(rules: type[Game], chosen: Json | None) -> Json:
    """All that a game's class methods make of these options."""
    options, by_size = rules.all_options(chosen), dict[int, object]()
    for players in rules.table_sizes:
        shape = shape_of(rules, players, options)
        by_size[players] = shape.sides, rules.ranking_in_force(players, options)
    return {"options": options, "clock": rules.default_clock(options), "by_size": by_size}


def new_setup(rules: type[Game], players: int, options: Json, orders: list[list[int]]) -> Any:
    """Or, if it shuffles more often than `orders` provide for, the length of the next list."""
    left, wanted = deque(orders), list[int]()

    def shuffle(items: list[Any]) -> None:
        if left:
            items[:] = [items[place] for place in left.popleft()]
        else:
            wanted.append(len(items))

    setup = rules.new_setup(players, shuffle, options)
    return wanted[0] if wanted else setup


def in_words(rules: type[Game], action: Any) -> str:
    return rules.action_in_words(action)


class Played:
    """One game. Each method that changes it returns its `state`."""

    def __init__(self, rules: type[Game], players: int, setup: Json) -> None:
        self._game: Any = rules(players, setup)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)

    def state(self) -> list[Any]:
        game = self._game
        result, out = game.result and game.result.to_json(), sorted(game.forfeited)
        return [game.seat, game.to_move(), out, game.event_count(), game.has_used_chance(), result]

    def terms(self) -> list[Json]:
        return [self._game.rules(), self._game.public_setup()]

    def apply(self, action: Any) -> list[Any]:
        self._game.apply(action)
        return self.state()

    def forfeit(self, *seats: int) -> list[Any]:
        self._game.forfeit(*seats)
        return self.state()

    def play_round(self, actions: list[msgspec.Raw], asking: list[Any] | None) -> Any:
        """With the next round's questions. None, and no change, if an action is not legal."""
        game, accepted = self._game, []
        try:
            for seat, text in zip(game.to_move(), actions, strict=True):
                if len(text) > LARGE_ACTION_BYTES and game.legal_for(seat) is None:
                    copies = _decode(text), _decode(text), text.copy()
                    accepted.append(RoundGame._accept_unlisted(game, seat, *copies))
                else:
                    accepted.append(game.accept(seat, _decode(text)))
        except IllegalAction:
            return None
        for action in accepted:
            game.apply(action)
        if asking is None:
            return self.state(), []
        made, told, bot_seeds = asking
        return self.state(), [
            question_in(game, seat, made + place, told[seat], bot_seeds[seat])
            for place, seat in enumerate(game.to_move())
        ]

    def question(self, *arguments: int) -> Json:
        return question_in(self._game, *arguments)

    def follow(self, moves: list[list[Any]], forfeits: list[list[Any]]) -> list[Any]:
        """Its state, how many moves were made, and why the next one is false, if it is."""
        playthrough, problem = Playthrough(self._game), None
        log = [(PackedMove if is_packed else Move)(*move) for is_packed, *move in moves]
        try:
            with _CODE:
                for _ in playthrough.follow(log, [Forfeit(*out) for out in forfeits]):
                    _CODE.__enter__()  # each step has the whole time
        except (IllegalAction, GameError) as error:
            problem = isinstance(error, IllegalAction), _told(error, self._game.folder or "")
        return [self.state(), len(playthrough.moves), playthrough.forfeits, problem]

    def example(self, seat: int, label: str) -> Any:
        return self._game.example(seat, ExampleChance(label))

    def picture(self, seat: int | None) -> Any:
        from hegemon_kit.drawing import Picture

        picture = self._game.picture(seat)
        return vars(picture) if type(picture) is Picture else picture and str(picture)


class Teller:
    def __init__(self, rules: type[Game], names: list[str]) -> None:
        self._narrator = rules.narrator(names)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._narrator, name)

    def state(self) -> list[str]:
        return [self._narrator.goal, self._narrator.chapter]

    def event(self, *arguments: Any) -> list[str]:
        return [self._narrator.event(*arguments), self._narrator.chapter]


class Coder:
    def __init__(self, rules: type[Game]) -> None:
        self._encoding = rules.encoding()

    def state(self) -> Any:
        return self._encoding.LARGEST

    def encode(self, view: Json, seat: int) -> list[Any]:
        return list(self._encoding.encode(view, seat))

    def action_names(self, seat: int, players: int) -> list[Any]:
        return list(self._encoding.action_names(seat, players))


_CODE = watchdog.GameCode(passing=(IllegalAction, InvalidSetup))


def serve() -> None:
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the game prints is its log
    gc.set_threshold(50_000)  # Views and orders are many small objects, and hold no cycles.
    folder, objects = _receive_files(calls), dict[int, Any]()
    with watchdog.watching(_CODE):
        for line in calls:
            handle, name, arguments, dropped = _decode_call(line)
            for unused in dropped:
                objects.pop(unused, None)
            try:
                with _CODE:
                    answer = b"v" + _encoded(_call(folder, objects, handle, name, arguments))
            except (IllegalAction, InvalidSetup, GameError) as error:
                letter = next(letter for letter in ERRORS if isinstance(error, ERRORS[letter]))
                answer = letter + _encoded(_told(error, folder))
            answers.write(answer + b"\n")
            answers.flush()


def _call(folder: str, objects: dict[int, Any], handle: int, name: str, arguments: Any) -> Any:
    if name == "play_round":  # which keeps the actions' text
        return objects[handle].play_round(_decode_actions(arguments[0]), _decode(arguments[1]))
    module, _, member = name.rpartition(".")
    arguments = map(_decode, arguments)
    if not module:
        return getattr(objects[handle], member)(*arguments)
    made = getattr(import_module(module), member)(load_game(folder), *arguments)
    if not handle:
        return made
    objects[handle] = made
    return made.state()


def _told(error: Exception, folder: str) -> str:
    return str(error).encode(errors="replace").decode().replace(folder, FOLDER)


def _receive_files(calls: BinaryIO) -> str:
    folder = os.path.join(os.environ["TMPDIR"], "game")
    watchdog.HANG_SECONDS, files = _decode(calls.readline())
    for name, size, mode in files:
        os.makedirs(os.path.dirname(path := os.path.join(folder, name)), exist_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT, mode), "wb") as file:
            file.write(calls.read(size))
    return folder


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy's
        return value.tolist()
    if type(value) is range:
        return list(value)
    raise TypeError(f"it holds a {type(value).__name__}")


_as_json = msgspec.json.Encoder(enc_hook=_plain).encode
_decode = msgspec.json.decode
_decode_call = msgspec.json.Decoder(tuple[int, str, list[msgspec.Raw], list[int]]).decode
_decode_actions = msgspec.json.Decoder(list[msgspec.Raw]).decode


def _encoded(value: Any) -> bytes:
    try:
        return _as_json(value)
    except (TypeError, ValueError, RecursionError) as error:
        raise GameError(f"it made a view or an action that is not JSON: {error}.") from None
