"""A finished tournament's archive is packed once, by a worker, and kept in the file store."""

import secrets
import tempfile
from collections.abc import Iterator
from functools import partial

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from arena import cores
from arena.tournaments.archive import write_archive
from hegemon.jobs.models import LeaseLost, Status, Trust
from hegemon.matches.files import replay_bytes

from .models import Archive, Tournament

_MATCHES_AT_ONCE = 500


def queue_packing(tournament: Tournament) -> None:
    """The caller holds its lock. An earlier archive goes at once: its table no longer holds."""
    for old in Archive.objects.select_for_update().filter(tournament=tournament):
        if name := old.file.name:
            transaction.on_commit(partial(default_storage.delete, name), robust=True)
        old.delete()
    Archive.objects.create(tournament=tournament, trust=Trust.HOUSE)  # it runs nobody's code


def pack(archive: Archive) -> None:
    tournament = archive.tournament
    plan, rulings = tournament.plan, tournament.disqualifications
    with tempfile.TemporaryFile() as packed:
        write_archive(packed, plan, tournament.secret, rulings, _replays(tournament))
        size = packed.tell()
        name = f"archives/{tournament.pk}-{secrets.token_hex(6)}.zip"
        name = default_storage.save(name, File(packed))
    try:
        archive.finish(file=name, size=size)
    except LeaseLost:
        default_storage.delete(name)
        raise


def _replays(tournament: Tournament) -> Iterator[tuple[int, list[bytes]]]:
    """In short queries, so that packing holds neither memory nor a transaction."""
    played = tournament.matches.filter(status=Status.FINISHED).order_by("number")
    number = 0
    while page := played.filter(number__gt=number).prefetch_related("games")[:_MATCHES_AT_ONCE]:
        for match in page:
            cores.share()
            number = match.number or 0
            games = sorted(match.games.all(), key=lambda game: game.rotation)
            yield number, [replay_bytes(game) for game in games]
