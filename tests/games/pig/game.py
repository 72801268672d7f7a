from hegemon_kit import TurnGame


class Pig(TurnGame):
    """Chance at every move, several moves a turn, and tuples for actions."""

    name, table_sizes = "pig", range(2, 9)
    perfect_information = True

    def start(self):
        self.scores = [self.random.randint(0, 3) for _ in range(self.players)]
        self.at_risk = 0
        self.history = "a name that the platform has too"

    def view(self, seat):
        return {"scores": self.scores, "at_risk": self.at_risk}

    def actions(self, seat):
        return [("roll", 1), ("hold", 0)]

    def play(self, seat, action):
        if action == ("roll", 1) and (die := self.random.randint(1, 6)) > 1:
            self.at_risk += die
            return seat
        self.scores[seat] += 1 + self.at_risk * (action[0] == "hold")
        self.at_risk = 0
        if self.scores[seat] >= 20:
            self.finish(self.scores)
        return None
