"""Seating a visitor at a new table, within the site's limits."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from arena.deals import Deal
from arena.replays.files import dump_replay
from arena.replays.replay import Replay
from arena.text import counted
from hegemon.accounts.models import User
from hegemon.bots.models import Version
from hegemon.games.models import GameVersion, HostedGame
from hegemon.jobs.models import Trust, current_capacity
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused, limit_rate
from hegemon.matches.models import Game
from hegemon_kit.refereed import NO_PEOPLE, starts_its_bots

from . import turns
from .models import Table, TableQuerySet, idle_since

_TABLES_PER_HOUR = 2000  # a whole class may share one address


class Guest(NamedTuple):
    """Someone who plays. They need no account."""

    user: User | None
    browser: str
    client: str

    @property
    def name(self) -> str:
        return self.user.username if self.user else "Guest"

    def tables(self) -> TableQuerySet:
        own = Q(browser=self.browser, user=None)
        return Table.objects.filter(own | Q(user=self.user) if self.user else own)


class EarlierGame(NamedTuple):
    """A finished game, from which a table may go on."""

    replay: Replay
    slots: Sequence[int | None]
    ladder: Ladder
    game_version: GameVersion
    origin: Game | None


def against(
    guest: Guest, version: Version, ladder: Ladder, seat: int, *, from_first_mover: bool = False
) -> Table:
    """The bot takes all the other seats, if there are any.

    With `from_first_mover`, seats are counted from whoever begins, which may depend on the deal.
    """
    _require_seat(seat, ladder.players)
    deal = Deal.fresh()

    def seated(seat: int) -> tuple[turns.Turn, list[Version | None]]:
        versions = [None if other == seat else version for other in range(ladder.players)]
        return dealt(
            ladder, [str(each) if each else guest.name for each in versions], deal
        ), versions

    turn, versions = seated(seat)
    if from_first_mover and (first := min(turn["waiting"], default=0)):
        turn, versions = seated((first + seat) % ladder.players)
    return _open(guest, turn, versions, ladder=ladder, game_version=ladder.game_version)


def dealt(ladder: Ladder, names: list[str], deal: Deal) -> turns.Turn:
    require_playable(ladder.conditions.rules)
    terms = ladder.conditions.clock, ladder.conditions.options, deal.secret.hex()
    return turns.by_rules(ladder.game_version, turns.dealt, names, *terms)


def play_on(guest: Guest, source: EarlierGame, moves: int, seat: int, advice: str = "") -> Table:
    """The guest takes over a seat, and the same bots play the others."""
    replay, slots = source.replay, source.slots
    require_playable(replay.rules)
    _require_seat(seat, len(slots))
    if not 0 <= moves < len(replay.moves):
        raise Refused("The game is over at that move. Go back to an earlier one.")
    by_id = Version.objects.select_related("bot").in_bulk(filter(None, slots))
    substitute = slots[seat] or 0  # for a seat that a person had
    versions = [by_id[slot or substitute] if at != seat else None for at, slot in enumerate(slots)]
    names = [str(each) if each else guest.name for each in versions]
    record = dump_replay(replay).decode()
    turn = turns.by_rules(source.game_version, turns.taken_over, record, moves, names)
    if seat in turn["forfeited"]:
        raise Refused("That seat has forfeited by this move. Choose another, or an earlier move.")
    if advice:  # so that a reader can try every mistake of a review. An idle table loses nothing.
        guest.tables().active().exclude(advice="").update(changed=idle_since())
    rules = {"ladder": source.ladder, "game_version": source.game_version, "advice": advice}
    return _open(guest, turn, versions, **rules, origin=source.origin, first_move=turn["moves"])


def require_playable(rules: type) -> None:
    if starts_its_bots(rules):
        raise Refused(NO_PEOPLE)


def _require_seat(seat: int, players: int) -> None:
    if seat not in range(players):
        raise Refused(f"Choose a seat from 0 to {players - 1}.")


@transaction.atomic
def _open(
    guest: Guest, turn: turns.Turn, versions: Sequence[Version | None], **fields: object
) -> Table:
    bots = [version for version in versions if version]
    for version in bots:
        if not version.is_playable or version.bot.withdrawn:
            raise Refused(f"{version} is withdrawn, or no longer kept. Choose another bot.")
    # Any one row would do. Without it, requests that are sent together would all find room.
    HostedGame.objects.select_for_update(no_key=True).first()
    _require_room(guest)
    trust, capacity = min((bot.trust for bot in bots), default=Trust.HOUSE), current_capacity()
    slots = [version and version.pk for version in versions]
    table = Table(slots=slots, trust=trust, **guest._asdict(), **fields)
    if (bots or table.game_version.is_refereed) and (
        not capacity.workers or trust < capacity.least_trust
    ):
        text = "No worker can run this bot just now. Try again in a minute, or play a house bot."
        raise Refused(text, HTTPStatus.SERVICE_UNAVAILABLE)
    limit_rate("new game", guest.client, _TABLES_PER_HOUR, 3600)
    vars(table).update(table.fields_for(turn))
    table.save()
    return table


def _require_room(guest: Guest) -> None:
    if not settings.TABLES:
        raise Refused("Playing in the browser is switched off on this site.", HTTPStatus.FORBIDDEN)
    if (own := guest.tables().active().count()) >= settings.TABLES_PER_VISITOR:
        raise Refused(
            f"You have {counted(own, 'game')} in progress, which is the limit. "
            "Finish or resign one first. The Play page lists them.",
            HTTPStatus.TOO_MANY_REQUESTS,
        )
    clients = list(Table.objects.active().values_list("client", flat=True))
    # Cookies are easily dropped, so one address never gets all the tables.
    share = max(settings.TABLES_PER_VISITOR, settings.TABLES * 3 // 4)
    if len(clients) >= settings.TABLES or clients.count(guest.client) >= share:
        text = "All the tables are taken. Try again in a few minutes."
        raise Refused(text, HTTPStatus.TOO_MANY_REQUESTS)
