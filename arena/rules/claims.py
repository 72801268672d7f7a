"""Checks a bot's word that the game's own code failed while the bot looked ahead."""

import json
from typing import Annotated, Any, NotRequired, TypedDict

import msgspec

from arena.games.examinations import repeat_error
from arena.games.stand_in import run_with
from arena.games.watchdog import GameCode
from hegemon_kit.game import Game
from hegemon_kit.rules import GameError, Json


class _Event(TypedDict):
    seat: int
    action: Any
    chance: NotRequired[Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f ]*\Z")]]
    outcomes: NotRequired[list[int]]


def confirmed_error(rules: type[Game], start: Json, claim: object, game_code: GameCode) -> str:
    """The error as the game's author should read it, or nothing if the claim is false."""
    try:
        events: Any = msgspec.convert(claim, list[_Event])
        json.dumps(events, allow_nan=False)
    except (ValueError, RecursionError, msgspec.ValidationError):
        return ""
    try:
        with game_code:
            run_with(rules, repeat_error, start, events)
    except GameError as error:
        return str(error)
    return ""
