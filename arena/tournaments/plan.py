"""What is fixed before the first game."""

from collections import Counter
from enum import StrEnum
from itertools import chain
from typing import Self

import msgspec

from arena.deals import Openings
from arena.games import find_game
from arena.seating import Dealing, Layout
from hegemon_kit.game import Game
from hegemon_kit.games import DEFAULT_GAME
from hegemon_kit.rules import InvalidSetup, Json
from hegemon_kit.sides import RankedBy, Shape, rivals
from hegemon_kit.traits import MAX_PLAYERS

from .schedule import deal_sets

DEFAULT_DEALS = 10
DEFAULT_CASES = 50
"""The deals of a solo or cooperative tournament, where each is one game for each entry."""
MAX_ENTRIES = 1000
MAX_DEALS = 10_000
MAX_ROUNDS = 100
MAX_GAMES = 500_000

_SINCE_VERSION_3 = {
    "sides": (),
    "ranked_by": "wins",
    "lower_is_better": False,
    "worst_score": None,
    "pairs": False,
}
_LATER_FIELDS = {
    "options": {},
    "dealing": Dealing.PAIRED,
    "openings": Openings(),
    **_SINCE_VERSION_3,
}


class InvalidPlan(ValueError):
    """No tournament can be run so. The text is a sentence for the organiser."""


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    """With more than 2 sides, the balanced schedule. With one, all play the same cases."""
    SWISS = "swiss"
    KNOCKOUT = "knockout"


