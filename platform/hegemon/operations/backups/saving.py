"""Making a backup, while the site runs."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import islice
from typing import IO, Any

import msgspec
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, models, transaction

from hegemon.lib.storage import is_whole

from . import archive, tables
from .archive import BackupContents, BackupError, BackupManifest

_ROWS_AT_ONCE = 1000


def back_up(file: IO[bytes]) -> BackupContents:
    """The rows are those of one moment. Stored files never change, so they can follow later."""
    contents = BackupContents()
    with tempfile.TemporaryFile("w+", dir=settings.DATA) as spool:
        # Spooled, so that the snapshot is not held for as long as the files take.
        with _snapshot():
            migrations = _migrations()
            by_label = tables.current_tables()
            for label, model in by_label.items():
                for rows in _batches(model):
                    print(json.dumps([label, msgspec.to_builtins(rows)]), file=spool)
        spool.seek(0)

        with archive.writing(file) as writer:
            manifest = BackupManifest(archive.FORMAT, version("hegemon"), migrations)
            writer.add_bytes(archive.MANIFEST, msgspec.json.encode(manifest))
            for number, (label, rows) in enumerate(map(json.loads, spool)):
                _add_files(writer, by_label[label], rows, contents)
                batch = {"columns": list(tables.columns(by_label[label])), "rows": rows}
                writer.add_bytes(f"{archive.ROWS}{label}/{number}.json", json.dumps(batch).encode())
                contents.rows += len(rows)
            writer.add_bytes(archive.CONTENTS, msgspec.json.encode(contents))
    return contents


@contextmanager
def _snapshot() -> Iterator[None]:
    """A view of one moment that keeps no writer waiting."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _migrations() -> list[tables.Migration]:
    applied = tables.applied_migrations()
    if not applied:
        raise BackupError(
            f"there is no site in {connection.settings_dict['NAME']}. "
            "Check --data, HEGEMON_DATA and HEGEMON_DATABASE_URL."
        )
    if not tables.are_known(applied):
        raise BackupError(
            "the site is from a later release than this one. Back it up with that release."
        )
    return sorted(applied)


def _batches(model: tables.Model) -> Iterator[list[tuple[Any, ...]]]:
    every = model._base_manager.order_by("pk").values_list(*tables.columns(model))
    rows = every.iterator(_ROWS_AT_ONCE)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        yield batch


def _add_files(
    writer: archive.Writer, model: tables.Model, rows: list[list[Any]], contents: BackupContents
) -> None:
    columns = tables.columns(model)
    key = list(columns).index(model._meta.pk.attname)
    for index, (column, field) in enumerate(columns.items()):
        if not isinstance(field, models.FileField):
            continue
        named = [row for row in rows if row[index]]
        absent = [row for row in named if not _add_file(writer, row[index], contents)]
        contents.files += len(named) - len(absent)
        for row in absent:
            if model._base_manager.filter(pk=row[key], **{column: row[index]}).exists():
                contents.missing_files += 1
                contents.name_bad_file(row[index])
            else:  # since the snapshot, a log has expired or an old source was deleted
                row[index] = ""


def _add_file(writer: archive.Writer, name: str, contents: BackupContents) -> bool:
    try:
        stored = default_storage.open(name)
    except FileNotFoundError:
        return False
    with stored:
        if not is_whole(name, stored):
            contents.damaged_files += 1
            contents.name_bad_file(name)
        size = stored.seek(0, os.SEEK_END)
        stored.seek(0)
        writer.add(archive.FILES + name, stored, size)
    return True
