"""Connect four: turns, no chance and no secrets."""

from typing import Any

from hegemon_kit import Picture, TurnGame

COLUMNS, ROWS, EMPTY = 7, 6, "."
LETTERS = "ABCDEFG"
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


class ConnectFour(TurnGame):
    name, table_sizes = "connect_four", (2,)
    perfect_information = True
    house_bots = {
        "blocker": "Takes a win, blocks a loss, and otherwise likes the middle.",
        "minimax": "Looks six moves ahead, and counts the places where each side could win.",
    }
    anchor = "blocker"

    def start(self) -> None:
        self.board = [EMPTY * COLUMNS] * ROWS  # top row first; a disc is its seat's number
        self.marked: list[tuple[int, int]] = []  # the last disc, or the winning line

    def view(self, seat: int) -> dict[str, Any]:
        return {"board": self.board}

    def actions(self, seat: int) -> list[int]:
        return [x for x in range(COLUMNS) if self.board[0][x] == EMPTY]

    def play(self, seat: int, x: int) -> None:
        y = max(y for y in range(ROWS) if self.board[y][x] == EMPTY)
        self.board[y] = f"{self.board[y][:x]}{seat}{self.board[y][x + 1 :]}"
        self.marked = [(x, y)]
        for dx, dy in DIRECTIONS:
            line = [*self.run(x, y, dx, dy), *self.run(x, y, -dx, -dy)[1:]]
            if len(line) >= 4:
                self.marked += line
                self.finish([other == seat for other in (0, 1)], "four_in_a_row")
        if EMPTY not in self.board[0]:
            self.finish([0.5, 0.5], "full_board")

    def run(self, x: int, y: int, dx: int, dy: int) -> list[tuple[int, int]]:
        """The cells from (x, y) on, for as long as they hold the same disc."""
        cells, disc = [], self.board[y][x]
        while 0 <= x < COLUMNS and 0 <= y < ROWS and self.board[y][x] == disc:
            cells.append((x, y))
            x, y = x + dx, y + dy
        return cells

    @staticmethod
    def action_in_words(x: int) -> str:
        return f"drops a disc in column {LETTERS[x]}"

    def picture(self, seat: int | None) -> Picture:
        picture = Picture(COLUMNS, ROWS + 0.6, "#26324a")
        for x in range(COLUMNS):
            picture.mark(x, (x, 0, 1, ROWS))
            picture.label(x, ROWS - 0.2, LETTERS[x], "#aab6cf", 0.3)
            for y, row in enumerate(self.board):
                picture.piece(x, y, "#f4efe4" if row[x] == EMPTY else int(row[x]))
        for x, y in self.marked:
            picture.piece(x, y, "white", size=0.2)
        return picture
