from hegemon_kit import TurnGame


class Harvest(TurnGame):
    """Solo. Pick the larger of two crops. One year's crops are far larger than another's."""

    name, table_sizes, defaults = "harvest", (1,), {"picks": 6}
    worst_score = 0

    def start(self):
        year = self.random.choice([1, 5, 25])
        pairs = range(self.options["picks"])
        self.crops = [[year * self.random.randint(1, 9) for _ in "ab"] for _ in pairs]
        self.scores = [0]

    def view(self, seat):
        return {"crops": self.crops[0] if self.crops else [], "scores": self.scores}

    def actions(self, seat):
        return [0, 1]

    def play(self, seat, action):
        self.scores[0] += self.crops.pop(0)[action]
        if not self.crops:
            self.finish(self.scores)
