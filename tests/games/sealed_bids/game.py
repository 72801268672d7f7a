from hegemon_kit import SimultaneousGame


class SealedBids(SimultaneousGame):
    """Secrets, and rounds. The highest bid wins the lot, and pays."""

    name, table_sizes, defaults = "sealed_bids", range(2, 9), {"lots": 4}

    def start(self):
        self.lots = [self.random.randint(1, 9) for _ in range(self.options["lots"])]
        self.scores = [0] * self.players

    def view(self, seat):
        return {"lot": self.lots[0] if self.lots else None, "score": self.scores[seat]}

    def actions(self, seat):
        return [{"bid": bid, "by": seat} for bid in range(6)]

    def resolve(self, actions):
        lot, highest = self.lots.pop(0), max(action["bid"] for action in actions.values())
        for seat, action in actions.items():
            self.scores[seat] += (lot - highest) * (action["bid"] == highest)
        if not self.lots:
            self.finish(self.scores)
