"""A replay as the file that its game's own people use: PGN for chess, and SGF for Go."""

import textwrap
from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

from arena.text import printable
from engine.openspiel.boards import go_stones
from engine.openspiel.words import RESIGN
from hegemon_kit.narration import CAUSES

from .replay import Replay

_FIRST_POSITION = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_GO_COLUMNS, _SGF_LETTERS = "abcdefghjklmnopqrstuvwxyz", "abcdefghijklmnopqrstuvwxyz"


class Occasion(NamedTuple):
    """What a replay does not know of itself."""

    event: str = "?"
    site: str = "?"
    day: date | None = None


class Export(NamedTuple):
    suffix: str
    content_type: str
    write: Callable[[Replay, Occasion], str]


def _pgn(replay: Replay, occasion: Occasion) -> str:
    black, white = (player.name for player in replay.players)
    result = {(2, 1): "1-0", (1, 2): "0-1"}.get(_ranks(replay), "1/2-1/2")
    day = f"{occasion.day:%Y.%m.%d}" if occasion.day else "????.??.??"
    tags = {"Event": occasion.event, "Site": occasion.site, "Date": day, "Round": "-"}
    tags |= {"White": white, "Black": black, "Result": result}
    if replay.setup.get("options", {}).get("chess960"):
        tags["Variant"] = "Chess960"
    if (start := _first_position(replay)) != _FIRST_POSITION:
        tags |= {"SetUp": "1", "FEN": start}
    words = [
        f"{ply // 2 + 1}. {name}" if ply % 2 == 0 else name
        for ply, name in enumerate(_names(replay))
    ]
    for out in replay.forfeits[:1]:
        tags["Termination"] = "time forfeit" if out.reason == "timeout" else "rules infraction"
        words.append(f"{{{('Black', 'White')[out.seat]} forfeits: {CAUSES[out.reason]}.}}")
    head = "".join(f'[{tag} "{_escaped(value, chr(34))}"]\n' for tag, value in tags.items())
    moves = textwrap.fill(" ".join([*words, result]), 79, break_on_hyphens=False)
    return f"{head}\n{moves}\n\n"


def _sgf(replay: Replay, occasion: Occasion) -> str:
    options: Any = {"board_size": 19, "komi": 7.5} | replay.setup.get("options", {})
    size, names = options["board_size"], _names(replay)

    def point(name: str) -> str:
        if name == "pass":
            return "[]"
        column, row = _GO_COLUMNS.index(name[0]), size - int(name[1:])
        return f"[{_SGF_LETTERS[column]}{_SGF_LETTERS[row]}]"

    winner = {(1, 2): "B+", (2, 1): "W+"}.get(_ranks(replay))
    reasons = [out.reason for out in replay.forfeits] or names[-1:]
    how = {RESIGN: "R", "resigned": "R", "timeout": "T"}.get(reasons[0] if reasons else "")
    head = {"FF": 4, "GM": 1, "CA": "UTF-8", "SZ": size, "KM": f"{options['komi']:g}"}
    head |= {"RU": "Tromp-Taylor", "PB": replay.players[0].name, "PW": replay.players[1].name}
    head["RE"] = winner + (how or "F" * bool(replay.forfeits)) if winner else "0"
    known = {"EV": occasion.event, "PC": occasion.site, "DT": occasion.day}
    head |= {key: value for key, value in known.items() if value not in ("?", None)}
    root = "".join(f"{key}[{_escaped(str(value), ']')}]" for key, value in head.items())
    if stones := go_stones(_first_position(replay), "X"):
        root += f"HA[{len(stones)}]AB{''.join(map(point, stones))}"
    moves = (name.lower().split() for name in names if name != RESIGN)
    nodes = " ".join(f";{color.upper()}{point(place)}" for color, place in moves)
    return f"(;{root}\n{textwrap.fill(nodes, 79)})\n"


EXPORTS = {
    "openspiel:chess": Export("pgn", "application/x-chess-pgn", _pgn),
    "openspiel:go": Export("sgf", "application/x-go-sgf", _sgf),
}
"""By game. Each needs a replay that verifies."""


def _ranks(replay: Replay) -> tuple[Any, Any]:
    first, second = replay.result["ranks"]
    return first, second


def _names(replay: Replay) -> list[str]:
    game = replay.verify()
    return [event.get("name", RESIGN) for event in game.account(0) if event["action"] != "forfeit"]


def _first_position(replay: Replay) -> str:
    return replay.start().position_text(None) or ""


def _escaped(text: str, closing: str) -> str:
    one_line = " ".join(printable(text).split())
    return one_line.replace("\\", "\\\\").replace(closing, f"\\{closing}")
