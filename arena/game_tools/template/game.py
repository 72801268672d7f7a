"""Players take coins from the ends of a row. Change this into your own game."""

from typing import Any

from hegemon_kit import Picture, TurnGame


class CoinRow(TurnGame):
    name = "my_game"
    table_sizes = (2, 3, 4)
    defaults = {"coins": 12}  # the options, as in --option coins=24
    perfect_information = True  # delete this line if your game has any secret
    house_bots = {"greedy": "Takes the larger coin."}  # the bots in bots/, weakest first

    def start(self) -> None:
        """Set the game up. Take all chance from self.random."""
        self.coins = [self.random.randint(1, 9) for _ in range(self.options["coins"])]
        self.scores = [0] * self.players

    def view(self, seat: int) -> dict[str, Any]:
        """What this seat may see. Its bot gets this as JSON."""
        return {"coins": self.coins, "scores": self.scores}

    def actions(self, seat: int) -> list[str]:
        """What this seat may do now. An action is any JSON value."""
        return ["left", "right"]

    def play(self, seat: int, action: str) -> None:
        """Make a legal move. The next seat then moves, unless you return another."""
        self.scores[seat] += self.coins.pop(0 if action == "left" else -1)
        if not self.coins:
            self.finish(self.scores)

    @staticmethod
    def action_in_words(action: str) -> str:
        return f"takes the coin on the {action}"

    def picture(self, seat: int | None) -> Picture:
        """The position for the viewer. With no seat, show everything."""
        picture = Picture(max(self.options["coins"], self.players), 2.4)
        for x, coin in enumerate(self.coins):
            picture.piece(x, 0.2, "#8a6d1f", coin)
        for owner, score in enumerate(self.scores):
            picture.card(owner, 1.3, score, color=owner)
        # Where a person touches the picture to choose each action
        return picture.mark("left", (0, 0.2)).mark("right", (len(self.coins) - 1, 0.2))
