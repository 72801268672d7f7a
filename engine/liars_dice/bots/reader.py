"""house:reader takes the action that is least likely to cost it a die."""

from typing import Any

from hegemon_kit import Decision, run

MATCH = 1 / 3  # the chance that an unknown die is a given face, or wild
OWN_FACE, OTHER_FACE = 0.52, 0.27  # the same, for the dice of a seat that has bid
CALLED = 0.7  # how often a bid that is false will be called


def chances_of_at_least(decision: Decision, face: int) -> list[float]:
    """By count, from 0 to all the dice on the table."""
    view, exactly = decision.view, [1.0]
    for seat, count in enumerate(view["dice_counts"]):
        named = [bid["face"] for bid in view["bids"] if bid["seat"] == seat]
        guess = MATCH if not named else OWN_FACE if face in named else OTHER_FACE
        own = [float(die in (face, 1)) for die in view["dice"]]
        for chance in own if seat == decision.seat else [guess] * count:
            pairs = zip([*exactly, 0], [0, *exactly], strict=True)
            exactly = [same * (1 - chance) + fewer * chance for same, fewer in pairs]
    return [sum(exactly[count:]) for count in range(len(exactly))]


def choose(decision: Decision) -> Any:
    true = {face: chances_of_at_least(decision, face) for face in range(2, 7)}

    def risk(action: Any) -> float:
        if action == "call":
            bid = decision.view["bids"][-1]
            return float(true[bid["face"]][bid["count"]])
        # A high bid is less likely to come back, and a little noise hides its own dice.
        pressure: float = 0.3 * action["count"] / sum(decision.view["dice_counts"])
        false: float = 1 - true[action["face"]][action["count"]]
        return 0.25 + CALLED * false - pressure + 0.05 * decision.random.random()

    return min(decision.legal, key=risk)


if __name__ == "__main__":
    run(choose)
