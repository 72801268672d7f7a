"""The tables that a backup holds: all of them, as the database's own migrations shaped them.

Today's models would be wrong, since a backup may be older than the code that makes or opens it.
"""

from collections.abc import Iterable
from typing import Any

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader

Migration = tuple[str, str]
Model = type[models.Model]

_FLEETING = {
    "accounts.sentform",
    "drawings.drawing",
    "drawings.part",
    "jobs.errand",
    "jobs.presence",
    "operations.gameupload",
    "matches.keptgame",
    "remote.connection",
    "remote.message",
    "sessions.session",
}


def applied_migrations() -> set[Migration]:
    return set(MigrationLoader(connection).applied_migrations)


def are_known(migrations: Iterable[Migration]) -> bool:
    """Whether this release has them all, if only as parts of a squashed one."""
    known = MigrationLoader(None).disk_migrations
    replaced = {tuple(key) for migration in known.values() for key in migration.replaces}
    return set(migrations) <= {*known, *replaced}


def current_tables() -> dict[str, Model]:
    """By label, the tables of many-to-many fields included."""
    loader = MigrationLoader(connection)
    applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    every = loader.project_state(applied).apps.get_models(include_auto_created=True)
    return {
        model._meta.label_lower: model
        for model in every
        if model._meta.managed and not model._meta.proxy
        if model._meta.label_lower not in _FLEETING
    }


def columns(model: Model) -> dict[str, "models.Field[Any, Any]"]:
    fields = model._meta.local_concrete_fields
    return {field.attname: field for field in fields if not field.generated}
