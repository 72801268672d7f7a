"""A game's `self.random`. Every method rests on one step: draw a whole number below a bound."""

from collections import deque
from collections.abc import Iterable, MutableSequence, Sequence
from random import Random, SystemRandom
from typing import Any, Self, TypeVar

from .rules import GameError

T = TypeVar("T")

_HASHED_DRAWS = 16
_shake_256: Any = None


def _load_hash() -> Any:
    """Only at the first draw, as it would slow every bot's start."""
    global _shake_256
    from hashlib import shake_256 as _shake_256

    return _shake_256


class Chance(SystemRandom):
    """Follows from the seed alone, and its past draws tell nothing of its next.

    The methods that Python may draw differently in another release are written out here.
    """

    def __init__(self, seed: bytes) -> None:
        super().__init__()
        self._seed = seed
        self.count = 0
        self.is_locked = False
        self._recent: tuple[int, ...] | list[int] = ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), _recent=())
        return twin

    def unlock(self) -> None:
        self.is_locked, self._recent = False, []

    def lock(self) -> Sequence[int]:
        """Returns the draws since `unlock`, with which a `CopiedChance` repeats them."""
        self.is_locked = True
        return self._recent

    def _draw(self, bound: int) -> int:
        # With 128 spare bits, the bias of taking a remainder is too small to measure.
        stream = (_shake_256 or _load_hash())(self._seed + self.count.to_bytes(8))
        return int.from_bytes(stream.digest(bound.bit_length() // 8 + 17)) % bound

    def _randbelow(self, bound: int) -> int:
        if self.is_locked:
            raise GameError(
                "self.random may be used only in start, play and resolve. Draw there, and keep "
                "the result. In example, use its own `random`."
            )
        number = self._draw(bound)
        self.count += 1
        if isinstance(self._recent, list):
            self._recent.append(number)
        return number

    def random(self) -> float:
        return self._randbelow(2**53) / 2**53

    def getrandbits(self, k: int) -> int:
        return self._randbelow(1 << k)

    def randbytes(self, n: int) -> bytes:
        return self.getrandbits(8 * n).to_bytes(n)

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for last in range(len(x) - 1, 0, -1):
            chosen = self._randbelow(last + 1)
            x[last], x[chosen] = x[chosen], x[last]

    def sample(
        self, population: Sequence[T], k: int, *, counts: Iterable[int] | None = None
    ) -> list[T]:
        if counts is not None:
            pairs = zip(population, counts, strict=True)
            population = [item for item, count in pairs for _ in range(count)]
        if not 0 <= k <= len(population):
            raise ValueError(f"cannot take a sample of {k} from {len(population)} items")
        # The first steps of a shuffle, with only the swapped places stored.
        swapped: dict[int, int] = {}
        for first in range(k):
            chosen = first + self._randbelow(len(population) - first)
            swapped[first], swapped[chosen] = swapped.get(chosen, chosen), swapped.get(first, first)
        return [population[swapped[place]] for place in range(k)]


class ExampleChance(Chance):
    """For a bot's `example`, which is no secret. After its first draws, it saves their hashing."""

    def __init__(self, label: str) -> None:
        super().__init__(label.encode())
        self.label = label

    def _randbelow(self, bound: int) -> int:
        if self.count == _HASHED_DRAWS:
            quick: Any = Random(self._seed)
            vars(self).update(_randbelow=quick._randbelow, choice=quick.choice, random=quick.random)
        return super()._randbelow(bound)


class CopiedChance(Chance):
    """In a bot's copy of a game: it repeats the draws that the bot was told, then makes its own."""

    def __init__(self, random: Random, told: Iterable[int] = ()) -> None:
        super().__init__(b"")
        self._random = random
        self.tell(told)

    def tell(self, draws: Iterable[int]) -> None:
        self.told = deque(draws)

    def _draw(self, bound: int) -> int:
        return self.told.popleft() % bound if self.told else self._random.randrange(bound)
