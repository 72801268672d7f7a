from hegemon_kit import SimultaneousGame


class Tug(SimultaneousGame):
    """Two against two. Each seat pulls with a strength, and has some luck."""

    name, table_sizes = "tug", (4,)

    @classmethod
    def seats_by_side(cls, players, options):
        return [(0, 2), (1, 3)]

    def start(self):
        self.scores, self.rounds = [0] * self.players, 3

    def view(self, seat):
        return {"scores": self.scores}

    def actions(self, seat):
        return range(10)

    def resolve(self, actions):
        for seat, strength in actions.items():
            self.scores[seat] += strength + self.random.randint(0, 12)
        self.rounds -= 1
        if not self.rounds:
            self.finish(self.scores)
