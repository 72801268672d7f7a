from hegemon_kit import IllegalAction, SimultaneousGame


class Builders(SimultaneousGame):
    """Too many actions to list. Each round, bricks are shared among three towers."""

    name, table_sizes = "builders", (2, 3)
    perfect_information = True

    def start(self):
        self.round, self.scores = 0, [0] * self.players

    def view(self, seat):
        return {"round": self.round, "scores": self.scores}

    def check(self, seat, action):
        bricks = action.get("bricks") if isinstance(action, dict) else None
        if not isinstance(bricks, list) or [type(count) for count in bricks] != [int] * 3:
            raise IllegalAction('send {"bricks": [a, b, c]}')
        if min(bricks) < 0 or sum(bricks) > 1000:
            raise IllegalAction("there are 1000 bricks")

    def example(self, seat, random):
        return {"bricks": [random.randrange(334) for _ in range(3)]}

    def resolve(self, actions):
        for tower in range(3):
            heights = [actions[seat]["bricks"][tower] for seat in range(self.players)]
            self.scores[heights.index(max(heights))] += 1
        self.round += 1
        if self.round == 3:
            self.finish(self.scores)
