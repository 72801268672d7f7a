"""What we know of particular games, beyond what OpenSpiel declares."""

from typing import NamedTuple

PREFIX = "openspiel:"


class KnownGame(NamedTuple):
    title: str = ""
    goal: str = ""
    sides: tuple[str, ...] = ()
    """What each seat plays."""
    table_sizes: tuple[int, ...] = ()
    """Where not all of the declared range works."""
    refusal: str | None = None
    teams: int | None = None
    """How many sides the seats form in turn: 1 if all play together, 2 for partners."""
    ranked_by: str | None = None
    """Where the range of its returns misleads."""
    secret_move_count: bool = False
    """A seat may need several tries for one move, and the others must not learn how many."""
    solves_deal: bool = False
    """All its chance comes first, and then takes a second, so recent deals are remembered."""
    clock: tuple[int, int] | None = None
    """One that real engines can keep. Otherwise it follows from the length of random games."""
    forbids_repeats: bool = False
    """OpenSpiel lets a move repeat a position and calls that a draw, which a loser would take."""
    engine_protocol: str = ""
    tells_memory: bool = False
    """Its observations leave out something that OpenSpiel says a seat knows."""


_RETRIES = KnownGame(secret_move_count=True)
_TRAITS = {
    "battleship": KnownGame(tells_memory=True),
    "breakthrough": KnownGame(
        goal="Step forward, capture diagonally, and be the first to reach the far row.",
        sides=("b, from the top", "w, from the bottom"),
    ),
    "bridge": KnownGame(solves_deal=True, teams=2),
    "checkers": KnownGame(
        goal="Jump over the other side's pieces until it cannot move.",
        sides=("o, from the bottom", "+, from the top"),
    ),
    "chess": KnownGame(
        goal="Checkmate the other king.",
        sides=("Black", "White"),
        engine_protocol="uci",
        clock=(100, 5000),
    ),
    "chinese_checkers": KnownGame(table_sizes=(2, 3, 4, 6)),
    "cribbage": KnownGame(teams=2),
    "crossword": KnownGame(refusal="it does not list its actions"),
    "dark_chess": KnownGame(sides=("Black", "White")),
    "dark_hex": _RETRIES,
    "dark_hex_ir": _RETRIES,
    "euchre": KnownGame(teams=2),
    "go": KnownGame(
        goal="Surround more of the board than the other side. Every stone left on it counts.",
        sides=("Black", "White"),
        forbids_repeats=True,
        engine_protocol="gtp",
        clock=(200, 60_000),
    ),
    "hex": KnownGame(
        goal="Join your two edges of the board with a chain of stones.",
        sides=("x, from top to bottom", "o, from left to right"),
    ),
    "kriegspiel": KnownGame(tells_memory=True),
    "lewis_signaling": KnownGame(teams=1),
    "maedn": KnownGame(ranked_by="wins"),
    "othello": KnownGame(
        goal="Turn discs over by enclosing them, and end with the most.", sides=("Black", "White")
    ),
    "pathfinding": KnownGame(table_sizes=(1,)),
    "phantom_go": _RETRIES,
    "phantom_ttt": _RETRIES,
    "phantom_ttt_ir": _RETRIES,
    "repeated_leduc_poker": KnownGame(refusal="it shows a seat the cards that others have folded"),
    "skat": KnownGame(ranked_by="score"),
    "snake": KnownGame(table_sizes=(2, 4)),
    "spades": KnownGame(teams=2),
    "tic_tac_toe": KnownGame("Tic-tac-toe", "Make a line of three.", ("x", "o")),
    "tiny_bridge_4p": KnownGame(teams=2, tells_memory=True),
    "tiny_hanabi": KnownGame(table_sizes=(2,)),
    "trade_comm": KnownGame(teams=1),
    "universal_poker": KnownGame(table_sizes=(2,), tells_memory=True),
}


def traits_of(name: str) -> KnownGame:
    return _TRAITS.get(name, KnownGame())
