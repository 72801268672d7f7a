"""Liar's dice: secrets, chance in every round, and seats that drop out."""

from collections.abc import Sequence
from typing import Any

from hegemon_kit import Narrator, Picture, TurnGame

CALL, WILD = "call", 1
FACES = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}


class DiceNarrator(Narrator):
    goal = (
        "Bid on what all the dice show, or call the last bid a lie. Ones count as every face.\n\n"
        '"4 fives" claims that at least four dice on the table show a five or a one.\n\n'
        "A bid must have a larger count than the last, or the same count and a larger face.\n\n"
        "After a call, whoever was wrong loses a die. The last player with dice wins."
    )

    def question(self, view: dict[str, Any]) -> str:
        return "Call, or bid higher." if view["bids"] else "Make the first bid."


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
        truth = "true" if loser == seat else "a lie"
        self.announce(f"The table has {in_words(bid | {'count': found})}, so the bid was {truth}.")
        self.announce(f"[seat {loser}] loses {'a' if self.scores[loser] else 'the last'} die.")
        if not self.scores[loser]:
            self.scores[loser] = 1 - in_play  # so that the later a seat goes out, the better
        self.roll()
        if in_play == 1:
            self.finish(self.scores)
        return self.first_in_play(loser)

    def first_in_play(self, seat: int) -> int:
        seat %= self.players
        return seat if self.dice[seat] else self.first_in_play(seat + 1)

    @classmethod
    def narrator(cls, names: Sequence[str]) -> Narrator:
        return DiceNarrator(names, cls.action_in_words)

    @staticmethod
    def action_in_words(action: Any) -> str:
        if action == CALL:
            return "calls the bid a lie"
        return f"bids {in_words(action)}"

    def picture(self, seat: int | None) -> Picture:
        """This round is at the top, and the dice that the last call showed are below it."""
        cup, faint = max(self.options["dice"], 5), "#c4dbcf"
        below = self.players + 1.2
        height = below + 1.1 + 0.7 * self.players
        width = max(cup + 3.2, 0.9 * height)
        size = max(width, height) / 22  # of the text, so that a phone can show it
        picture = Picture(width, height, "#17402f").square(0, below, "#102e22", width, height)
        picture.label(0.2, 0, f"{sum(map(len, self.dice))} dice in play", faint, size, "start")
        for owner, dice in enumerate(self.dice):
            for x, die in enumerate(dice):
                picture.die(x + 0.2, owner + 1, die if seat in (None, owner) else None, owner)
            if not dice:
                picture.label(0.2, owner + 1, "out", faint, size, "start")
        for owner, bid in {bid["seat"]: bid for bid in self.bids}.items():
            color = "white" if bid is self.bids[-1] else "#8fb09f"
            count = f"{bid['count']} \N{MULTIPLICATION SIGN}"
            picture.label(cup + 1.1, owner + 1, count, color, 1.2 * size, "end")
            picture.die(cup + 2, owner + 1, bid["face"], owner, 0.7)
        if not (call := self.last_call):
            return picture.label(
                0.2, below, "A call shows all the dice here.", faint, size, "start"
            )
        summary = f"Last call: {in_words(call['bid'])}. Found: {call['found']}."
        picture.label(0.2, below, summary, faint, size, "start")
        for owner, dice in enumerate(call["dice"]):
            y = below + 0.8 + 0.7 * owner
            for x, die in enumerate(dice):
                shade = owner if die in (call["bid"]["face"], WILD) else "#3a5549"
                picture.die(0.1 + x * 0.7, y, die, shade, 0.6)
            if owner == call["loser"]:
                picture.label(width - 1.2, y, "lost a die", "#ffb3a7", size, "end")
        return picture


def in_words(bid: dict[str, int]) -> str:
    count, face = bid["count"], FACES[bid["face"]]
    return f"1 {face}" if count == 1 else f"{count or 'no'} {face}{'es' if face == 'six' else 's'}"
