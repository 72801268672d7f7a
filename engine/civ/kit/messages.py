"""The types of what the protocol sends. At run time they are the plain dictionaries of its JSON."""

from typing import Literal, NotRequired, TypedDict, get_args

Domain = Literal["military", "religion", "economy", "science", "culture", "politics"]
DOMAINS: tuple[Domain, ...] = get_args(Domain)
Step = Literal["play", "discard", "scrap", "recall", "take", "give"]


class PlayerView(TypedDict):
    area: dict[Domain, int]
    hand_size: int
    embargoes: list[Domain]
    democracies: list[Domain]


class Used(TypedDict):
    permanent: list[Domain]
    discard: list[Domain]


class DraftView(TypedDict):
    packet: list[Domain]
    centre: list[Domain]


class View(TypedDict):
    round: int
    hand: list[Domain]
    hand_limit: int
    pending: list[Step | Literal["keep", "pick"]]
    give_to: int | None
    used: Used
    deck: list[int]
    discard: dict[Domain, int]
    players: list[PlayerView]
    draft: NotRequired[DraftView]


class Event(TypedDict):
    seat: int
    action: str
    drew: NotRequired[int]
    cards: NotRequired[list[Domain]]


class Rules(TypedDict):
    level1: int
    level2: int
    hegemony: int
    round_limit: int
    draft: NotRequired[bool]
