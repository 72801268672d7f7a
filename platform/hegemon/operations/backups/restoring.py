"""Filling an empty site from a backup."""

import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

import msgspec
from django.core.exceptions import SuspiciousOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import (
    DEFAULT_DB_ALIAS,
    DataError,
    IntegrityError,
    connection,
    connections,
    models,
    transaction,
)
from django.db.migrations.executor import MigrationExecutor

from hegemon.lib.storage import is_whole, synced_together
from hegemon.operations import installation

from . import archive, tables
from .archive import BackupContents, BackupError, BackupManifest

# `manage.py migrate` fills these by itself, so their rows do not make a site.
_MADE_BY_DJANGO = {"auth.permission", "contenttypes.contenttype"}
_NONSENSE = (
    LookupError,
    TypeError,
    ValueError,
    ValidationError,
    SuspiciousOperation,
    msgspec.ValidationError,
)
_PLAIN = {
    models.IntegerField: int,
    models.BooleanField: bool,
    models.FloatField: float,
    **dict.fromkeys((models.CharField, models.TextField, models.FileField), str),
}
_NUL_IN_JSON = re.compile(rb"(?<!\\)((?:\\\\)*)\\u0000")


def restore(file: IO[bytes]) -> BackupContents:
    """All rows arrive or none does, so a restore that was interrupted can be run again."""
    manifest, contents = archive.inspect(file)
    if not tables.are_known(manifest.migrations):
        raise archive.too_new(manifest)
    with installation.installation_lock():
        _require_an_empty_site(manifest)
        _migrate_to(manifest)
        try:
            _load(file, contents)
        except (DataError, IntegrityError) as error:
            raise BackupError(f"this database cannot take the backup's rows: {error}") from None
    installation.install()
    return contents


def _require_an_empty_site(manifest: BackupManifest) -> None:
    applied = tables.applied_migrations()
    if not applied <= set(manifest.migrations) or any(
        model._base_manager.exists()
        for label, model in tables.current_tables().items()
        if label not in _MADE_BY_DJANGO
    ):
        raise BackupError(
            f"{connection.settings_dict['NAME']} holds a site already, and nothing was changed. "
            "Restore into a new folder (--data) or a new database (HEGEMON_DATABASE_URL), "
            "before starting the site on it."
        )


def _migrate_to(manifest: BackupManifest) -> None:
    executor = MigrationExecutor(connection)
    latest, wanted = executor.loader.graph.leaf_nodes(), set(manifest.migrations)
    plan = [
        (step, backwards)
        for step, backwards in executor.migration_plan(latest)
        if wanted.issuperset(step.replaces or [(step.app_label, step.name)])
    ]
    executor.migrate(latest, plan)


@transaction.atomic
def _load(file: IO[bytes], contents: BackupContents) -> None:
    by_label, rows = tables.current_tables(), 0
    with connection.cursor() as cursor, synced_together():
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        for model in by_label.values():
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")

        for name, content, size in archive.members(file):
            try:
                if name.startswith(archive.FILES):
                    _store(name.removeprefix(archive.FILES), content, size)
                elif name.startswith(archive.ROWS):
                    rows += _insert(by_label[name.split("/")[1]], content.read())
            except _NONSENSE:
                raise archive.damaged(f"{name} makes no sense") from None
        if rows != contents.rows:
            raise archive.damaged("some rows are missing")

        for statement in connection.ops.sequence_reset_sql(no_style(), list(by_label.values())):
            cursor.execute(statement)


def _store(name: str, content: IO[bytes], size: int) -> None:
    # It is there already when a site changes its database and keeps its store.
    with suppress(FileNotFoundError):
        if default_storage.size(name) == size:
            return
        with default_storage.open(name) as present:
            if is_whole(name, present):  # then it is the backup's copy that is damaged
                return
        default_storage.delete(name)
    with tempfile.SpooledTemporaryFile(2**20) as copy:  # S3 seeks, which the archive cannot
        shutil.copyfileobj(content, copy)
        default_storage.save(name, File(copy))


def _insert(model: tables.Model, text: bytes) -> int:
    """In plain SQL, because saving models would reset their times."""
    if connection.vendor == "postgresql":  # which, unlike SQLite, cannot hold a NUL
        text = _NUL_IN_JSON.sub(rb"\1\\ufffd", text)
    batch, known = json.loads(text), tables.columns(model)
    fields = [known[name] for name in batch["columns"]]
    columns = zip(*batch["rows"], strict=True)
    rows = list(zip(*(_prepared(*each) for each in zip(fields, columns, strict=True)), strict=True))
    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    blanks = ", ".join(["%s"] * len(fields))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({blanks})", rows
        )
    return len(rows)


def _prepared(field: "models.Field[Any, Any]", values: Sequence[Any]) -> Sequence[Any]:
    """A column as the database takes it. Django's way, value by value, is far slower."""
    kind = field.target_field if isinstance(field, models.ForeignKey) else field
    if plain := next((plain for base, plain in _PLAIN.items() if isinstance(kind, base)), None):
        return msgspec.convert(values, list[plain | None])  # type: ignore[valid-type]
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(field.to_python(value), database) for value in values]
