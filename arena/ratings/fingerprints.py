"""Recognises games that are repeated move for move. `engine.statistics.repeats` counts them."""

import hashlib
from collections.abc import Sequence

import msgspec

from arena.replays.replay import Replay


def fingerprint(replay: Replay, used_chance: bool, bots: Sequence[object] = ()) -> str:
    """Equal for games in which the same bots made the same moves. Empty if the deal mattered.

    `bots` identifies the bot in each seat, where the names in the replay do not.
    """
    if used_chance:
        return ""
    moves = [(move.seat, move.action) for move in replay.moves]
    forfeits = [(forfeit.seat, forfeit.move) for forfeit in replay.forfeits]
    game = (bots or [player.name for player in replay.players], moves, forfeits)
    digest = hashlib.sha256(msgspec.json.encode(game, order="deterministic"))
    return "g" + digest.hexdigest()[:23]  # the letter stops a spreadsheet from seeing a number
