"""What calls have cost, and the replies that were paid for while their game is unfinished."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import msgspec

from sandbox.interface import SandboxError
from sandbox.options import Options

from .provider import Completion

T = TypeVar("T")


class Unavailable(SandboxError):
    """The game cannot go on now, through no fault of a bot."""

    def __init__(self, text: str, model: str = "", seconds: float = 0) -> None:
        super().__init__(text)
        self.model, self.seconds = model, seconds
        """How long there is no point in trying again, if that is known."""


class Usage(NamedTuple):
    """Of one entry, in any number of games. A site stores it as a list."""

    games: int = 0
    tokens: int = 0
    dollars: float = 0
    seconds: float = 0
    """That its calls took."""
    answers: int = 0
    illegal: int = 0
    """Answers that were unreadable, cut off or not legal."""

    @classmethod
    def total(cls, several: Iterable["Usage"]) -> Self:
        return cls(*map(sum, zip(*several, strict=True)))

    @classmethod
    def of_side(cls, seats: Iterable["Usage"]) -> Self:
        """Its seats are all in one game."""
        return cls.total(seats)._replace(games=1)

    @property
    def tokens_a_game(self) -> int:
        return round(self.tokens / (self.games or 1))

    @property
    def dollars_a_game(self) -> float:
        return self.dollars / (self.games or 1)

    @property
    def illegal_share(self) -> float:
        return self.illegal / (self.answers or 1)

    def to_json(self) -> dict[str, float]:
        return {
            "tokens_a_game": self.tokens_a_game,
            "dollars_a_game": round(self.dollars_a_game, 6),
            "illegal_share": round(self.illegal_share, 4),
        }


def add_game(totals: dict[T, Usage], seated: Sequence[T], by_seat: Mapping[int, Usage]) -> None:
    for entry in {seated[seat] for seat in by_seat}:
        own = Usage.of_side(usage for seat, usage in by_seat.items() if seated[seat] == entry)
        totals[entry] = Usage.total([totals.get(entry, Usage()), own])


def in_dollars(amount: float) -> str:
    return f"${amount:,.{4 if 0 < amount < 0.1 else 2}f}"


class Account:
    """For one game, however often it is begun. This one has no cap, and lasts as its process."""

    def __init__(self) -> None:
        self._paid: dict[str, Completion] = {}

    @property
    def lock_folder(self) -> Path:
        return Options.from_environment().cache / "model-calls"

    def recall(self, call: str) -> Completion | None:
        return self._paid.get(call)

    def reserve(self, call: str, dollars: float) -> None:
        """The most that it can cost. Raises Unavailable at a cap."""

    def release(self, call: str, *, may_be_billed: bool) -> None:
        """The provider has failed."""

    def settle(self, call: str, completion: Completion) -> None:
        self._paid[call] = completion


class FolderAccount(Account):
    """It outlasts a crash."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def recall(self, call: str) -> Completion | None:
        with suppress(FileNotFoundError, ValueError):  # a crash may leave half a file
            return msgspec.json.decode((self._folder / call).read_bytes(), type=Completion)
        return None

    def settle(self, call: str, completion: Completion) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / call).write_bytes(msgspec.json.encode(completion))
