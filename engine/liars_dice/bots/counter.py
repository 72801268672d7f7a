"""house:counter is the anchor of the ratings, so its play must never change."""

from typing import Any

from hegemon_kit import Decision, run


def choose(decision: Decision) -> Any:
    dice, bids = decision.view["dice"], decision.view["bids"]
    unseen = sum(decision.view["dice_counts"]) - len(dice)

    def spare(bid: dict[str, int]) -> float:
        """How many more dice it expects than the bid needs."""
        return sum(die in (bid["face"], 1) for die in dice) + unseen / 3 - bid["count"]

    raises = [action for action in decision.legal if action != "call"]
    if bids and (not raises or spare(bids[-1]) < 0):
        return "call"
    return max(raises, key=spare)


if __name__ == "__main__":
    run(choose)
