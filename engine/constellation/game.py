"""Constellation: a puzzle for one. The deal is all its chance, and nothing is hidden."""

from itertools import pairwise
from math import ceil, dist, gcd
from typing import Any

from hegemon_kit import Picture, TurnGame

from .sky import COLORS, HEIGHT, WIDTH, Star, cross, draw

REACH, LONGEST_RUN = 4, 5


class Constellation(TurnGame):
    name, table_sizes = "constellation", (1,)
    tagline = "Join the stars with one line, before the ink runs out."
    ranked_by, worst_score = "relative", 0  # a rich sky must count no more than a poor one
    perfect_information = True
    house_bots = {
        "greedy": "Takes the star that gives most points for its ink.",
        "scout": "Looks three stars ahead.",
        "astronomer": "Plans the whole line with a beam search.",
    }
    anchor = "greedy"

    def start(self) -> None:
        random, colors = self.random, list(COLORS)[: self.random.randint(2, 4)]
        cells = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
        self.stars = [
            Star(x, y, random.choice(colors), random.choice((1, 1, 1, 2, 2, 3)))
            for x, y in sorted(random.sample(cells, random.randint(22, 44)))
        ]
        self.ink = random.randint(25, 60)
        self.line: list[int] = []
        self.scores = [0]
        self.links = [self.links_from(star) for star in self.stars]

    def links_from(self, a: Star) -> dict[int, int]:
        """The stars in reach, each with its cost. A star hides those straight behind it."""
        nearest: dict[tuple[int, int], tuple[int, int]] = {}  # by direction
        for length, index in sorted((dist(a[:2], b[:2]), i) for i, b in enumerate(self.stars)):
            if 0 < length <= REACH:
                dx, dy = self.stars[index].x - a.x, self.stars[index].y - a.y
                nearest.setdefault((dx // gcd(dx, dy), dy // gcd(dx, dy)), (index, ceil(length)))
        return dict(sorted(nearest.values()))

    def steps(self, line: list[int], ink: int) -> dict[int, int]:
        """The stars that may follow this line, each with its cost."""
        if not line:
            return dict.fromkeys(range(len(self.stars)), 0)
        *drawn, end = (self.stars[index] for index in line)
        return {
            index: cost
            for index, cost in self.links[line[-1]].items()
            if cost <= ink and index not in line
            if not any(cross(end, self.stars[index], a, b) for a, b in pairwise(drawn))
        }

    def points(self, line: list[int]) -> int:
        """For this line's last star: its size, times its place in a run of one colour."""
        last, run = self.stars[line[-1]], 1
        while run < min(len(line), LONGEST_RUN) and self.stars[line[-run - 1]].color == last.color:
            run += 1
        return last.size * run

    def view(self, seat: int) -> dict[str, Any]:
        stars = [star._asdict() for star in self.stars]
        return {"stars": stars, "line": self.line, "ink": self.ink, "scores": self.scores}

    def actions(self, seat: int) -> list[int]:
        return list(self.steps(self.line, self.ink))

    def play(self, seat: int, star: int) -> None:
        self.ink -= self.links[self.line[-1]][star] if self.line else 0
        self.line = [*self.line, star]
        self.scores = [self.scores[0] + self.points(self.line)]
        if not self.actions(seat):
            self.finish(self.scores, "no_star_in_reach")

    @staticmethod
    def action_in_words(star: int) -> str:
        return f"joins star {star}"

    def picture(self, seat: int | None) -> Picture:
        picture = draw(self.stars, self.line, self.ink, self.scores[0])
        for index in self.steps(self.line, self.ink):
            x, y = self.stars[index][:2]
            # A page lights a place with a label from the edge. Otherwise a dot would hide the star.
            picture.mark(index, (x, y)).label(x + 0.3, y + 0.34, index, "#8f9bd0", 0.2)
        return picture
