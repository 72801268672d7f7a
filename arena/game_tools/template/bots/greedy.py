"""house:greedy. Each file or folder in bots/ is a house bot, in any language."""

from hegemon_kit import Decision, run


def choose(decision: Decision) -> str:
    coins = decision.view["coins"]
    return "left" if coins[0] >= coins[-1] else "right"


if __name__ == "__main__":
    run(choose)
