"""The games in a file of PGN, as people really write it. It knows no rule of chess."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

RANKS = {"1-0": (1, 2), "0-1": (2, 1), "1/2-1/2": (1, 1), "1/2": (1, 1), "0.5-0.5": (1, 1)}
UNFINISHED = "*"

_TOKEN = re.compile(
    r"""\[\s*(?P<tag>\w+)\s*"(?P<value>[^\n]*?)(?<!(?<!\\)\\)"\s*\]"""
    r"""|\{(?:[^}\n]++|\n(?!\[\w+ "))*+\}?"""  # An unclosed comment ends at the next game.
    r"|(?m:;.*|^%.*)|\d+\.+(?!5-)|(?P<open>\()|(?P<close>\))|(?P<word>[^\s{[;()]+)"
)
_MOVE = re.compile(r"(?!\d+\b(?!-))\w[\w=-]*")
_USUAL_SIGNS = str.maketrans({"\N{EN DASH}": "-", ":": "-", "½": "1/2", " ": ""})


@dataclass
class PgnGame:
    offset: int
    tags: dict[str, str] = field(default_factory=dict)
    """By their names in lower case."""
    moves: list[str] = field(default_factory=list)
    """The main line, without marks such as + and !."""
    last_word: str = ""

    @property
    def result(self) -> str:
        return self.tags.get("result", self.last_word).translate(_USUAL_SIGNS)


def is_pgn(text: str) -> bool:
    return bool(re.search(r'(?m)^[ \t]*\[\s*[A-Za-z]\w*\s*"', text[:10_000]))


def games_in(text: str) -> Iterator[PgnGame]:
    """A result, or the next game's tags, end a game."""
    game, depth = None, 0
    for token in _TOKEN.finditer(text):
        tag, word = (token["tag"] or "").lower(), token["word"]
        depth = 0 if tag else depth + bool(token["open"]) - bool(token["close"])
        if game and tag and (game.last_word or tag in game.tags):
            yield game
            game = None
        if tag:
            game = game or PgnGame(token.start())
            game.tags[tag] = re.sub(r"\\(.)", r"\1", token["value"])
        elif word and depth <= 0:
            game = game or PgnGame(token.start())
            game.last_word = word
            if word == UNFINISHED or word.translate(_USUAL_SIGNS) in RANKS:
                yield game
                game = None
            elif move := _MOVE.match(word):
                game.moves.append(move[0].replace("0", "O"))
    if game:
        yield game
