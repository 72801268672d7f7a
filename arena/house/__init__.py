"""The house bots. Each is a folder here, and runs in the sandbox like anybody's upload."""

from pathlib import Path

PREFIX = "house:"

# Weakest first.
HOUSE_BOTS = {
    "random": "Takes any legal action.",
    "greedy": "Builds its largest domain and never uses an effect.",
    "tactician": "Races for hegemony, blocks, and plays for majorities, by rules of thumb.",
    "master": "Searches its turn over sampled deals, with a judge learned by self-play.",
}

# Ratings are measured from this bot, so its play must never change. Greedy would not do: it loses
# nearly every game to a bot that uses effects, and such games say little of the gap.
ANCHOR = "tactician"


def house_folder(name: str) -> Path:
    return Path(__file__).parent / name
