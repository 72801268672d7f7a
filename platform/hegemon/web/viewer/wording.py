"""Names and sentences for someone who came to play, and may never have written a bot."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from arena import house
from arena.models import catalog
from arena.verbs import with_plain_verbs
from hegemon_kit.rules import FORFEIT, Json

YOU = "\ue000"
"""The person's name for a narrator, which speaks in the third person. No tidy name holds it."""

_PLAIN_NAMES = {"mcts": "Explorer", "minimax": "Planner"}
_SENTENCE_START = r"(?:^|(?<=[.!?]\s)|(?<=\n))"
_SUBJECT = re.compile(
    rf"(?:{_SENTENCE_START}|(?<=[:;,] )|(?<=but )|(?<=so )){YOU} ([^.:;\n{YOU}]*)"
)


class Verdict(NamedTuple):
    kind: str
    """One of "won", "lost" and "neither"."""
    sentence: str
    label: str


def verdict(result: Json, seat: int) -> Verdict:
    sides = result.get("sides") or [[one] for one in range(len(result["ranks"]))]
    if len(sides) == 1:
        if result["reason"] == FORFEIT:
            return Verdict("neither", "The game was not finished.", "Not finished")
        score = sum(result["scores"]) / len(result["scores"])
        return Verdict("neither", f"You score {score:g}.", f"Scored {score:g}")
    ranks, rank = [result["ranks"][seats[0]] for seats in sides], result["ranks"][seat]
    if rank == 1 and ranks.count(1) == 1:
        return Verdict("won", "You win!", "Won")
    if rank == 1:
        return Verdict("neither", "It is a draw.", "Draw")
    if len(ranks) == 2:
        return Verdict("lost", "You lose.", "Lost")
    return Verdict("lost", f"You take place {rank} of {len(ranks)}.", f"Place {rank}")


def plain_name(name: str) -> str:
    """As in "Greedy", for house:greedy."""
    if (own := name.removeprefix(house.PREFIX)) == name:
        return name.removeprefix(catalog.PREFIX)
    return _PLAIN_NAMES.get(own) or own[:1].upper() + re.sub("[_-]", " ", own[1:])


def plain_names(names: Sequence[str]) -> list[str]:
    """By seat. A bot that has several is "Greedy A" and "Greedy B"."""
    plain, seen, told_apart = list(map(plain_name, names)), Counter[str](), []
    for name in plain:
        told_apart.append(f"{name} {chr(ord('A') + seen[name])}" if plain.count(name) > 1 else name)
        seen[name] += 1
    return told_apart


def in_second_person(told: Any) -> Any:
    """Each text in it that names `YOU`: "You draw a card", and not "You draws a card"."""
    if isinstance(told, dict):
        return {key: in_second_person(value) for key, value in told.items()}
    if isinstance(told, list):
        return list(map(in_second_person, told))
    if not isinstance(told, str) or YOU not in told:
        return told
    told = _SUBJECT.sub(lambda found: f"{YOU} {with_plain_verbs(found[1])}", told)
    told = re.sub(_SENTENCE_START + YOU, "You", told.replace(f"{YOU}'s", f"{YOU}r"))
    return told.replace(YOU, "you")


def as_command(deed: str) -> str:
    """For a button: "Call the bid", from "calls the bid"."""
    words = with_plain_verbs(deed)
    return words[:1].upper() + words[1:]
