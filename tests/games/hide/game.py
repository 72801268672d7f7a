from hegemon_kit import SimultaneousGame


class Hide(SimultaneousGame):
    """One hides in a room, and three each search one. A late seat takes room 0."""

    name, table_sizes = "hide", (4,)

    @classmethod
    def seats_by_side(cls, players, options):
        return [(0,), (1, 2, 3)]

    def start(self):
        self.scores, self.rounds = [0] * self.players, 5

    def view(self, seat):
        return {"hides": seat == 0, "scores": self.scores}

    def actions(self, seat):
        return range(6)

    def default_action(self, seat):
        return 0

    def resolve(self, actions):
        hidden, *searched = actions.values()
        for seat in (1, 2, 3) if hidden in searched else (0,):
            self.scores[seat] += 1
        self.rounds -= 1
        if not self.rounds:
            self.finish(self.scores)
