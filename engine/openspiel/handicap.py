"""Handicap stones on the smaller boards of Go. OpenSpiel places them only on 19 by 19."""

from hegemon_kit.rules import InvalidSetup, Json


def handicap_moves(options: Json) -> list[int]:
    """Black's stones on the points that GTP gives, with White's passes between them."""
    size, stones = options["board_size"], options["handicap"]
    if size == 19 or stones < 2:
        return []
    most = 0 if size < 7 else 4 if size == 7 or size % 2 == 0 else 9
    if stones > most:
        raise InvalidSetup(f"a board of {size} by {size} takes a handicap of at most {most}")
    low, middle = 3 if size >= 13 else 2, size // 2
    high = size - 1 - low
    around = [(low, low), (high, high), (low, high), (high, low)]
    around += [(low, middle), (high, middle), (middle, low), (middle, high)]
    has_centre = stones > 4 and stones % 2
    points = around[: stones - has_centre] + [(middle, middle)] * has_centre
    return [move for x, y in points for move in (y * size + x, size * size)][:-1]
