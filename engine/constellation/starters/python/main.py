"""A Constellation bot. Edit `choose` to improve it."""

from hegemon_kit import Decision, run


def choose(decision: Decision) -> int:
    """Return one of `decision.legal`. What you print goes to your log."""
    stars = decision.view["stars"]
    legal: list[int] = decision.legal

    # Start here: this bot ignores colour and ink. Prefer a near star of the last one's colour.
    return max(legal, key=lambda star: stars[star]["size"])


if __name__ == "__main__":
    run(choose)
