"""A game of the site's own, which uses each part of a game's folder."""

import json
from pathlib import Path

from hegemon_kit import Picture, TurnGame

PRIZES = json.loads((Path(__file__).parent / "data" / "prizes.json").read_text())


class Trail(TurnGame):
    name, table_sizes = "trail", (2,)
    perfect_information = True
    house_bots = {"greedy": "Steps to the largest prize."}

    def start(self):
        self.ahead = self.random.sample(PRIZES, len(PRIZES))
        self.scores = [0] * self.players

    def view(self, seat):
        return {"ahead": self.ahead, "scores": self.scores}

    def actions(self, seat):
        return range(1, min(3, len(self.ahead)) + 1)

    def play(self, seat, action):
        self.scores[seat] += self.ahead[action - 1]
        self.ahead = self.ahead[action:]
        if not self.ahead:
            self.finish(self.scores)

    def picture(self, seat):
        picture = Picture(len(PRIZES), 1)
        for x, prize in enumerate(self.ahead):
            picture.card(x, 0, prize).mark(x + 1, (x, 0))
        return picture

    @classmethod
    def narrator(cls, names):
        from .words import TrailNarrator

        return TrailNarrator(names)

    @classmethod
    def encoding(cls):
        from . import features

        return features
