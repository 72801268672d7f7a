from hegemon_kit import TurnGame


class Relay(TurnGame):
    """Cooperative. Each runner chooses an effort, and the team's time should be low."""

    name, table_sizes = "relay", (2, 3)
    perfect_information, lower_is_better = True, True

    @classmethod
    def seats_by_side(cls, players, options):
        return [range(players)]

    def start(self):
        self.legs = [self.random.randint(10, 60) for _ in range(2 * self.players)]
        self.time = 0

    def view(self, seat):
        return {"legs": self.legs, "scores": [self.time] * self.players}

    def actions(self, seat):
        return range(10)

    def play(self, seat, action):
        self.time += self.legs.pop(0) - action
        if not self.legs:
            self.finish([self.time] * self.players)
