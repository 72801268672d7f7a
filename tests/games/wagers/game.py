from hegemon_kit import TurnGame


class Wagers(TurnGame):
    """Rivals, ranked by chips. Each in turn sees its odds, and stakes up to 9 against the next."""

    name, table_sizes = "wagers", (2, 3)
    perfect_information, ranked_by = True, "score"

    def start(self):
        self.odds = [self.random.randint(1, 9) for _ in range(2 * self.players)]
        self.scores = [0] * self.players

    def view(self, seat):
        return {"odds": self.odds, "scores": self.scores}

    def actions(self, seat):
        return range(10)

    def play(self, seat, action):
        won = action if self.random.randrange(10) < self.odds.pop(0) else -action
        self.scores[seat] += won
        self.scores[(seat + 1) % self.players] -= won
        if not self.odds:
            self.finish(self.scores)
