"""Liar's dice: secrets, chance in every round, and seats that drop out."""

from typing import Any

from hegemon_kit import Picture, TurnGame

CALL, WILD = "call", 1
FACES = {2: "twos", 3: "threes", 4: "fours", 5: "fives", 6: "sixes"}


class LiarsDice(TurnGame):
    name, title, table_sizes = "liars_dice", "Liar's dice", (2, 3, 4, 5, 6)
    defaults = {"dice": 5}
    public_actions = True
    house_bots = {
        "counter": "Bids and calls by the number of dice that it expects, and never bluffs.",
        "reader": "Works out the odds, and reads the others' dice from their bids.",
    }
    anchor = "counter"

    def start(self) -> None:
        if not 1 <= self.options["dice"] <= 10:
            raise ValueError("the option dice must be from 1 to 10")
        self.scores = [self.options["dice"]] * self.players  # the dice left, or 0 and less once out
        self.last_call: dict[str, Any] | None = None
        self.roll()

    def roll(self) -> None:
        self.dice = [sorted(self.random.randint(1, 6) for _ in range(n)) for n in self.scores]
        self.bids: list[dict[str, int]] = []

    def view(self, seat: int) -> dict[str, Any]:
        return {
            "dice": self.dice[seat],
            "dice_counts": [len(cup) for cup in self.dice],
            "bids": self.bids,
            "last_call": self.last_call,
        }

    def actions(self, seat: int) -> list[Any]:
        last = (self.bids[-1]["count"], self.bids[-1]["face"]) if self.bids else (0, 0)
        counts = range(1, sum(map(len, self.dice)) + 1)
        bids = [{"count": n, "face": face} for n in counts for face in FACES if (n, face) > last]
        return [CALL, *bids] if self.bids else bids

    def play(self, seat: int, action: Any) -> int:
        if action != CALL:
            self.bids.append({"seat": seat, **action})
            return self.first_in_play(seat + 1)

        bid = self.bids[-1]
        found = sum(die in (bid["face"], WILD) for cup in self.dice for die in cup)
        loser = seat if found >= bid["count"] else bid["seat"]
        self.last_call = {"bid": bid, "dice": self.dice, "found": found, "loser": loser}
        self.scores[loser] -= 1
        in_play = sum(score > 0 for score in self.scores)
        if not self.scores[loser]:
            self.scores[loser] = 1 - in_play  # so that the later a seat goes out, the better
        self.roll()
        if in_play == 1:
            self.finish(self.scores)
        return self.first_in_play(loser)

    def first_in_play(self, seat: int) -> int:
        seat %= self.players
        return seat if self.dice[seat] else self.first_in_play(seat + 1)

    @staticmethod
    def action_in_words(action: Any) -> str:
        if action == CALL:
            return "calls the bid a lie"
        return f"bids {in_words(action)}"

    def picture(self, seat: int | None) -> Picture:
        """This round is on the left, and the dice that the last call showed are on the right."""
        cup, faint = max(self.options["dice"], 4), "#a9c7b8"
        right = cup + 3.4
        picture = Picture(right + cup * 0.7 + 1.2, self.players + 1.9, "#17402f")
        picture.square(right, 0, "#102e22", cup + 2, self.players + 2)
        picture.label(0.2, 0, f"{sum(map(len, self.dice))} dice in play", faint, 0.3, "start")
        for owner, dice in enumerate(self.dice):
            for x, die in enumerate(dice):
                picture.die(x + 0.2, owner + 1, die if seat in (None, owner) else None, owner)
            if not dice:
                picture.label(0.2, owner + 1, "out", faint, 0.3, "start")
        for owner, bid in {bid["seat"]: bid for bid in self.bids}.items():
            color = "white" if bid is self.bids[-1] else "#6f9483"
            picture.label(
                cup + 0.9, owner + 1, f"{bid['count']} \N{MULTIPLICATION SIGN}", color, 0.45, "end"
            )
            picture.die(cup + 1.7, owner + 1, bid["face"], owner, 0.6)
        if call := self.last_call:
            summary = f"Last call: {in_words(call['bid'])}"
            picture.label(right + 0.2, 0, summary, faint, 0.3, "start")
            for owner, dice in enumerate(call["dice"]):
                for x, die in enumerate(dice):
                    shade = owner if die in (call["bid"]["face"], WILD) else "#3a5549"
                    picture.die(right + 0.1 + x * 0.7, owner + 1, die, shade, 0.58)
            picture.label(right + cup * 0.7 + 0.15, call["loser"] + 1, "-1", "#ffb3a7")
            picture.label(
                right + 0.2, self.players + 0.9, f"Found: {call['found']}", faint, 0.3, "start"
            )
        return picture


def in_words(bid: dict[str, int]) -> str:
    faces = FACES[bid["face"]]
    return f"{bid['count']} {faces}" if bid["count"] > 1 else f"a {bid['face']}"
