from hegemon_kit import TurnGame


class Heap(TurnGame):
    """No chance and no secrets. Whoever takes the last stone wins."""

    name, table_sizes, defaults = "heap", (2, 3), {"stones": 21}
    perfect_information = True

    def start(self):
        self.stones = self.options["stones"]

    def view(self, seat):
        return {"stones": self.stones}

    def actions(self, seat):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def play(self, seat, action):
        self.stones -= action
        if not self.stones:
            self.finish([other == seat for other in range(self.players)])
