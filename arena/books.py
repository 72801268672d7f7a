"""Reads a book of openings from PGN, EPD or our own replays."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from arena.bundles import junk
from arena.bundles.sources import clean_source
from arena.deals import Deal, Opening, Openings
from arena.games import find_game
from arena.pgn import PgnGame, games_in
from arena.replays.files import is_log, load_replay
from arena.replays.format import InvalidReplay
from arena.rules.openings import InvalidOpenings, require_playable, require_possible
from hegemon_kit.rules import InvalidSetup, Json

MAX_LINES = 2000
"""Of a larger book a sample is kept, as each tournament's archive holds its book."""
MAX_MIB = 256
_LONGEST_LINE = 40
_OF_A_WHOLE_GAME = 8
_CHESS = "openspiel:chess"

_EPD = re.compile(r"\s*((?:\w+/){7}\w+\s+[wb]\s+[\w-]+\s+[\w-]+)(\s+\d+\s+\d+)?")

_Entry = tuple[str, str | PgnGame]
"""Where it stands, for a message, and a replay's text or a line of chess."""


def files_at(path: Path) -> Iterator[tuple[str, bytes]]:
    """A folder stands for the replays in it."""
    files = sorted([*path.glob("*.json"), *path.glob("*.json.gz")]) if path.is_dir() else [path]
    for file in files:
        try:
            with file.open("rb") as opened:
                yield file.name, opened.read(MAX_MIB * 2**20 + 1)
        except OSError as error:
            raise InvalidOpenings(f"{file} cannot be read: {error.strerror}.") from None


def read_book(
    files: Iterable[tuple[str, bytes]],
    game: str,
    players: int,
    options: Json,
    most_mib: int = MAX_MIB,
) -> Openings:
    """From files' names and contents, which may be zipped. Raises InvalidOpenings."""
    rules = find_game(game)
    require_possible(rules, players, options)
    entries = (one for file in _unpacked(files, most_mib) for one in _entries(*file, rules.name))
    lots = Random(0)
    sample = sorted(nsmallest(MAX_LINES, enumerate(entries), key=lambda _: lots.random()))
    setup, places = Deal(b"").setup(rules, players, options), dict[bytes, str]()
    for _, (place, entry) in sample:
        try:
            if isinstance(entry, str):
                line = _from_replay(entry, game, players)
            else:
                line = _from_chess(entry, setup)
        except (InvalidReplay, InvalidSetup) as error:
            raise InvalidOpenings(f"{place}: {error}. Give a book without it.") from None
        if line.moves or line.position:
            places.setdefault(msgspec.json.encode(line), place)
    if not (book := tuple(msgspec.json.decode(line, type=Opening) for line in places)):
        raise InvalidOpenings("The book holds no opening. Give PGN, EPD or Hegemon's replays.")
    require_playable(rules, players, options, openings := Openings(book=book), [*places.values()])
    return openings


def _unpacked(files: Iterable[tuple[str, bytes]], most_mib: int) -> Iterator[tuple[str, bytes]]:
    room = most_mib * 2**20

    def contents(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
        if not content.startswith(b"PK\3\4"):
            yield name, content
            return
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.infolist():
                is_book = re.search(r"(?i)\.(pgn|epd|json)(\.gz)?\Z", member.filename)
                if is_book and not junk.by_name(member.filename):
                    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                        raise zipfile.BadZipFile("it is not compressed by Deflate")
                    yield member.filename, archive.open(member).read(room + 1)

    for file in files:
        try:
            for name, content in contents(*file):
                if content.startswith(b"\x1f\x8b"):
                    content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(room + 1)
                if (room := room - len(content)) < 0:
                    raise InvalidOpenings(f"A book may hold {most_mib} MiB. Give a part of it.")
                if not is_log(Path(name)):
                    yield name, content
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            raise InvalidOpenings(f"{file[0]} cannot be unpacked: {error}.") from None


def _entries(name: str, content: bytes, game: str) -> Iterator[_Entry]:
    text = clean_source(content).decode(errors="replace")
    if re.match(r'\s*\{\s*"', text):
        yield name, text
    elif game != _CHESS:
        raise InvalidOpenings(f"{name} is not a replay. PGN and EPD are only for {_CHESS}.")
    elif re.search(f"(?m)^{_EPD.pattern}", text[:10_000]) and '[FEN "' not in text[:10_000]:
        for number, line in enumerate(text.splitlines(), 1):
            if line.strip() and not line.lstrip().startswith(("#", ";", "%")):
                found = _EPD.match(line)
                yield f"{name}, line {number}", PgnGame(0, {"fen": found[0] if found else line})
    else:
        lines = (one for one in games_in(text) if one.moves or "fen" in one.tags)
        for number, one in enumerate(lines, 1):
            yield f"{name}, game {number}", one


def _from_chess(written: PgnGame, setup: Json) -> Opening:
    line = Opening(position=" ".join(written.tags.get("fen", "").split()))
    game: Any = find_game(_CHESS)(2, line.in_setup(setup))
    moves = []
    for name in written.moves[: _LONGEST_LINE + 1]:
        if game.state.is_terminal():
            break
        if (action := game.state.parse_move_to_action(name)) < 0:
            raise InvalidSetup(f"{name!r:.30} is not a legal move there")
        game.state.apply_action(action)
        moves.append(action)
    is_whole_game = len(moves) > _LONGEST_LINE or game.state.is_terminal()
    return Opening(_start_of(moves) if is_whole_game else moves, line.position)


def _from_replay(text: str, game: str, players: int) -> Opening:
    replay, name = load_replay(text.encode()), find_game(game).name
    if (replay.game, len(replay.players)) != (name, players):
        raise InvalidReplay(f"it is not a game of {name} for {players} players")
    moves, position = [move.action for move in replay.moves], replay.setup.get("position", "")
    if replay.opening or position:
        return Opening(moves[: replay.opening], str(position))
    start = _start_of(moves)
    return Opening(start[: len(start) // players * players] or start)


def _start_of(game: list[Any]) -> list[Any]:
    return game[: min(_OF_A_WHOLE_GAME, len(game) // 3)]