class Competitor(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: int
    """The caller's own number, such as a version's primary key."""
    name: str
    """Unique in the plan. The replays must call the entry exactly this."""
    digest: str
    """The hash of its source: `Bundle.digest`."""


class Disqualification(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    entry: int
    reason: str
    round: int
    """The round at the moment of the decision. The draws up to that round stand."""


class Plan(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Making one raises InvalidPlan if it cannot be run. See also `check_game`."""

    format: Format
    entries: tuple[Competitor, ...]
    """Their order means nothing."""
    players: int = 2
    deals: int = DEFAULT_DEALS
    """For each table."""
    rounds: int | None = None
    """Swiss only. None takes a number that suits the field."""
    seeding: tuple[int, ...] = ()
    """Knockout only: ids, strongest first. Entries left out follow by lot."""
    filler: Competitor | None = None
    """The house bot that takes the empty seats at tables of more than 2."""
    clock: dict[str, int] | None = None
    """If given, verifying demands it of every replay."""
    game: str = DEFAULT_GAME
    """The game's name. Archives hold it, so it must never be passed to `find_game`."""
    options: Json = {}
    """Those that differ from the game's defaults."""
    dealing: Dealing = Dealing.PAIRED
    """A plan that does not say was made when all deals were paired."""
    sides: tuple[tuple[int, ...], ...] = ()
    """This and the next three are the game's `Shape`: give `**shape._asdict()`. A plan that does
    not say was made when each seat was a side, and only wins counted."""
    ranked_by: RankedBy = "wins"
    lower_is_better: bool = False
    worst_score: float | None = None
    pairs: bool = False
    """Cooperative games only: each two entries also play `deals` games together, for no rank."""
    openings: Openings = Openings()

    def __post_init__(self) -> None:
        if self.game == DEFAULT_GAME:
            self.check_game(find_game(self.game))
        _check_range("players at a table", self.players, 1, MAX_PLAYERS)
        self._check_sides()
        _check_range("entries", len(self.entries), 2, MAX_ENTRIES)
        _check_range("deals", self.deals, 1, MAX_DEALS)
        if self.rounds is not None:
            _check_range("rounds", self.rounds, 1, MAX_ROUNDS)
            if self.format != Format.SWISS:
                raise InvalidPlan("Only a Swiss tournament takes a number of rounds. Leave it out.")
        if self.layout.slots > 2 and self.filler is None:
            raise InvalidPlan(
                "Tables of more than 2 need a house bot to fill empty seats. "
                "Put one in the game's folder bots/."
            )
        _check_unique("id", [entry.id for entry in self.participants])
        _check_unique("name", [entry.name for entry in self.participants])
        _check_unique("place in the seeding", list(self.seeding))
        if not {entry.id for entry in self.entries}.issuperset(self.seeding):
            raise InvalidPlan("The seeding names a bot that is not entered. Take it out.")

    def _check_sides(self) -> None:
        sides = self.shape.sides
        if not all(sides) or sorted(chain(*sides)) != list(range(self.players)):
            raise InvalidPlan(f"The sides must name each of {self.players} seats once.")
        if not self.shape.has_teams:
            msgspec.structs.force_setattr(self, "sides", ())
        if len(sides) == 1 and self.ranked_by == "wins":
            raise InvalidPlan("A game with one side has no winner. Rank it by score.")
        if self.format not in formats_for(self.shape):
            raise InvalidPlan(
                f"This game has no opponents, so it cannot be played as a {self.format} "
                f"tournament. Choose {Format.ROUND_ROBIN}: all entries play the same cases."
            )
        if self.pairs and (len(sides) > 1 or self.players == 1):
            raise InvalidPlan("Only a cooperative game can be played in pairs. Leave that out.")

    def __hash__(self) -> int:
        return hash(self.entries)  # the options are a dict, which has no hash

    def check_game(self, rules: type[Game]) -> None:
        """Raises InvalidPlan unless these rules can play it. Only the default game's are known."""
        if rules.name != self.game:
            raise InvalidPlan(f"This is a tournament of {self.game!r}, not of {rules.name}.")
        if self.players not in rules.table_sizes:
            sizes = ", ".join(map(str, rules.table_sizes))
            raise InvalidPlan(
                f"The number of players at a table must be one of {sizes}, not {self.players:,}."
            )
        try:
            rules.all_options(self.options)
        except InvalidSetup as error:
            raise InvalidPlan(f"{error}.") from None

    @property
    def shape(self) -> Shape:
        sides = self.sides or rivals(self.players).sides
        return Shape(sides, self.ranked_by, self.lower_is_better, self.worst_score)

    @property
    def layout(self) -> Layout:
        return Layout(self.players, self.sides)

    @property
    def is_duplicate(self) -> bool:
        """Whether tables with no bot in common share their deals, as in `ratings.shared_deals`.

        A Swiss round of larger tables may seat its filler at several.
        """
        slots = self.layout.slots
        return (
            self.ranked_by != "wins"
            and self.dealing is Dealing.FRESH
            and len(self.entries) >= 2 * slots > 2
            and (self.format == Format.ROUND_ROBIN or (self.format, slots) == (Format.SWISS, 2))
        )

    def deal_number(self, match: int) -> int:
        """Where scores count, all entries get the same deals, so that none has richer ones.

        With one side, the first matches are every entry's games of case 1, then of case 2. Rivals
        share deals within a Swiss round, or one turn of a round robin's circle, if they are paired.
        If they are fresh, no bot may play one twice.
        """
        entries, slots = len(self.entries), self.layout.slots
        if slots == 1:
            return (match - 1) // entries + 1 if match <= entries * self.deals else match
        is_shared = self.ranked_by != "wins" and self.dealing is Dealing.PAIRED
        if not (is_shared or self.is_duplicate) or self.format == Format.KNOCKOUT:
            return match
        table, deal = divmod(match - 1, self.deals)
        if self.is_duplicate and self.format == Format.ROUND_ROBIN:
            sets = deal_sets(entries, slots)
            return sets[table] * self.deals + deal + 1 if 0 <= table < len(sets) else match
        sharing = tables_in_a_round(entries, slots) if self.format == Format.SWISS else entries
        return table // sharing * self.deals + deal + 1

    @property
    def participants(self) -> tuple[Competitor, ...]:
        """All who may take a seat: the entries and the filler."""
        return (*self.entries, self.filler) if self.filler else self.entries

    def to_json(self) -> Json:
        data: Json = msgspec.json.decode(msgspec.json.encode(self))
        # So that releases from before these fields can read it.
        for name, default in _LATER_FIELDS.items():
            if getattr(self, name) == default:
                del data[name]
        return data

    @property
    def archive_version(self) -> int:
        """The first that can say all of it, so older releases verify what they understand."""
        if self.openings:
            return 4
        if any(getattr(self, name) != default for name, default in _SINCE_VERSION_3.items()):
            return 3
        return 1 if self.dealing is Dealing.PAIRED else 2

    @classmethod
    def from_json(cls, data: object) -> Self:
        try:
            return msgspec.convert(data, cls)
        except msgspec.ValidationError as error:
            raise InvalidPlan(str(error)) from None


def tables_in_a_round(entries: int, players: int) -> int:
    return entries // 2 if players == 2 else -(-entries // players)


def formats_for(shape: Shape) -> list[Format]:
    return list(Format) if len(shape.sides) > 1 else [Format.ROUND_ROBIN]


def _check_range(what: str, number: int, least: int, most: int) -> None:
    if not least <= number <= most:
        raise InvalidPlan(f"The number of {what} must be {least} to {most:,}, not {number:,}.")


def _check_unique(what: str, values: list[object]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise InvalidPlan(f"Each bot needs its own {what}, but {value!r} is repeated.")
