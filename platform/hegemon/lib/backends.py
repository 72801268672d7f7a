"""The settings for the database and the file store."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from hegemon.lib import environment as env
from hegemon_kit.extras import how_to_install


def database(data: Path, lease_seconds: int) -> dict[str, Any]:
    schemes = ("postgres", "postgresql", "sqlite")
    url = env.url("DATABASE_URL", schemes, "postgres://user:password@host/name")
    given: dict[str, Any] = (
        environ.Env.db_url_config(url)
        if url
        else {"ENGINE": "django.db.backends.sqlite3", "NAME": data / "hegemon.sqlite3"}
    )
    options: dict[str, Any]
    if given["ENGINE"].endswith("sqlite3"):
        options = {
            # A transaction that starts by reading cannot wait for the write lock, so all take it.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL",
        }
    else:
        _require("psycopg", "DATABASE_URL", extra="postgres")
        options = {
            "connect_timeout": 5,
            # Otherwise a cut cable would leave a process waiting for its answer for hours.
            "keepalives_idle": lease_seconds,
            "tcp_user_timeout": 2000 * lease_seconds,
        }
    options |= given.get("OPTIONS", {})
    return {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True, **given, "OPTIONS": options}


def file_store(data: Path) -> dict[str, Any]:
    url = urlsplit(env.url("S3_URL", ("http", "https"), "https://s3.example.org/bucket"))
    options = {
        "access_key": env.text("S3_ACCESS_KEY"),
        "secret_key": env.text("S3_SECRET_KEY"),
        "region_name": env.text("S3_REGION", "us-east-1"),
    }
    if not url.scheme:
        location = data / "files"
        return {
            "BACKEND": "hegemon.lib.storage.DurableFileStorage",
            "OPTIONS": {"location": location},
        }

    bucket, _, folder = url.path.strip("/").partition("/")
    if not (url.hostname and bucket) or url.username:
        raise env.invalid_setting(
            "S3_URL", "a host and a bucket, like https://s3.example.org/bucket"
        )
    for key in ("access_key", "secret_key"):
        if not options[key]:
            raise env.invalid_setting(f"S3_{key.upper()}", "set when HEGEMON_S3_URL is")
    _require("storages", "S3_URL", extra="s3")
    place = {"endpoint_url": f"{url.scheme}://{url.netloc}", "bucket_name": bucket}
    return {"BACKEND": "hegemon.lib.s3.Bucket", "OPTIONS": options | place | {"location": folder}}


def _require(module: str, setting: str, extra: str) -> None:
    if find_spec(module) is None:
        raise ImproperlyConfigured(
            f"{env.PREFIX}{setting} needs a library that is not installed. {how_to_install(extra)}"
        )
