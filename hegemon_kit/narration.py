"""A game told in words, for people."""

from collections.abc import Callable, Sequence
from typing import Any

from .rules import FORFEIT, Json
from .traits import Traits
from .values import as_json, as_text

CAUSES = {
    "timeout": "it did not answer in time",
    "crash": "it stopped running",
    "memory": "it used too much memory",
    "illegal": "it chose an illegal action",
    "protocol": "it broke the protocol",
    "resigned": "the player gave up",
}


def chooses(action: Any) -> str:
    return f"chooses {as_text(action)}"


class Narrator:
    """Tells one game from protocol messages alone, so it can tell no more than a seat was told.

    Give `event` every event, in order. These plain words fit any game; a game with better ones
    returns a subclass from `Game.narrator`. Names go into the text as they are, not escaped.
    """

    goal = ""
    """A few lines for a person who has never played."""

    def __init__(self, names: Sequence[str], in_words: Callable[[Any], str] = chooses) -> None:
        self._in_words = in_words
        self.names = [
            f"{name} (seat {seat})" if names.count(name) > 1 else name
            for seat, name in enumerate(names)
        ]
        self.forfeited: set[int] = set()
        self.chapter = ""
        """A heading for the part of the game that the next event is in."""

    def event(self, event: Json, forfeit_reason: str | None = None) -> str:
        seat = event["seat"]
        if event.get("action") != FORFEIT:
            return f"{self.mover(seat)} {self.deed(event)}.{self.__outcome(event)}"
        self.forfeited.add(seat)
        if forfeit_reason == "resigned":
            return f"{self.names[seat]} resigns."
        cause = f": {CAUSES[forfeit_reason]}" if forfeit_reason else ""
        return f"{self.names[seat]} forfeits{cause}."

    def __outcome(self, event: Json) -> str:
        if not (sentence := event.get("outcome")):
            return ""
        for seat, name in enumerate(self.names):
            sentence = sentence.replace(f"[seat {seat}]", name)
        return f" {sentence}"

    def chapters_and_sentences(
        self, events: Sequence[Json], forfeit_reasons: Sequence[str | None]
    ) -> list[tuple[str, str]]:
        """For many events at once, with the reasons by seat."""
        return [(self.chapter, self.event(one, forfeit_reasons[one["seat"]])) for one in events]

    def mover(self, seat: int) -> str:
        return self.names[seat] + ("'s stand-in" if seat in self.forfeited else "")

    def deed(self, event: Json) -> str:
        """A move's sentence, without the mover and the full stop."""
        return self._in_words(event["action"]) if "action" in event else "moves in secret"

    def opening(self, view: Json, seat: int) -> list[str]:
        """Sentences on what a seat starts with."""
        return []

    def ending(self, result: Json) -> str:
        reason, scores = str(result["reason"]).replace("_", " "), result.get("scores")
        cause = "" if reason == "end" else f" ({reason})"
        if len(result.get("sides", self.names)) == 1:
            subject = f"{self.names[0]} scores" if len(self.names) == 1 else "Together they score"
            failed = f"The game has failed{cause}." if self.forfeited else ""
            return failed or f"{subject} {sum(scores or ()) / len(self.names):g}{cause}."
        sentence = f"{self.who_wins(result)}{cause}."
        if not isinstance(scores, list) or not any(scores):
            return sentence
        by_seat = (f"{name} {score:g}" for name, score in zip(self.names, scores, strict=True))
        return f"{sentence} Scores: {', '.join(by_seat)}."

    def who_wins(self, result: Json) -> str:
        winners = [self.names[seat] for seat, rank in enumerate(result["ranks"]) if rank == 1]
        sides = [seats for seats in result.get("sides", ()) if result["ranks"][seats[0]] == 1]
        together = "win" if len(sides) == 1 else "share the win"
        return f"{listed(winners)} {'wins' if len(winners) == 1 else together}"

    def position(self, view: Json, seat: int | None) -> list[str]:
        """A view as lines for a fixed-width font. With no seat, only what is public."""
        return [] if seat is None else view_as_lines(view)

    def question(self, view: Json) -> str:
        """What the seat to move is deciding."""
        return "Choose an action."

    def names_of(self, view: Json, legal: Sequence[Any]) -> list[str]:
        """What a person types for each of the legal actions."""
        return [as_text(action) for action in legal]

    def labels(self, view: Json, legal: Sequence[Any]) -> list[str]:
        """For a list: the game's own short names, such as "Nf3", or else what each action does."""
        labels = list(self.names_of(view, legal))
        for place, action in enumerate(as_json(legal)):
            if labels[place] == as_text(action) and self._in_words(action) != chooses(action):
                labels[place] = self._in_words(action)
        return labels

    def hint(self, action: Any) -> str:
        """What an action would do, where its name does not say."""
        return ""


def view_as_lines(view: Json) -> list[str]:
    """A board, whether it is text or a list of rows, gets a line for each row."""
    lines = []
    for key, value in view.items():
        rows = value.splitlines() if isinstance(value, str) and "\n" in value else value
        is_list = isinstance(rows, list | tuple) and len(rows) > 1
        if is_list and (rows is not value or all(map(_is_row, rows))):
            lines.append(f"{key}:")
            for place, row in enumerate(rows):  # An action often names a thing by its place.
                lines.append(f"  {f'{place}: ' * isinstance(row, dict)}{as_text(row)}")
        else:
            lines.append(f"{key}: {as_text(value)}")
    return lines


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple | dict) or (isinstance(value, str) and len(value) > 2)


def listed(words: Sequence[str]) -> str:
    """As in "Ada, Ben and Cy"."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def players_in_words(game: type[Traits]) -> str:
    return "one player" if game.table_sizes == (1,) else f"{sizes_in_words(game)} players"


def sizes_in_words(game: type[Traits]) -> str:
    return numbers_in_words(game.table_sizes)


def numbers_in_words(sizes: Sequence[int]) -> str:
    """As in "2 to 4", or "2 or 4"."""
    if len(sizes) > 2 and len(sizes) == sizes[-1] - sizes[0] + 1:
        return f"{sizes[0]} to {sizes[-1]}"
    return listed([str(size) for size in sizes]).replace(" and ", " or ")
