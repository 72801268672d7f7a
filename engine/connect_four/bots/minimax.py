"""house:minimax searches with alpha-beta pruning.

A set of cells is one number. Each column has seven bits, from the bottom up. The seventh stays
empty, so that no line runs on into the next column.
"""

from hegemon_kit import Decision, run

DEPTH, WIN = 6, 1000
COLUMNS = {x: 0b111111 << 7 * x for x in (3, 2, 4, 1, 5, 0, 6)}  # the likely best first
BOARD = sum(COLUMNS.values())
BOTTOM = sum(1 << 7 * x for x in COLUMNS)


def winning_cells(discs: int, filled: int) -> int:
    cells = discs << 1 & discs << 2 & discs << 3
    for step in (6, 7, 8):
        before, after = discs << step, discs >> step
        cells |= before & discs << 2 * step & (discs << 3 * step | after)
        cells |= after & discs >> 2 * step & (discs >> 3 * step | before)
    return cells & BOARD & ~filled


def value(mine: int, theirs: int, depth: int, low: int, high: int) -> int:
    """For the side to move. A sooner win is worth more."""
    filled = mine | theirs
    playable = (filled + BOTTOM) & BOARD
    chances, dangers = winning_cells(mine, filled), winning_cells(theirs, filled)
    if chances & playable:
        return WIN + depth
    if not playable:
        return 0
    if not depth:
        middle = (mine & COLUMNS[3]).bit_count() - (theirs & COLUMNS[3]).bit_count()
        return 3 * (chances.bit_count() - dangers.bit_count()) + middle
    moves = dangers & playable or playable
    for column in COLUMNS.values():
        if low < high and (cell := moves & column):
            low = max(low, -value(theirs, mine | cell, depth - 1, -high, -low))
    return low


def discs_of(decision: Decision) -> tuple[int, int]:
    """The mover's, and the other side's."""
    discs = {"0": 0, "1": 0, ".": 0}
    for height, row in enumerate(reversed(decision.view["board"])):
        for x, disc in enumerate(row):
            discs[disc] |= 1 << 7 * x + height
    return discs[str(decision.seat)], discs[str(1 - decision.seat)]


def choose(decision: Decision) -> int:
    mine, theirs = discs_of(decision)
    best, choices = -2 * WIN, list[int]()
    for x, column in COLUMNS.items():
        if cell := ((mine | theirs) + BOTTOM) & column:
            if cell & winning_cells(mine, mine | theirs):
                return x
            worth = -value(theirs, mine | cell, DEPTH - 1, -2 * WIN, 1 - best)
            if worth > best:
                best, choices = worth, []
            if worth == best:
                choices.append(x)
    return decision.random.choice(choices)


if __name__ == "__main__":
    run(choose)
