"""house:blocker is the anchor of the ratings, so its play must never change."""

from hegemon_kit import Decision, run

LIKING = (1, 2, 3, 4, 3, 2, 1)


def wins(board: list[str], x: int, y: int, seat: int) -> bool:
    """Whether a disc in this cell would make four in a row."""
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        cells = [(x + step * dx, y + step * dy) for step in range(-3, 4)]
        line = [board[row][at] if 0 <= at < 7 and 0 <= row < 6 else "." for at, row in cells]
        line[3] = str(seat)
        if str(seat) * 4 in "".join(line):
            return True
    return False


def choose(decision: Decision) -> int:
    board, seat = decision.view["board"], decision.seat

    def worth(x: int) -> tuple[bool, bool, float]:
        y = max(y for y in range(6) if board[y][x] == ".")
        liking = LIKING[x] * decision.random.random()
        return wins(board, x, y, seat), wins(board, x, y, 1 - seat), liking

    columns: list[int] = decision.legal
    return max(columns, key=worth)


if __name__ == "__main__":
    run(choose)
